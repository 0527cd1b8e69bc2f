import { type Json, pick } from '../../common/json.ts';
import type { ProblemData } from '../../common/problem.ts';
import type { Field, Fields, Panel, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, sameValue, writableNames } from '../../sites/contract/values.ts';
import type { ChangeResult, Discrepancy } from '../model/change.ts';
import { hasTicked } from '../model/counters.ts';
import type { KnownDependant } from '../undo/side-effects.ts';

/** Stored before a change is sent: enough to tell afterwards, also after a crash, what became of it. */
export interface Intent {
  asked: Fields;
  record?: SiteRecord;
  /** For an insert: the newest records that were there already. */
  knownIds?: SiteRecord['id'][];
  undoData?: Json;
  dependants?: KnownDependant[];
  /** The error with which the CMS ended. It will store no more, so finding nothing then proves that nothing was stored. */
  endedWith?: ProblemData;
  /** That error may have been another change's, or a firewall's, so this one goes again if nothing of it was stored. */
  mayGoAgain?: boolean;
}

function discrepancy(
  field: Field,
  asked: Json | undefined,
  before: Json | undefined,
  stored: Json,
): Discrepancy | undefined {
  const unchanged = before !== undefined && sameValue(before, stored, field);
  if (asked === undefined) {
    if (before === undefined || unchanged || field.siteManaged) return undefined;
    return { field: field.name, kind: isEmpty(stored) ? 'cleared' : 'changed', stored };
  }
  if (sameValue(asked, stored, field)) return undefined;
  return { field: field.name, kind: unchanged ? 'ignored' : isEmpty(stored) ? 'cleared' : 'altered', asked, stored };
}

/**
 * Compares the record afterwards with what was asked and what was there.
 * `after` is null for a record that is gone, and undefined for one that could not be read back.
 * A button or a deletion is expected to change fields that it does not name; a save is not.
 */
export function verify(
  panel: Panel,
  intent: Intent,
  after: SiteRecord | null | undefined,
  isSave: boolean,
): ChangeResult {
  const { asked, record } = intent;
  const names = writableNames(panel.schema);
  const was = record?.values ?? {};
  if (after === null) return { before: pick(was, names) };
  if (!after) return { before: pick(was, Object.keys(asked)), after: asked, unverified: Object.keys(asked) };

  const discrepancies: Discrepancy[] = [];
  const unverified: string[] = [];
  const touched: string[] = [];
  for (const name of names) {
    const field = fieldsOf(panel.schema).get(name) as Field;
    const stored = after.values[name];
    if (stored === undefined) {
      if (name in asked && !(name in after.cells && sameValue(after.cells[name], asked[name]))) unverified.push(name);
      continue;
    }
    if (!(name in asked) && hasTicked(field, was[name], stored, after)) continue;
    if (name in asked || !record || !sameValue(was[name], stored, field)) touched.push(name);
    const found = isSave || name in asked ? discrepancy(field, asked[name], was[name], stored) : undefined;
    if (found) discrepancies.push(found);
  }
  return {
    before: pick(was, touched),
    after: pick(after.values, touched),
    lossyAfter: pick(
      after.cells,
      names.filter((name) => !(name in after.values)),
    ),
    unset: after.unset?.filter((name) => !record?.unset?.includes(name)),
    link: after.link,
    trashed: after.trashed,
    discrepancies: discrepancies.length > 0 ? discrepancies : undefined,
    unverified: unverified.length > 0 ? unverified : undefined,
  };
}
