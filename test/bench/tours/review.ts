import assert from 'node:assert/strict';
import type { Stage } from '../wide.ts';
import { callers, HUNDRED_POSTS, post, queued, stale, uncertain, until, whileOffline } from './steps.ts';

async function tourDecisions(stage: Stage) {
  const { query, mutate } = callers(stage);
  const [second, third] = [await queued(stage, 11), await queued(stage, 12)];
  await query('approvals.get', second);
  await query('review.open', { writeIds: second.writes, limit: 20 });
  await query('review.change', second);
  await query('review.plans', { changes: [second.change] });
  await query('choices', { ...second, name: 'categories', text: '' });
  await mutate('approvals.reject', { ...second, reason: 'Too vague' });
  await mutate('approvals.reopen', second);
  await mutate('approvals.leaveOut', { changes: [second.change], isLeftOut: true });
  const typing = { initial: 'Asked', typed: 'Corrected' };
  await mutate('approvals.keepTyping', { change: second.change, name: 'title', passage: null, typing });
  await query('review.unsavedEdits');
  await mutate('approvals.saveCorrection', { ...second, correction: { fields: { title: 'Corrected' } } });
  await mutate('approvals.correct', { ...third, fields: { title: 'Corrected' } });

  const overtaken = await stale(stage, 13);
  await query('approvals.presentFields', overtaken);
  await query('approvals.previewOnPresent', overtaken);
  const { passages } = await stage.desk.api.approvals.previewOnPresent.query(overtaken);
  await mutate('approvals.choose', { ...overtaken, field: 'title', passage: passages.title![0]!.id, choice: 'ours' });
  await mutate('approvals.applyOnPresent', { ...overtaken, keep: 'ours' });
  await mutate('approvals.dismiss', await stale(stage, 14));
  const inDoubt = await uncertain(stage, 15);
  await query('review.titleAt', { ...inDoubt, recordId: post(15).id });
  await mutate('approvals.settle', { change: inDoubt.change, verdict: 'not_applied' });
  await whileOffline(stage, 16, (write) => mutate('approvals.takeBack', write));
}

/** One write, from its Page view to its undo. */
async function tourOneWrite(stage: Stage) {
  const { query, mutate } = callers(stage);
  const write = await queued(stage, 10);
  const isDrawn = async () => (await stage.desk.api.pages.view.query(write)).state === 'drawn';
  await until(isDrawn);
  await query('pages.view', write);
  await mutate('pages.refresh', write);
  await until(isDrawn);
  await mutate('approvals.approve', write);
  await mutate('pages.lookAgain', write);
  await query('pages.visibility', write);
  await query('pages.unseen');
  await mutate('pages.dismiss', write);
  await query('history.list', {});
  await query('history.rows', { applied: true, text: '', limit: 100 });
  await query('history.rows, searching', { applied: false, text: 'nowhere', limit: 100 });
  await query('history.row', write);
  await query('history.previewUndo', write);
  await mutate('history.undo', write);
}

async function tourBulkWrite(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { approval_id } = await stage.once('`set_field`, queueing 100 excerpts', () =>
    stage.desk.agent.call('set_field', { ...HUNDRED_POSTS, field: 'excerpt', value: 'In short' }),
  );
  const writes = [approval_id];
  await query('review.open, of 100 changes', { writeIds: writes, limit: 20 });
  await mutate('approvals.approve, of 100 changes', { writes });
  await query('history.previewUndo, of 100 changes', { writes });
  await mutate('history.undo, of 100 changes', { writes });
}

/** Two applied titles that a colleague's save puts back. */
async function tourPutBack(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { desk, site } = stage;
  const changes: number[] = [];
  for (const offset of [17, 18]) {
    const write = await queued(stage, offset);
    await desk.api.approvals.approve.mutate(write);
    const { id } = post(offset);
    await site.rest('POST', `/wp/v2/posts/${id}`, { title: `The council approves plan ${id}` });
    changes.push(write.change);
  }
  await desk.api.mirror.sync.mutate({ site: site.file.name });
  await query('putBack.list');
  assert.ok((await mutate('putBack.applyAgain', { siteId: desk.siteId, changes: changes.slice(0, 1) })).writeId);
  await mutate('putBack.dismiss', { changes: changes.slice(1) });
}

export async function tourReview(stage: Stage) {
  for (const tour of [tourOneWrite, tourDecisions, tourBulkWrite, tourPutBack]) await tour(stage);
}
