import type { Json } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Field, Fields, FieldType, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, lettersOf, sameValue, writableNames } from '../../sites/contract/values.ts';
import { recordKey } from '../../sites/registry/record-copies.ts';
import type { WriteContext } from '../context.ts';
import type { Change, PlannedChange } from '../model/change.ts';

const INSERTS_LEARNT_FROM = 20;

/** These start empty, where a setting starts at whatever the site's default is. */
const CONTENT: readonly (FieldType | undefined)[] = ['text', 'html', 'json', 'widget', 'file', 'gallery'];

const EARLIER_INSERTS = `c.id IN (SELECT id FROM changes WHERE record_key > ? AND record_key < ? AND +site_id = ?
  AND kind = 'insert' AND +status = 'applied' ORDER BY id DESC LIMIT ${INSERTS_LEARNT_FROM})`;

function isBlank(value: Json | undefined): boolean {
  return isEmpty(value) || sameValue(value, 0);
}

/** What the site put, unasked, into the panel's last new records. */
function startingValues({ writes }: WriteContext, panel: Panel, siteId: number): Fields[] {
  return writes
    .where(EARLIER_INSERTS, recordKey(panel, ''), recordKey(panel, '\uffff'), siteId)
    .map(({ plan, result }) =>
      Object.fromEntries(
        Object.entries({ ...result.lossyAfter, ...result.after }).filter(
          ([name]) => !(name in plan.after) && !result.unwitnessed?.includes(name),
        ),
      ),
    );
}

/**
 * For an insert that was not read back as it was made: the fields that it left unset, and that a colleague may have
 * filled since. With the record as it was `found`, those that hold only what the site itself would put there drop out.
 */
export function unwitnessedFields(parts: WriteContext, panel: Panel, change: Change, found?: SiteRecord): string[] {
  const fields = fieldsOf(panel.schema);
  const { after: asked } = change.plan;
  const unset = writableNames(panel.schema).filter((name) => !(name in asked) && !fields.get(name)?.siteManaged);
  if (!found) return unset;
  const [present, usual] = [{ ...found.cells, ...found.values }, startingValues(parts, panel, change.siteId)];
  const askedTexts = Object.values(asked).flatMap((value) =>
    typeof value === 'string' ? lettersOf(value).toLowerCase() : [],
  );
  return unset.filter((name) => {
    const [value, field] = [present[name], fields.get(name) as Field];
    const isRespelt = name === 'slug' && typeof value === 'string' && askedTexts.includes(lettersOf(value));
    return !isBlank(value) && !isRespelt && !usual.some((start) => sameValue(start[name], value, field));
  });
}

/** The fields that hold something which the plan, made on an unwitnessed insert, would lose or publish unseen. */
export function filledUnseen(panel: Panel, plan: PlannedChange, record: SiteRecord, earlier: Change[]): string[] {
  const builtOn = earlier
    .flatMap(({ result }) => result.unwitnessed ?? [])
    .filter((name) => CONTENT.includes(fieldsOf(panel.schema).get(name)?.type))
    .filter((name) => (plan.wholeForm || name in plan.after) && !earlier.some((need) => name in need.plan.after));
  const present = { ...record.cells, ...record.values };
  return [...(plan.unwitnessed ?? []), ...builtOn].filter((name) => !isBlank(present[name]));
}

export function maybeEdited(title: string, fields: string[]): Problem {
  return new Problem(
    'maybe_edited',
    `Nothing was written: the site's answer was lost when "${title}" was made, so what is in ${fields.join(', ')} may be a colleague's work. A person can look at it, and apply this on top.`,
    { title, fields },
  );
}
