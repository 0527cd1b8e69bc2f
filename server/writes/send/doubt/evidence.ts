import { type Json, pick } from '../../../common/json.ts';
import type { Field, Panel, RecordId, SiteRecord } from '../../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, lettersOf, sameValue } from '../../../sites/contract/values.ts';
import type { Intent } from '../verify.ts';

/**
 * What one asked field shows. `stored` is the asked value where it was not before, and `tidied` the same words in
 * another spelling. `missing` is exactly the old value, and `other` may be anybody's. `mute` proves nothing either way.
 */
type Sign = 'stored' | 'tidied' | 'missing' | 'other' | 'mute' | 'unreadable';

function haveSameWords(a: Json | undefined, b: Json | undefined): boolean {
  return typeof a === 'string' && typeof b === 'string' && lettersOf(a) !== '' && lettersOf(a) === lettersOf(b);
}

function signOf(
  name: string,
  asked: Json | undefined,
  field: Field | undefined,
  now: SiteRecord,
  before?: SiteRecord,
): Sign {
  const kind = name in now.values ? 'values' : 'cells';
  const [present, was] = [now[kind][name], before?.[kind][name]];
  if (name in now[kind] && sameValue(present, asked, field)) {
    const isNew = before
      ? !sameValue(was, asked, field)
      : typeof asked === 'string' && !isEmpty(asked) && !field?.options;
    return isNew ? 'stored' : 'mute';
  }
  // A cell that differs may only be a label or a cut text.
  if (kind === 'cells') return 'unreadable';
  if (before && sameValue(present, was, field)) return field?.siteManaged ? 'mute' : 'missing';
  if (field?.siteManaged) return 'unreadable';
  return haveSameWords(present, asked) && !haveSameWords(was, asked) ? 'tidied' : 'other';
}

function signsOf(panel: Panel, { asked, record }: Intent, now: SiteRecord): Map<string, Sign> {
  const fields = fieldsOf(panel.schema);
  return new Map(
    Object.entries(asked).map(([name, value]) => [name, signOf(name, value, fields.get(name), now, record)]),
  );
}

/**
 * Whether the record shows the change. While the site may still be at work, all that can be read must be as asked.
 * Once it has ended, a part is all that there will be.
 */
export function showsEffect(panel: Panel, intent: Intent, now: SiteRecord): boolean {
  const signs = new Set(signsOf(panel, intent, now).values());
  if (intent.endedWith) return signs.has('stored') || signs.has('tidied');
  return signs.has('stored') && !signs.has('missing') && !signs.has('other') && !signs.has('tidied');
}

/** Whether every field that the change would have altered is read exactly, and is as it was. */
export function showsNoEffect(panel: Panel, intent: Intent, now: SiteRecord): boolean {
  const signs = [...signsOf(panel, intent, now).values()];
  return signs.length > 0 && signs.every((sign) => sign === 'missing' || sign === 'mute');
}

/** Whether an asked field holds what is neither the old value nor the asked one. */
export function showsThirdValue(panel: Panel, intent: Intent, now: SiteRecord): boolean {
  return [...signsOf(panel, intent, now).values()].includes('other');
}

/**
 * The record as this change alone would have left it. Time has passed, so a difference in any other field may be a
 * colleague's work, which neither undo nor the agent's next write may take for ours.
 */
export function ownEffect(panel: Panel, intent: Intent, now: SiteRecord): SiteRecord {
  const managed = [...fieldsOf(panel.schema).values()].flatMap((field) => (field.siteManaged ? field.name : []));
  const own = [...Object.keys(intent.asked), ...managed];
  return {
    ...now,
    values: { ...intent.record?.values, ...pick(now.values, own) },
    cells: { ...intent.record?.cells, ...pick(now.cells, own) },
  };
}

/** Tells the records that were made after those were read. */
export function isNewerThan(knownIds: RecordId[] = []): (id: RecordId) => boolean {
  const highest = Math.max(0, ...knownIds.filter((id) => typeof id === 'number'));
  return (id) => (typeof id === 'number' ? id > highest : !knownIds.includes(id));
}
