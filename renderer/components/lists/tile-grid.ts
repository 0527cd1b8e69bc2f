import { useElementSize } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { type ComponentProps, type KeyboardEvent, type RefObject, useRef } from 'react';

const FEWEST_COLUMNS = 2;

interface TileGrid {
  scroller: RefObject<HTMLDivElement | null>;
  list: ComponentProps<'ul'>;
  /** The places of the tiles that are in sight, or nearly. */
  drawn: number[];
  tileAt: (at: number) => ComponentProps<'li'>;
  /** Where an arrow key leads from a tile. */
  placeAfter: (event: KeyboardEvent, from: number) => number | undefined;
  focus: (at: number) => void;
  scrollTo: (at: number) => void;
}

/** Lays out any number of tiles of one size, of which only the rows in sight are drawn. */
export function useTileGrid(count: number, narrowest: number, height: number): TileGrid {
  const scroller = useRef<HTMLDivElement>(null);
  const { ref, width } = useElementSize<HTMLUListElement>();
  const columns = Math.max(FEWEST_COLUMNS, Math.floor(width / narrowest));
  // oxlint-disable-next-line react/incompatible-library -- it concerns the React compiler, which is not used
  const rows = useVirtualizer({
    count: Math.ceil(count / columns),
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    overscan: 2,
  });
  const placesIn = (row: number): number[] => Array.from({ length: columns }, (_, column) => row * columns + column);
  const drawn = width > 0 ? rows.getVirtualItems().flatMap(({ index }) => placesIn(index)) : [];
  return {
    scroller,
    list: {
      ref,
      style: { position: 'relative', height: rows.getTotalSize(), margin: 0, padding: 0, listStyle: 'none' },
    },
    drawn: drawn.filter((at) => at < count),
    tileAt: (at) => ({
      'aria-posinset': at + 1,
      'aria-setsize': count,
      style: {
        position: 'absolute',
        top: Math.floor(at / columns) * height,
        insetInlineStart: `${((at % columns) * 100) / columns}%`,
        width: `${100 / columns}%`,
        height,
      },
    }),
    placeAfter({ key }, from) {
      const right = document.dir === 'rtl' ? -1 : 1;
      const step = { ArrowRight: right, ArrowLeft: -right, ArrowDown: columns, ArrowUp: -columns }[key];
      return step && Math.max(0, Math.min(count - 1, from + step));
    },
    focus: (at) => scroller.current?.querySelector<HTMLElement>(`[aria-posinset="${at + 1}"] button`)?.focus(),
    scrollTo: (at) => rows.scrollToIndex(Math.floor(at / columns)),
  };
}
