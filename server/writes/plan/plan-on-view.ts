import type { Site } from '../../sites/contract/site.ts';
import { writableNames } from '../../sites/contract/values.ts';
import type { PlannedChange } from '../model/change.ts';
import { changedOnSite } from './baseline.ts';
import { planRecordChange, type RecordDraft } from './plan-record.ts';
import type { RecordView, RecordViews } from './record-views.ts';

/** Plans a change on a record as the agent knows it, and refuses one that a colleague has overtaken already. */
export function planOnView(site: Site, views: RecordViews, view: RecordView, draft: RecordDraft): PlannedChange {
  views.requireRoom(view);
  const title = view.record.title || `${draft.panel.address.panel} ${view.id}`;
  // With no copy, what the agent saw in a list is all that there is to hold the write to.
  const record = {
    ...view.record,
    title,
    cells: view.unread && view.earlier.length === 0 ? (views.seen(view)?.cells ?? {}) : view.record.cells,
  };
  const plan = planRecordChange(site, { ...draft, record, unseen: !view.stored });
  const checked = plan.wholeForm ? writableNames(draft.panel.schema) : Object.keys(plan.after);
  const conflicts = views.changedSinceRead(view, plan, checked);
  if (conflicts.length > 0) throw changedOnSite(title, conflicts);
  if (view.copiedAt) {
    const detail = new Date(view.copiedAt).toISOString();
    plan.cautions.push({
      code: 'dated_copy',
      message: `The site is out of reach; this was planned on a copy from ${detail}.`,
      detail,
    });
  }
  plan.unread = view.unread || undefined;
  return plan;
}
