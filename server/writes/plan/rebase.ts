import { type Json, pick } from '../../common/json.ts';
import type { Fields, GalleryEdit } from '../../sites/contract/panel.ts';
import { editedGallery, sameValue } from '../../sites/contract/values.ts';
import type { PlannedChange } from '../model/change.ts';
import { editedList, mergeField, shapeOf, spansOf } from '../model/merge-field.ts';

/** A field that later plans took to hold `from` will hold `to`, or something that cannot be read exactly but as `cell`. */
export type Shift = { from: Json; to?: Json; cell?: Json; names?: Record<string, string> };
export type Shifts = Record<string, Shift>;

function shiftsOf({ shown, lossyBefore }: PlannedChange, from: Fields, to: Fields): Shifts {
  const moved = Object.entries(from).filter(([name, value]) => !(name in to) || !sameValue(value, to[name]));
  return Object.fromEntries(
    moved.map(([name, value]) => [
      name,
      { from: value, to: to[name], cell: lossyBefore[name], names: shown[name]?.names },
    ]),
  );
}

export function shiftsWithout(plan: PlannedChange): Shifts {
  return shiftsOf(plan, plan.after, plan.before);
}

export function shiftsWith(plan: PlannedChange): Shifts {
  return shiftsOf(plan, pick(plan.before, Object.keys(plan.after)), plan.after);
}

export function shiftsBetween(old: PlannedChange, plan: PlannedChange): Shifts {
  return shiftsOf(plan, old.after, { ...old.before, ...plan.after });
}

function wordsIn(value: Json | undefined): Set<string> {
  return new Set((typeof value === 'string' ? value : JSON.stringify(value ?? '')).match(/[\p{L}\p{N}]+/gu));
}

/** A whole new value needs no earlier one, unless it carries on that one's words. */
function standsAlone(plan: PlannedChange, name: string, base: Json): boolean {
  if (plan.spans?.[name]) return false;
  const carried = wordsIn(plan.before[name]).difference(wordsIn(base)).intersection(wordsIn(plan.after[name]));
  return shapeOf(plan.shown[name]) !== 'parts' || carried.size === 0;
}

function valueOn(plan: PlannedChange, name: string, base: Json, mayOverwrite: boolean): Json | undefined {
  const { operation, shown, before, after, listEdits } = plan;
  if (!('fields' in operation) || !(name in operation.fields)) return after[name];
  if (shown[name]?.type === 'gallery') return editedGallery(base, operation.fields[name] as GalleryEdit);
  if (listEdits?.[name]) return editedList(base, listEdits[name]);
  const merged = mergeField(shown[name], { base: before[name] ?? null, ours: after[name] ?? null, theirs: base });
  if (merged.isResolved) return merged.value;
  return mayOverwrite && standsAlone(plan, name, base) ? after[name] : undefined;
}

/**
 * The plan's own difference, on a base that has shifted. Undefined where it changes the very words that shifted.
 * Without `mayOverwrite`, not even a whole new value may take the place of those words: they are a person's.
 */
export function rebasedPlan(plan: PlannedChange, shifts: Shifts, mayOverwrite: boolean): PlannedChange | undefined {
  const [before, lossyBefore, shown] = [{ ...plan.before }, { ...plan.lossyBefore }, { ...plan.shown }];
  const values: Fields = {};
  for (const [name, { from, to, cell, names }] of Object.entries(shifts)) {
    if (to === undefined) {
      if (plan.spans?.[name]) return undefined;
      delete before[name];
      if (cell !== undefined && (plan.wholeForm || name in plan.after)) lossyBefore[name] = cell;
    }
    if (to === undefined || !(name in before)) continue;
    const base = mergeField(shown[name], { base: from, ours: before[name] ?? null, theirs: to });
    if (!base.isResolved) return undefined;
    before[name] = base.value;
    if (shown[name] && names) shown[name] = { ...shown[name], names: { ...names, ...shown[name].names } };
    if (!(name in plan.after) || sameValue(base.value, plan.before[name])) continue;
    const value = valueOn(plan, name, base.value, mayOverwrite);
    if (value === undefined) return undefined;
    values[name] = value;
  }
  let { operation } = plan;
  if ('fields' in operation) {
    const written = Object.keys(operation.fields).filter((name) => shown[name]?.type !== 'gallery');
    operation = { ...operation, fields: { ...operation.fields, ...pick(values, written) } };
  }
  return {
    ...plan,
    operation,
    before,
    lossyBefore,
    after: { ...plan.after, ...values },
    shown,
    spans: plan.spans && { ...plan.spans, ...spansOf(shown, before, pick(values, Object.keys(plan.spans))) },
    uncorrected: plan.uncorrected && rebasedPlan(plan.uncorrected, shifts, mayOverwrite),
  };
}

/** The shifts as the plans after this one meet them. `rebased` is absent where this one will not be applied either. */
export function shiftsPast(shifts: Shifts, plan: PlannedChange, rebased: PlannedChange | undefined): Shifts {
  const next = { ...shifts };
  for (const [name, from] of Object.entries(plan.after)) {
    const shift = shifts[name];
    if (rebased && !shift) continue;
    const to = rebased ? rebased.after[name] : shift ? rebasedBase(plan, name, shift) : plan.before[name];
    next[name] = { ...(shift ?? shiftsWithout(plan)[name]), from, to };
  }
  return next;
}

function rebasedBase({ shown, before }: PlannedChange, name: string, { from, to }: Shift): Json | undefined {
  if (to === undefined || !(name in before)) return to;
  return mergeField(shown[name], { base: from, ours: before[name] ?? null, theirs: to }).value;
}
