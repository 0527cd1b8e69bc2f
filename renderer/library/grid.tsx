import { Text, UnstyledButton } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, type ReactNode, useRef } from 'react';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import rowClasses from '../components/two-panes.module.css';
import classes from './library.module.css';
import { useLibraryStrings } from './strings.ts';
import { Thumbnail } from './thumbnail.tsx';

const NARROWEST_TILE = 170;
const ROW_HEIGHT = 180;

interface GridProps {
  siteId: number;
  items: LibraryItem[];
  footer: ReactNode;
  onOpen: (item: LibraryItem) => void;
}

/** Draws only the rows in sight. The arrow keys move between tiles. */
export function Grid({ siteId, items, footer, onOpen }: GridProps): ReactNode {
  const t = useLibraryStrings();
  const scroller = useRef<HTMLDivElement>(null);
  const { ref: list, width } = useElementSize();
  const columns = Math.max(1, Math.floor(width / NARROWEST_TILE));
  // oxlint-disable-next-line react/incompatible-library -- it concerns the React compiler, which is not used
  const rows = useVirtualizer({
    count: Math.ceil(items.length / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 2,
  });
  const move = (event: KeyboardEvent, from: number): void => {
    const right = document.dir === 'rtl' ? -1 : 1;
    const step = { ArrowRight: right, ArrowLeft: -right, ArrowDown: columns, ArrowUp: -columns }[event.key];
    if (!step) return;
    event.preventDefault();
    scroller.current?.querySelector<HTMLElement>(`[aria-posinset="${from + step + 1}"] button`)?.focus();
  };
  const tile = (item: LibraryItem, at: number): ReactNode => (
    <li
      key={item.id}
      aria-posinset={at + 1}
      aria-setsize={items.length}
      style={{
        position: 'absolute',
        top: Math.floor(at / columns) * ROW_HEIGHT,
        insetInlineStart: `${((at % columns) * 100) / columns}%`,
        width: `${100 / columns}%`,
        height: ROW_HEIGHT,
      }}
    >
      <UnstyledButton className={classes.tile} onClick={() => onOpen(item)} onKeyDown={(event) => move(event, at)}>
        <Thumbnail source={{ siteId, id: item.id }} kind={item.kind} size="tile" />
        <Text component="span" fz={13} px={2}>
          <bdi className={rowClasses.clipped}>{item.title || item.keptHere.title || item.name}</bdi>
        </Text>
      </UnstyledButton>
    </li>
  );
  return (
    <div ref={scroller} className={classes.scroller}>
      <ul
        ref={list}
        aria-label={t('title')}
        style={{ height: rows.getTotalSize(), margin: 0, padding: 0, listStyle: 'none' }}
      >
        {width > 0 &&
          rows.getVirtualItems().flatMap(({ index }) => {
            const first = index * columns;
            return items.slice(first, first + columns).map((item, column) => tile(item, first + column));
          })}
      </ul>
      {footer}
    </div>
  );
}
