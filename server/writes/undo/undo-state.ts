import type { Store } from '../../store/store.ts';
import { OUTSTANDING } from '../model/change.ts';
import { type Relative, relativesInWrite, relativesOfChange } from '../store/history/history-undos.ts';

/**
 * What undoing has done to an applied change. Only `undone` and `partly_undone` mean that anything has left the site.
 * - `waiting`: its undo is still to be sent, or its outcome is not known.
 * - `blocked`: its undo needs a person's decision.
 * - `not_undone`: its undo ended, and took nothing back.
 * - `restored`: it was undone, and that was undone in turn.
 */
export type UndoState = 'undone' | 'partly_undone' | 'waiting' | 'blocked' | 'not_undone' | 'restored';

/** Of a change and all its undos, the one that reached the site last says what is live. */
function latestOf(family: Relative[]): Relative | undefined {
  return family
    .filter(({ of, id, status, isIgnored }) => status === 'applied' && (!isIgnored || id === of))
    .toSorted((one, other) => (one.order ?? 0) - (other.order ?? 0))
    .at(-1);
}

function stateOf(family: Relative[]): UndoState | undefined {
  const latest = latestOf(family);
  if (!latest) return undefined;
  const isWhole = !latest.isPartial && !family.some(({ of, id, isPartial }) => id === of && isPartial);
  if (latest.opposes) return isWhole ? 'undone' : 'partly_undone';
  const attempts = family.filter(({ opposes, id }) => opposes && id > latest.id);
  if (attempts.some(({ status }) => status !== 'pending' && OUTSTANDING.includes(status))) return 'waiting';
  if (attempts.some(({ open }) => open)) return 'blocked';
  if (latest.id !== latest.of) return 'restored';
  return attempts.length > 0 ? 'not_undone' : undefined;
}

export function undoStateOf(store: Store, changeId: number): UndoState | undefined {
  return stateOf(relativesOfChange(store, changeId));
}

/** By change, for those of a write's changes that have one. */
export function undoStatesIn(store: Store, writeId: number): Map<number, UndoState> {
  const families = Map.groupBy(relativesInWrite(store, writeId), ({ of }) => of);
  return new Map(
    [...families].flatMap(([id, family]) => {
      const state = stateOf(family);
      return state ? [[id, state] as const] : [];
    }),
  );
}

/** A write is undone only when all that it applied is. */
export function undoStateOfWrite(states: UndoState[], applied: number): UndoState | undefined {
  if (applied > 0 && states.filter((state) => state === 'undone').length === applied) return 'undone';
  if (states.includes('waiting')) return 'waiting';
  if (states.includes('undone') || states.includes('partly_undone')) return 'partly_undone';
  return (['blocked', 'not_undone', 'restored'] as const).find((state) => states.includes(state));
}

/**
 * The change to take back so that this one leaves the site: itself, or the undo that last restored it, which knows the
 * present ids. Undefined where it is undone, or an undo of it is under way.
 */
export function changeToUndo(store: Store, changeId: number): number | undefined {
  const family = relativesOfChange(store, changeId);
  const latest = latestOf(family);
  if (latest?.opposes || family.some(({ status }) => OUTSTANDING.includes(status))) return undefined;
  return latest?.id ?? changeId;
}
