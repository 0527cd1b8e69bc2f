import { asList, type Json } from '../../common/json.ts';
import type { Fields, RecordId } from '../../sites/contract/panel.ts';
import { sameValue } from '../../sites/contract/values.ts';
import { spansBetween } from '../../text/merging/merge-markup.ts';
import { merge, type Merged, type MergeOptions, type Shape } from '../../text/merging/merge.ts';
import type { Versions } from '../../text/merging/regions.ts';
import type { TextSpan } from '../../text/spans.ts';
import type { ListEdit, PlannedChange, ShownField } from './change.ts';

export function shapeOf({ type = 'text', role, multiple }: Partial<ShownField> = {}): Shape {
  if (type === 'gallery' || type === 'json' || type === 'widget') return 'parts';
  if (multiple) return 'set';
  const holdsWords = role === undefined || role === 'prose' || role === 'document';
  return (type === 'text' || type === 'html') && holdsWords ? 'parts' : 'whole';
}

/** The merge, for a field: two spellings of one value are no change. */
export function mergeField(
  field: ShownField | undefined,
  { base, ours, theirs }: Versions<Json>,
  options: Omit<MergeOptions, 'shape'> = {},
): Merged {
  const like = (value: Json, other: Json): Json => (sameValue(value, other, field) ? other : value);
  const present = like(theirs, ours);
  const versions = { base: like(like(base, ours), present), ours, theirs: present };
  return merge(versions, { ...options, shape: shapeOf(field) });
}

export function editedList(list: Json | undefined, { add, remove }: ListEdit): Json[] {
  const items = new Map([...asList(list), ...add].map((item) => [String(item as RecordId), item]));
  for (const item of remove) items.delete(String(item as RecordId));
  return [...items.values()];
}

export function listEditBetween(from: Json | undefined, to: Json | undefined): ListEdit {
  return {
    add: editedList(to, { add: [], remove: asList(from) }),
    remove: editedList(from, { add: [], remove: asList(to) }),
  };
}

export function isEditedInPart({ spans, listEdits }: PlannedChange, name: string): boolean {
  return spans?.[name] !== undefined || listEdits?.[name] !== undefined;
}

/** What a plan makes of a field that it edits in part, now that this holds `present`. Undefined if its paragraphs changed. */
export function editedInPart(plan: PlannedChange, name: string, present: Json | undefined): Json | undefined {
  if (present === undefined) return undefined;
  const listEdit = plan.listEdits?.[name];
  // Where nobody has touched the list, the plan's own order holds.
  const isAsPlanned = sameValue(present, plan.before[name]) && name in plan.before;
  if (listEdit) return isAsPlanned ? plan.after[name] : editedList(present, listEdit);
  const versions = { base: plan.before[name] ?? null, ours: plan.after[name] ?? null, theirs: present };
  const { isApart, value } = mergeField(plan.shown[name], versions, { relied: plan.spans?.[name] });
  return isApart ? value : undefined;
}

/** For each text among `after`, the words in which it differs. A plan with these edits those fields in part. */
export function spansOf(shown: PlannedChange['shown'], before: Fields, after: Fields): Record<string, TextSpan[]> {
  const spans: Record<string, TextSpan[]> = {};
  for (const [name, to] of Object.entries(after)) {
    const from = before[name];
    if (typeof from === 'string' && typeof to === 'string' && shapeOf(shown[name]) === 'parts')
      spans[name] = spansBetween(from, to);
  }
  return spans;
}
