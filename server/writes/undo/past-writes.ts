import type { Store } from '../../store/store.ts';
import { type Gist, gistOf, type HistoryRow } from '../store/history/history-rows.ts';
import { type UndoState, undoStateOfWrite, undoStatesIn } from './undo-state.ts';

export interface PastWrite extends HistoryRow {
  gist?: Gist;
  /** For an undo of one write: that write, or the first of a chain of undos, and whether this brings it back. */
  reverses?: { gist: Gist; restores: boolean };
  undo?: UndoState;
  /** How many of its changes are wholly undone. */
  undone: number;
}

function reversedBy(store: Store, { undoes: [only, another] }: Gist, restores = false): PastWrite['reverses'] {
  const gist = only === undefined || another !== undefined ? undefined : gistOf(store, only);
  return gist && (reversedBy(store, gist, !restores) ?? { gist, restores });
}

/** The write, with what it did and what of that is still live. */
export function pastWrite(store: Store, row: HistoryRow): PastWrite {
  const gist = gistOf(store, row.id);
  const states = [...undoStatesIn(store, row.id).values()];
  return {
    ...row,
    gist,
    reverses: gist && reversedBy(store, gist),
    undo: undoStateOfWrite(states, gist?.applied ?? 0),
    undone: states.filter((state) => state === 'undone').length,
  };
}
