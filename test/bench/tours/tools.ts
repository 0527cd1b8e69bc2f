import assert from 'node:assert/strict';
import { photo } from '../../support/photos.ts';
import { article, FIRST_MEDIA, FIRST_POST, setContent } from '../seeds.ts';
import type { Stage } from '../wide.ts';
import { callers, HUNDRED_POSTS, post } from './steps.ts';

export async function tourTools({ site, desk, once, repeated }: Stage) {
  for (const name of ['notices/read', 'notices/show'])
    await desk.api.abilities.setOpen.mutate({ site: site.file.name, name, isOpen: true });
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
  const where = { excerpt: { empty: true } };
  await read('list_rows, 200 that lack an excerpt', { panel: 'posts', where, fields: ['title'], per_page: 200 });
  await read('list_rows, by a text in the content', { panel: 'posts', where: { content: { contains: 'nowhere' } } });
  await read('get_record', post(1));
  await setContent(site, [post(6).id], article(200_000));
  await read('get_record, 200 KB in all its pages', post(6));
  const { result } = JSON.parse(await agent.text('get_record', post(6))).long_result;
  await repeated('`read_more`', () => agent.text('read_more', { result, page: 2 }));
  unused.delete('read_more');
  await write('save_record', { ...post(1), fields: { title: 'Call 03-555-0142' } });
  await write('save_record, new', { panel: 'posts', fields: { title: 'A new post' } });
  await write('set_field', { ...post(2), field: 'title', value: 'Another title' });
  const { id: category } = await site.rest('POST', '/wp/v2/categories', { name: 'Harbour' });
  const adding = { ...HUNDRED_POSTS, field: 'categories', value: { add: [category] } };
  await write('set_field, adding a category to 100 posts', adding);
  await write('edit_text', { ...post(3), field: 'content', edits: [{ find: '<p>1. The', replace: '<p>1. A' }] });
  await write('form_action', { ...post(4), action: (await agent.call('get_record', post(4))).actions[0] });
  await write('delete_record', post(5));
  await read('find_text', { text: '03-555-0142' });
  await write('replace_text', { find: '03-555-0142', replace: '03-555-0199' });
  await write('audit_site, the first time');
  await read('audit_site');
  await read('read_ability', { name: 'notices/read', input: {} });
  await write('run_ability', { name: 'notices/show', input: { text: 'Closed today' } });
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

/** What WordPress does not have, on the demo's stand-in. */
export async function tourDemo(stage: Stage) {
  const { mutate } = callers(stage);
  const { site } = await mutate('demo.start');
  await mutate('demo.token');
  await mutate('sites.markReadOnly', { site, tool: 'seo_changes', readOnly: true });
  const agent = await stage.desk.addAgent({ name: site }, { mode: 'auto' });
  await stage.once('`generate_image`, on the stand-in', () => agent.call('generate_image', { prompt: 'A harbour' }));
  await stage.once("A site's own tool, on the stand-in", () => agent.call('seo_changes'));
}
