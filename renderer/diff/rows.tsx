import { UnstyledButton } from '@mantine/core';
import IconSelector from '@tabler/icons-react/icons/IconSelector';
import { Fragment, memo, type ReactNode, startTransition, useEffect, useMemo, useState } from 'react';
import { Loading } from '../components/states.tsx';
import type { Piece, Row } from './comparing/compare-lines.ts';
import classes from './diff.module.css';
import { type Layout, useLayout } from './layout.tsx';
import { textOf } from './reading/lines.ts';
import { directionOf, Pieces, Place } from './pieces.tsx';
import { useDiffStrings } from './strings.ts';

/** Long texts reach the page a slice at a time, so that it answers keys in between. */
const ROWS_A_SLICE = 20;

function Cell({ row, pieces }: { row: Row; pieces: Piece[] }): ReactNode {
  return (
    <div
      className={classes.line}
      dir={directionOf(row.pieces)}
      data-block={row.block}
      data-fate={pieces.length > 0 ? row.fate : 'absent'}
    >
      {pieces.length > 0 && <Place names={row.place} />}
      <Pieces pieces={pieces} />
    </div>
  );
}

const DrawnRow = memo(function DrawnRow({ row, layout }: { row: Row; layout: Layout }): ReactNode {
  if (layout === 'unified') return <Cell row={row} pieces={row.pieces} />;
  return (
    <div className={classes.sides}>
      <Cell row={row} pieces={row.pieces.filter((piece) => piece.fate !== 'added')} />
      <Cell row={row} pieces={row.pieces.filter((piece) => piece.fate !== 'removed')} />
    </div>
  );
});

export function Sliced({ children }: { children: ReactNode[] }): ReactNode {
  const [count, setCount] = useState(ROWS_A_SLICE);
  const isWhole = count >= children.length;
  useEffect(() => {
    if (isWhole) return;
    const frame = requestAnimationFrame(() => startTransition(() => setCount(count + ROWS_A_SLICE)));
    return () => cancelAnimationFrame(frame);
  }, [count, isWhole]);
  return (
    <>
      {children.slice(0, count)}
      {!isWhole && <Loading />}
    </>
  );
}

interface FoldedRowsProps {
  rows: Row[];
  draw: (row: Row) => ReactNode;
}

function Fold({ rows, draw }: FoldedRowsProps): ReactNode {
  const t = useDiffStrings();
  const [opened, setOpened] = useState(false);
  if (opened)
    return (
      <Sliced>
        {rows.map((row, index) => (
          <Fragment key={index}>{draw(row)}</Fragment>
        ))}
      </Sliced>
    );
  return (
    <UnstyledButton className={classes.fold} onClick={() => setOpened(true)}>
      <IconSelector size={15} aria-hidden />
      {t('folded', { count: rows.filter((row) => textOf(row.pieces).trim()).length || rows.length })}
    </UnstyledButton>
  );
}

/** An array stands for a fold. One unchanged row stays on each side of a change, for context. */
function folded(rows: Row[]): (Row | Row[])[] {
  if (rows.every(({ fate }) => fate === 'same')) return rows;
  const entries: (Row | Row[])[] = [];
  for (const [index, row] of rows.entries()) {
    const isNearChange = rows.slice(Math.max(index - 1, 0), index + 2).some(({ fate }) => fate !== 'same');
    const last = entries.at(-1);
    if (isNearChange) entries.push(row);
    else if (Array.isArray(last)) last.push(row);
    else entries.push([row]);
  }
  return entries.map((entry) => (Array.isArray(entry) && entry.length === 1 ? entry[0]! : entry));
}

function FoldedRows({ rows, draw }: FoldedRowsProps): ReactNode {
  const entries = useMemo(() => folded(rows), [rows]);
  return (
    <Sliced>
      {entries.map((entry, index) => (
        <Fragment key={index}>{Array.isArray(entry) ? <Fold rows={entry} draw={draw} /> : draw(entry)}</Fragment>
      ))}
    </Sliced>
  );
}

export function Rows({ rows, isSource }: { rows: Row[]; isSource?: boolean }): ReactNode {
  const t = useDiffStrings();
  const [chosen] = useLayout();
  const layout = new Set(rows.map(({ fate }) => fate)).size === 1 && rows[0]?.fate !== 'edited' ? 'unified' : chosen;
  return (
    <div className={classes.rows} data-source={isSource || undefined}>
      {layout === 'split' && (
        <div className={`${classes.sides} ${classes.sideNames}`}>
          <span>{t('before')}</span>
          <span>{t('after')}</span>
        </div>
      )}
      <FoldedRows rows={rows} draw={(row) => <DrawnRow row={row} layout={layout} />} />
    </div>
  );
}
