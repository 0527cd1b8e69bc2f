import type { Stage } from '../wide.ts';
import { callers, post, queued, stale, uncertain, whileOffline } from './steps.ts';

export async function tourApi(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { site: wordPress, desk, bench } = stage;
  const site = wordPress.file.name;
  const agent = desk.agent.id;
  const plain =
    'overview settings.get sites.list agents.list review.queue review.attention activity.tools imports.running';
  for (const path of `${plain} setup.hasSshAgent`.split(' ')) await query(path);
  for (const path of 'events.next approvals.list activity.list inbox.list'.split(' ')) await query(path, {});
  for (const path of 'sites.details database.tables agents.tools clients.list'.split(' ')) await query(path, { site });
  await query('approvals.list, of a rare status', { status: 'uncertain' });
  await query('activity.list, searching', { text: 'nowhere' });
  await query('activity.list, of two filters', { agentId: agent, outcome: 'refused', tool: 'get_record' });
  await query('activity.list, a thousand to export', { limit: 1000 });
  await query('csv, of a thousand rows', { rows: Array(1000).fill(['list_rows', 'Claude', 12]), continues: false });
  await query('agents.details', { agent });

  const [first, second, third] = [await queued(stage, 10), await queued(stage, 11), await queued(stage, 12)];
  await query('approvals.get', first);
  await query('review.open', { writeIds: first.writes, limit: 20 });
  await query('review.options', first);
  await query('review.plans', { changes: [first.change] });
  await mutate('approvals.approve', first);
  await mutate('approvals.reject', { ...second, reason: 'Too vague' });
  await mutate('approvals.correct', { ...third, fields: { title: 'Corrected' } });
  const overtaken = await stale(stage, 13);
  await query('approvals.previewOnPresent', overtaken);
  await mutate('approvals.applyOnPresent', overtaken);
  await mutate('approvals.dismiss', await stale(stage, 14));
  const inDoubt = await uncertain(stage, 15);
  await query('review.titleAt', { ...inDoubt, recordId: post(15).id });
  await mutate('approvals.settle', { ...inDoubt, verdict: 'not_applied' });
  await whileOffline(stage, 16, (write) => mutate('approvals.takeBack', write));
  await query('history.list', {});
  await query('history.rows', { applied: true, text: '', limit: 100 });
  await query('history.rows, searching', { applied: false, text: 'nowhere', limit: 100 });
  await mutate('history.undo', first);

  await mutate('settings.set', { theme: 'light' });
  await mutate('inbox.markRead', { upTo: 1 });
  await mutate('database.setAccess', { site, table: 'wp_links', closed: true });
  const added = await mutate('agents.add', { name: 'Another', site });
  await mutate('agents.update', { agent, sql: true });
  await mutate('agents.setPlaybook', { agent, playbook: 'Be brief.' });
  await mutate('agents.forget', { agent, kind: 'work', key: 'style' });
  await mutate('agents.revoke', { agent: added.id });
  bench.user.install('cursor');
  for (const action of ['connect', 'disconnect', 'bundle'])
    await mutate(`clients.${action}`, { site, client: 'cursor' });
  await mutate('setup.discover', { address: wordPress.file.url });
  const { id } = await mutate('setup.authorise', { url: wordPress.file.url, port: Number(new URL(desk.mcp).port) });
  await query('setup.authorisation', { id });
  await mutate('setup.passwordPage', { url: wordPress.file.url });
  const file = { ...wordPress.file, name: 'second' };
  for (const action of ['checkFile', 'add']) await mutate(`sites.${action}`, { file });
  for (const action of ['check', 'refreshPanels', 'remove']) await mutate(`sites.${action}`, { site: file.name });
  await mutate('doctor.run');
}
