import type { Json } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Field, FieldType, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, sameValue, writableNames } from '../../sites/contract/values.ts';
import type { Change, PlannedChange } from '../model/change.ts';

/** These start empty, where a setting starts at whatever the site's default is. */
const CONTENT: readonly (FieldType | undefined)[] = ['text', 'html', 'json', 'widget', 'file', 'gallery'];

/** A site makes an identifier, such as a slug, by itself. */
function startsEmpty(field: Field | undefined): boolean {
  return CONTENT.includes(field?.type) && field?.role !== 'identifier';
}

function isBlank(value: Json | undefined): boolean {
  return isEmpty(value) || sameValue(value, 0);
}

/**
 * For an insert that was not read back as it was made: the fields that it left unset, and that a colleague may have
 * filled since. With the record as it was `found`, the blank ones drop out.
 */
export function findUnconfirmedFields(panel: Panel, change: Change, found?: SiteRecord): string[] {
  const fields = fieldsOf(panel.schema);
  const { after: asked } = change.plan;
  const unset = writableNames(panel.schema).filter((name) => !(name in asked) && !fields.get(name)?.siteManaged);
  if (!found) return unset;
  const present = { ...found.cells, ...found.values };
  return unset.filter((name) => !isBlank(present[name]));
}

/** The fields that hold something which the plan, made on an insert that was not read back, would lose or publish unseen. */
export function filledUnseen(panel: Panel, plan: PlannedChange, record: SiteRecord, earlier: Change[]): string[] {
  const builtOn = earlier
    .flatMap(({ result }) => result.unconfirmedFields ?? [])
    .filter((name) => startsEmpty(fieldsOf(panel.schema).get(name)))
    .filter((name) => (plan.wholeForm || name in plan.after) && !earlier.some((need) => name in need.plan.after));
  const present = { ...record.cells, ...record.values };
  return [...(plan.unconfirmedFields ?? []), ...builtOn].filter((name) => !isBlank(present[name]));
}

export function maybeEdited(title: string, fields: string[]): Problem {
  return new Problem(
    'maybe_edited',
    `Nothing was written: the site's answer was lost when "${title}" was made, so what is in ${fields.join(', ')} may be a colleague's work. A person can look at it, and apply this on top.`,
    { title, fields },
  );
}
