import { Text, UnstyledButton } from '@mantine/core';
import type { KeyboardEvent, ReactNode } from 'react';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import { useTileGrid } from '../components/lists/tile-grid.ts';
import rowClasses from '../components/layout/two-panes.module.css';
import { titleOf } from './caption.ts';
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
  const { scroller, list, drawn, tileAt, placeAfter, focus } = useTileGrid(items.length, NARROWEST_TILE, ROW_HEIGHT);
  const move = (event: KeyboardEvent, from: number): void => {
    const to = placeAfter(event, from);
    if (to === undefined) return;
    event.preventDefault();
    focus(to);
  };
  const tile = (item: LibraryItem, at: number): ReactNode => (
    <li key={item.id} {...tileAt(at)}>
      <UnstyledButton className={classes.tile} onClick={() => onOpen(item)} onKeyDown={(event) => move(event, at)}>
        <Thumbnail source={{ siteId, id: item.id }} kind={item.kind} size="tile" />
        <Text component="span" fz={13} px={2}>
          <bdi className={rowClasses.clipped}>{titleOf(item)}</bdi>
        </Text>
      </UnstyledButton>
    </li>
  );
  return (
    <div ref={scroller} className={classes.scroller}>
      <ul aria-label={t('title')} {...list}>
        {drawn.map((at) => tile(items[at]!, at))}
      </ul>
      {footer}
    </div>
  );
}
