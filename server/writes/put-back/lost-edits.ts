import type { Json } from '../../common/json.ts';
import type { Fields } from '../../sites/contract/panel.ts';
import { sameValue } from '../../sites/contract/values.ts';
import type { Change, ShownField } from '../model/change.ts';
import { mergeField } from '../model/merge-field.ts';

/** What one change did to one field, as the site stored it. */
export type Edit = { change: Change; name: string; field: ShownField | undefined; before: Json; after: Json };

function editsOf(change: Change): Edit[] {
  const { before = {}, after = {} } = change.result;
  return Object.keys(after)
    .filter((name) => name in before && !sameValue(before[name], after[name], change.plan.shown[name]))
    .map((name) => ({ change, name, field: change.plan.shown[name], before: before[name]!, after: after[name]! }));
}

/** The value with the edit made in it. Undefined where the same words have been changed in another way. */
export function withEdit({ field, before, after }: Edit, value: Json): Json | undefined {
  const merged = mergeField(field, { base: before, ours: after, theirs: value });
  return merged.isResolved ? merged.value : undefined;
}

function isIn(edit: Edit, value: Json): boolean {
  const edited = withEdit(edit, value);
  return edited !== undefined && sameValue(edited, value, edit.field);
}

/** Everything that it changed reads as it did before. A further edit of those words is somebody's own work. */
function isPutBackIn(edit: Edit, value: Json): boolean {
  return isIn({ ...edit, before: edit.after, after: edit.before }, value) && !isIn(edit, value);
}

/** Where a later edit of ours took this one's place, it is the two together that the site should hold. */
function lostOf(edit: Edit, later: Edit[], present: Json): Edit | undefined {
  if (!isPutBackIn(edit, present)) return undefined;
  const at = later.findIndex(({ before, after }) => isIn(edit, before) && !isIn(edit, after));
  const successor = later[at];
  if (!successor) return edit;
  if (successor.change.undoes !== undefined) return undefined;
  return lostOf({ ...successor, before: edit.before }, later.slice(at + 1), present);
}

function lostInField(edits: Edit[], present: Json): Edit[] {
  // From here on each edit began where the last one ended, and the site has the outcome: nobody came between.
  const lastBreak = edits.findLastIndex(
    ({ after, field }, at) => !sameValue(after, edits[at + 1] ? edits[at + 1]!.before : present, field),
  );
  return edits.slice(0, lastBreak + 1).flatMap((edit, at) => lostOf(edit, edits.slice(at + 1), present) ?? []);
}

/** Of a record's applied changes, in the order of their applying: what was asked for and has been put back since. */
export function lostEdits(applied: Change[], present: Fields): Edit[] {
  return [...Map.groupBy(applied.flatMap(editsOf), ({ name }) => name)]
    .flatMap(([name, edits]) => (name in present ? lostInField(edits, present[name]!) : []))
    .filter(({ change: { plan }, name }) => name in plan.after && plan.operation.kind !== 'insert');
}
