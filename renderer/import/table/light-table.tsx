import { VisuallyHidden } from '@mantine/core';
import IconFiles from '@tabler/icons-react/icons/IconFiles';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type DragEvent, type KeyboardEvent, type MouseEvent, type ReactNode, useRef, useState } from 'react';
import type { FileView, ImportView } from '../../../server/media/imports/progress.ts';
import { api } from '../../api/client.ts';
import { ItemDialog } from '../../components/item-dialog.tsx';
import { Empty, ProblemAlert } from '../../components/states.tsx';
import { useTileGrid } from '../../components/lists/tile-grid.ts';
import { FileDetails } from '../file-row.tsx';
import { useFileStrings } from '../file-strings.ts';
import { useImportStrings } from '../strings.ts';
import { useLightTableStrings } from './strings.ts';
import { SelectionBar } from './selection-bar.tsx';
import classes from './table.module.css';
import { Tile } from './tile.tsx';
import { type TableFilter, useTable } from './use-table.ts';

const NARROWEST_TILE = 185;
const TILE_HEIGHT = 276;

/** A draft's files as a grid, on which they are captioned, left out and put in order. */
export function LightTable({ view, filter }: { view: ImportView; filter: TableFilter }): ReactNode {
  const t = useLightTableStrings();
  const importWords = useImportStrings();
  const fileWords = useFileStrings();
  const table = useTable(view, filter);
  const { order } = table;
  const { scroller, list, drawn, tileAt, placeAfter, focus, scrollTo } = useTileGrid(
    order.length,
    NARROWEST_TILE,
    TILE_HEIGHT,
  );
  const ids = drawn.map((at) => order[at]!).toSorted((a, b) => a - b);
  const inSight = useQuery(
    api.imports.files.queryOptions({ id: view.id, ids }, { placeholderData: keepPreviousData, gcTime: 0 }),
  );
  const files = new Map(inSight.data?.files.map((file) => [file.id, file]));
  const [selection, setSelection] = useState<ReadonlySet<number>>(new Set());
  const [opened, setOpened] = useState<FileView>();
  const [landing, setLanding] = useState<{ at: number; isAfter: boolean }>();
  const [announcement, announce] = useState('');
  const lastClicked = useRef<number>(undefined);
  const dragged = useRef<number[]>([]);
  const selected = selection.size > 0 ? order.filter((id) => selection.has(id)) : [];
  const canOrder = view.choices.gallery !== undefined && filter.onTable === true;
  const movingWith = (id: number): number[] => (selection.has(id) ? selected : [id]);

  function select({ shiftKey }: MouseEvent, at: number): void {
    const id = order[at]!;
    const from = shiftKey && lastClicked.current !== undefined ? order.indexOf(lastClicked.current) : -1;
    const range = order.slice(Math.min(from, at), Math.max(from, at) + 1);
    setSelection(from < 0 ? selection.symmetricDifference(new Set([id])) : selection.union(new Set(range)));
    lastClicked.current = id;
  }

  function onKey(event: KeyboardEvent, at: number): void {
    const id = order[at]!;
    if (event.key === 'Delete') return table.include(movingWith(id), false);
    if (event.key === 'Escape') return setSelection(new Set());
    const to = placeAfter(event, at);
    if (to === undefined) return;
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return focus(to);
    if (!canOrder) return;
    const moving = new Set(movingWith(id));
    const stayingBefore = order.slice(0, at).filter((each) => !moving.has(each)).length;
    const before = order.filter((each) => !moving.has(each))[Math.max(0, stayingBefore + to - at)];
    const place = table.move([...moving], before).indexOf(id);
    scrollTo(place);
    announce(t('movedTo', { place: place + 1, total: order.length }));
  }

  function landingOf({ currentTarget, clientX }: DragEvent, at: number): { at: number; isAfter: boolean } {
    const { left, width } = currentTarget.getBoundingClientRect();
    return { at, isAfter: clientX > left + width / 2 !== (document.dir === 'rtl') };
  }

  function endDrag(): void {
    dragged.current = [];
    setLanding(undefined);
  }

  function tile(at: number): ReactNode {
    const id = order[at]!;
    const file = files.get(id);
    return (
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- the keys that do the same are on its picture
      <li
        key={id}
        {...tileAt(at)}
        className={classes.cell}
        data-landing={landing?.at === at ? (landing.isAfter ? 'after' : 'before') : undefined}
        onDragOver={(event) => {
          if (dragged.current.length === 0) return;
          event.preventDefault();
          const next = landingOf(event, at);
          if (next.at !== landing?.at || next.isAfter !== landing.isAfter) setLanding(next);
        }}
        onDrop={(event) => {
          if (dragged.current.length === 0) return;
          event.preventDefault();
          table.move(dragged.current, order[at + Number(landingOf(event, at).isAfter)]);
          endDrag();
        }}
      >
        {file && (
          <Tile
            file={file}
            isSelected={selection.has(id)}
            siteKeepsAlt={view.table?.withoutAlt !== undefined}
            caption={table.caption}
            include={table.include}
            onOpen={() => setOpened(file)}
            handle={{
              draggable: canOrder,
              onClick: (event) => select(event, at),
              onKeyDown: (event) => onKey(event, at),
              onDragStart({ dataTransfer, currentTarget }) {
                dataTransfer.effectAllowed = 'move';
                dataTransfer.setData('application/x-paneldesk-file', String(id));
                dragged.current = movingWith(id);
                // React would not hear of it from a tile that was scrolled away meanwhile.
                currentTarget.addEventListener('dragend', endDrag, { once: true });
              },
            }}
          />
        )}
      </li>
    );
  }

  return (
    <>
      <div ref={scroller} className={classes.scroller}>
        <ProblemAlert error={table.query.error ?? inSight.error} />
        {table.query.isSuccess && order.length === 0 && <Empty icon={IconFiles} title={fileWords('emptyList')} />}
        <ul aria-label={importWords('files', { count: order.length })} {...list}>
          {drawn.map(tile)}
        </ul>
      </div>
      <SelectionBar
        importId={view.id}
        table={table}
        selected={selected}
        canOrder={canOrder}
        onSelect={(chosen) => setSelection(new Set(chosen))}
      />
      <VisuallyHidden aria-live="polite">{announcement}</VisuallyHidden>
      <ItemDialog item={opened} title={({ name }) => name} onClose={() => setOpened(undefined)}>
        {(file) => <FileDetails file={file} />}
      </ItemDialog>
    </>
  );
}
