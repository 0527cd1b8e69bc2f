import type { Stage } from '../wide.ts';
import { callers, post } from './steps.ts';

export async function tourContent(stage: Stage) {
  const { query, mutate } = callers(stage);
  const { siteId } = stage.desk;
  const site = stage.site.file.name;
  await mutate('mirror.sync', { site });
  await mutate('mirror.sync, reading all again', { site, reread: true });
  for (const path of ['refresh', 'status', 'counts']) await query(`content.${path}`, { siteId });
  await query('content.findings', { siteId, check: 'missing_excerpt', limit: 100 });
  await query('content.search, of a rare text', { siteId, text: 'plan 1111', limit: 10 });
  await query('content.search, of a text in every post', { siteId, text: 'boatyard', limit: 10 });
}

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

  await query('activity.names', { siteId: desk.siteId, ...post(1), fields: ['title'] });
  for (const path of 'siteState.icon siteState.sync abilities.list'.split(' ')) await query(path, { site });
  await mutate('siteState.probe');
  await mutate('abilities.setOpen', { site, name: 'notices/count', isOpen: true });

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
  await mutate('clients.connectExtension', { site });
  await mutate('clients.switchAllOff');
  await mutate('setup.discover', { address: wordPress.file.url });
  const { id } = await mutate('setup.authorise', { url: wordPress.file.url, port: Number(new URL(desk.mcp).port) });
  await query('setup.authorisation', { id });
  await mutate('setup.abandon', { id });
  await mutate('setup.passwordPage', { url: wordPress.file.url });
  const file = { ...wordPress.file, name: 'second' };
  for (const action of ['checkFile', 'add']) await mutate(`sites.${action}`, { file });
  for (const action of ['check', 'refreshPanels', 'remove']) await mutate(`sites.${action}`, { site: file.name });
  await mutate('doctor.run');
}
