import { asText, type JsonObject } from '../../../../common/json.ts';
import { Problem } from '../../../../common/problem.ts';
import { shapeOf } from '../../schema/shape.ts';
import type { PanelAdapter } from '../adapter.ts';
import { readUnrendered, typeResources } from '../resources.ts';
import { publishingCautions, valuesSet } from '../statuses.ts';
import { autosaveCautions } from './autosaves.ts';
import { REVISIONS_NOTE } from './revisions.ts';
import { isAhead, planSchedule, refuseEmbargoed } from './schedule.ts';
import { readCommentStatuses, restoreComments } from './trashed-comments.ts';

/** All but the design settings that WordPress happens to keep as posts. */
const CONTENT_TYPES = /^(?!wp_(global_styles|font_))/;

/**
 * WordPress does not say whether a draft has a date of its own. One without shows the time of its last save, as does
 * one that was made with a date and never edited; that date, being typed, is on the minute.
 */
export function isUndatedDraft({ status, date, modified }: JsonObject): boolean {
  return (status === 'draft' || status === 'pending') && date === modified && !asText(date).endsWith(':00');
}

/** Posts, pages and every custom type that no other adapter has taken. */
export const posts: PanelAdapter = {
  name: 'post',
  panels: (site) => typeResources(site, CONTENT_TYPES, 'type'),
  cells: ['title', 'status', 'date'],
  titleField: 'title',
  statuses: { listed: 'any', readable: 'any,trash' },
  trash: 'saves',
  actions: [
    { title: 'Publish', status: 'publish', from: ['draft', 'pending', 'future', 'private'] },
    { title: 'Submit for review', status: 'pending', from: ['draft'] },
    { title: 'Switch to draft', status: 'draft', from: ['publish', 'pending', 'future', 'private'] },
    { title: 'Make private', status: 'private', from: ['publish', 'draft', 'pending'] },
    { title: 'Restore', status: 'draft', from: ['trash'] },
  ],
  omitted: ['password'],
  shownOnly: ['modified'],
  traits: {
    // WordPress moves an undated draft's date along at every save.
    date: { siteManaged: true, publishes: true },
    status: { publishes: true, hint: 'A new record is a draft. To schedule, send "future" together with date.' },
  },

  describe(draft, { properties }) {
    const { shape } = draft;
    if (shape.hasRevisions) draft.note = REVISIONS_NOTE;
    readUnrendered(shape);
    if ('password' in properties) shape.readFields.push('password');
  },

  list(query) {
    query.orderby ??= 'date';
  },

  read(record, row) {
    record.unset = isUndatedDraft(row) ? ['date'] : undefined;
    record.driverNotes = { modified_gmt: row.modified_gmt, isProtected: row.password ? true : undefined };
  },

  forecast(draft, { panel, record }, now) {
    const { operation } = draft;
    const { zone } = shapeOf(panel);
    const stored = record?.values ?? {};
    // The password is no field, so undo would publish the post again without it.
    if (valuesSet(draft).status === 'private' && record?.driverNotes?.isProtected) {
      const message =
        "Making this post private would erase its password for good. Switch it to draft, or do this in WordPress's admin.";
      throw new Problem('password_at_risk', message);
    }
    if (draft.effects?.status === 'publish') refuseEmbargoed(stored, zone, now);
    if ('fields' in operation) {
      const { fields, cautions } = planSchedule(operation.fields, stored, zone, now);
      operation.fields = fields;
      draft.cautions.push(...cautions);
    }
    draft.cautions.push(...publishingCautions(draft, record, 'publish'));
  },

  inspect: autosaveCautions,
  readUndoData: readCommentStatuses,

  write([call], { panel, operation, record }, now) {
    // The list of sticky posts is one stored setting.
    call.inTurn ||= 'sticky' in call.body;
    const isPublishing = operation.kind === 'action' && call.body.status === 'publish';
    // With a date ahead, WordPress would schedule instead; null stands for now.
    if (isPublishing && isAhead(asText(record?.values.date), shapeOf(panel).zone, now - 60_000)) call.body.date = null;
  },

  followUp: restoreComments,
};
