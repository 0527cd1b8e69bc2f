import type { Panel, SiteRecord } from '../../sites/contract/panel.ts';
import type { WriteContext } from '../context.ts';
import type { Change, ChangeResult } from '../model/change.ts';
import { markApplied, updateReading } from '../transitions.ts';
import { fieldsAtRisk } from './check.ts';
import { findUnconfirmedFields } from './unconfirmed-fields.ts';
import { type Intent, verify } from './verify.ts';

/** Records a change whose effect is on the site. `after` is as {@link verify} takes it. */
export function recordApplied(
  parts: WriteContext,
  panel: Panel,
  change: Change,
  intent: Intent,
  after: SiteRecord | null | undefined,
  facts: ChangeResult,
): void {
  const { kind } = change.plan.operation;
  const result = verify(panel, intent, after, kind === 'insert' || kind === 'update');
  // A field that changed unasked and unforeseen may be a colleague's save of the same moment: reported, never undone.
  const foreseen = fieldsAtRisk(change.plan.cautions);
  for (const found of result.discrepancies ?? [])
    if (found.kind === 'changed' && !foreseen.has(found.field)) delete result.before?.[found.field];
  if (kind === 'insert' && !after) result.unconfirmedFields = findUnconfirmedFields(panel, change);
  markApplied(parts, change, { ...result, undoData: intent.undoData, ...facts });
  const { copies } = parts.sites.get(change.siteId);
  if (after) copies.keep(panel, [after]);
  else if (facts.id !== undefined) copies.forget(panel, facts.id);
  if (intent.record && after) updateReading(parts, change, intent.record, after);
}
