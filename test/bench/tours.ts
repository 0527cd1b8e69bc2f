import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { photo } from '../support/photos.ts';
import { importFolder } from './importing.ts';
import { addPhotos, FIRST_MEDIA, FIRST_POST } from './seeds.ts';
import type { Stage } from './wide.ts';

const post = (offset: number) => ({ panel: 'posts', id: FIRST_POST + offset });

export async function tourTools({ bench, site, desk, once, repeated }: Stage) {
  const { folder } = await addPhotos(bench.folder, 1, 96);
  await once('The first import, which learns the size of every file', () => importFolder(desk, desk.siteId, folder));
  const agent = await desk.addAgent(site.file, { mode: 'auto', sql: true });
  const unused = new Set<string>((await agent.ask('tools/list')).tools.map(({ name }: any) => name));
  const by = (time: typeof repeated) => (label: string, args?: object) => {
    const [name = ''] = label.split(',');
    unused.delete(name);
    return time(label.replace(name, '`$&`'), () => agent.call(name, args));
  };
  const [read, write] = [by(repeated), by((name, work) => once(name, work).then(() => {}))];

  await repeated('`tools/list`', () => agent.ask('tools/list'));
  await read('list_panels');
  await read('panel_schema', { panel: 'posts' });
  await read('list_rows', { panel: 'posts' });
  await read('list_rows, searching', { panel: 'posts', q: 'plan 1111' });
  await read('get_record', post(1));
  await write('save_record', { ...post(1), fields: { title: 'Call 03-555-0142' } });
  await write('save_record, new', { panel: 'posts', fields: { title: 'A new post' } });
  await write('set_field', { ...post(2), field: 'title', value: 'Another title' });
  await write('edit_text', { ...post(3), field: 'content', edits: [{ find: '<p>1. The', replace: '<p>1. A' }] });
  await write('form_action', { ...post(4), action: (await agent.call('get_record', post(4))).actions[0] });
  await write('delete_record', post(5));
  await read('find_text', { text: '03-555-0142' });
  await write('replace_text', { find: '03-555-0142', replace: '03-555-0199' });
  await read('approval_status');
  await read('search_media', { q: `Harbour ${FIRST_MEDIA + 150}` });
  await write('view_media', { storage_ids: [FIRST_MEDIA, FIRST_MEDIA + 1, FIRST_MEDIA + 2] });
  await write('delete_media', { storage_id: FIRST_MEDIA + 9 });
  await write('import_media', { data: (await photo(1)).toString('base64'), filename: 'new.jpg' });
  await read('db_query', { sql: 'SELECT ID, post_title FROM wp_posts ORDER BY ID DESC LIMIT 20' });
  await read('db_schema', { table: 'wp_posts' });
  await write('notify_admin', { message: 'The titles are done.' });
  await read('remember', { key: 'style', value: 'Short titles' });
  await read('recall', { prefix: 's' });
  await read('update_playbook', { playbook: 'Keep titles short.' });
  await read('claim_items', { panel: 'posts', ids: [FIRST_POST] });
  assert.deepEqual([...unused], [], 'Every tool must be timed.');
}

/** Calls a procedure by its path, so that its name in the table is the one that was called. */
function callers({ desk, once, repeated }: Stage) {
  const at = (label: string) =>
    label
      .split(',')[0]!
      .split('.')
      .reduce((router: any, name) => router[name], desk.api);
  const named = (label: string) => label.replace(/^[\w.]+/, 'API `$&`');
  return {
    query: (label: string, input?: unknown) => repeated(named(label), () => at(label).query(input)),
    mutate: (label: string, input?: unknown): Promise<any> => once(named(label), () => at(label).mutate(input)),
  };
}

async function queued({ desk }: Stage, offset: number) {
  const answer = await desk.agent.call('set_field', { ...post(offset), field: 'title', value: 'To review' });
  const write: number = answer.approval_id;
  return { write, writes: [write], change: (await desk.api.approvals.get.query({ write })).changes[0]!.id };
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
  await query('activity.csv', {});
  await query('agents.details', { agent });

  const [first, second, third, stale] = [
    await queued(stage, 10),
    await queued(stage, 11),
    await queued(stage, 12),
    await queued(stage, 13),
  ];
  await query('approvals.get', first);
  await query('review.open', { writeIds: first.writes, limit: 20 });
  await query('review.options', first);
  await mutate('approvals.approve', first);
  await mutate('approvals.reject', { ...second, reason: 'Too vague' });
  await mutate('approvals.correct', { ...third, fields: { title: 'Corrected' } });
  await wordPress.sql("UPDATE wp_posts SET post_title = 'By a colleague' WHERE ID = ?", [post(13).id]);
  await desk.api.approvals.approve.mutate(stale);
  await query('approvals.previewOnPresent', stale);
  await mutate('approvals.applyOnPresent', stale);
  await query('history.list', {});
  await query('review.history', { applied: true, text: '', limit: 100 });
  await query('review.history, searching', { applied: false, text: 'nowhere', limit: 100 });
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
  const file = { ...wordPress.file, name: 'second' };
  for (const action of ['checkFile', 'add']) await mutate(`sites.${action}`, { file });
  for (const action of ['check', 'refreshPanels', 'remove']) await mutate(`sites.${action}`, { site: file.name });
  await mutate('doctor.run');
}

export async function tourCommands(stage: Stage) {
  const { desk, site, once, bench } = stage;
  const run = (name: string, ...args: string[]) =>
    once(`\`paneldesk ${name}\``, () => desk.command(...name.split(' '), ...args));
  const ofSite = ['--site', site.file.name];
  const [first, second] = [String((await queued(stage, 20)).write), String((await queued(stage, 21)).write)];
  await run('site list');
  await run('site check', site.file.name);
  await run('agent add', 'Scripted', ...ofSite);
  await run('agent list');
  await run('agent revoke', 'Scripted');
  await run('connect', 'cursor', ...ofSite);
  await run('disconnect', 'cursor', ...ofSite);
  await run('approvals list');
  await run('approvals approve', first);
  await run('approvals reject', second, '--reason', 'Too vague');
  await run('history list');
  await run('history undo', first);
  await run('doctor');
  await run('import', (await addPhotos(bench.folder, 4, 96)).folder, ...ofSite);
}

export async function tourImports(stage: Stage) {
  const { query } = callers(stage);
  const { desk, bench, once } = stage;
  const { siteId, api } = desk;
  const { folder } = await addPhotos(bench.folder, 10, 96);
  const { id } = await once('Importing 10 photos', () => importFolder(desk, siteId, folder));
  for (const path of 'get files notes report'.split(' ')) await query(`imports.${path}`, { id });
  for (const path of 'list panels fields records'.split(' '))
    await query(`imports.${path}`, { siteId, panel: 'posts', galleryOnly: false });
  await once('Undoing that import', async () => {
    await api.imports.undo.mutate({ id });
    while ((await api.overview.query()).waiting > 0) await sleep(20);
  });
  await query('library.uses', { siteId, id: FIRST_MEDIA });
  await query('library.thumbnail', { siteId, id: FIRST_MEDIA });
}

/** Last, since the library goes on reading the site in the background once it has been opened. */
export async function tourLibrary(stage: Stage) {
  const { query } = callers(stage);
  const { siteId } = stage.desk;
  await query('library.search', { siteId, text: 'harbour' });
  await query('library.coverage', { siteId });
}
