import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useEffectEvent, useRef } from 'react';
import classes from '../layout/two-panes.module.css';

const ROW_HEIGHT = 58;

interface VirtualListProps<Item> {
  label: string;
  items: Item[];
  /** The key of the item to keep in sight. */
  current?: string;
  footer?: ReactNode;
  children: (item: Item) => ReactNode;
}

/** Draws only the rows in sight, all of one height. */
export function VirtualList<Item extends { key: string }>(props: VirtualListProps<Item>): ReactNode {
  const { label, items, current, footer, children } = props;
  const scroller = useRef<HTMLDivElement>(null);
  // oxlint-disable-next-line react/incompatible-library -- it concerns the React compiler, which is not used
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT,
  });

  // Only when the choice changes: a live update must not scroll the list away from the reader.
  const reveal = useEffectEvent((key: string | undefined) => {
    const index = items.findIndex((item) => item.key === key);
    if (index >= 0) list.scrollToIndex(index);
  });
  useEffect(() => reveal(current), [current]);

  return (
    <div ref={scroller} className={classes.scroller}>
      <ul aria-label={label} style={{ height: list.getTotalSize(), margin: 0, padding: 0, listStyle: 'none' }}>
        {list.getVirtualItems().map(({ index, start }) => (
          <li
            key={items[index]!.key}
            aria-posinset={index + 1}
            aria-setsize={items.length}
            style={{ position: 'absolute', insetInline: 0, top: start, height: ROW_HEIGHT }}
          >
            {children(items[index]!)}
          </li>
        ))}
      </ul>
      {footer}
    </div>
  );
}
