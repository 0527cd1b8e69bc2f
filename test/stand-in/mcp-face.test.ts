import { afterAll, beforeAll, expect, test } from 'vitest';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { callTool, post } from './client.ts';

let site: TestStandIn;
beforeAll(async () => void (site = await startTestStandIn()));
afterAll(() => site.close());

const call = (name: string, input?: object, token = site.tokens.full) => callTool(site, token, name, input);
const status = async (token: string, query = '') =>
  (await post(`${site.url}/system/mcp${query}`, token, { id: 1, method: 'ping' })).status;

test('takes one POSTed message, and a notification needs no token', async () => {
  const url = `${site.url}/system/mcp`;
  expect((await fetch(url)).status).toBe(405);
  expect((await (await post(url, '', [])).json()).error.code).toBe(-32600);
  expect((await (await post(url, '', 5)).json()).error.code).toBe(-32700);
  expect((await post(url, '', { method: 'notifications/initialized' })).status).toBe(202);
});

test('checks expiry, allowed tools, the product and the key in the address', async () => {
  expect(await status(await site.addToken({ expiresInSeconds: -5 }))).toBe(401);
  expect((await call('db_query', { sql: 'SELECT 1' }, site.tokens.withoutSql)).code).toBe(-32602);
  const narrow = await site.addToken({ allowedTools: ['cms:list_panels', 'poosh:*'] });
  expect((await call('list_panels', {}, narrow)).panels).toHaveLength(6);
  expect((await call('poosh_send', { message: 'x' }, narrow)).code).toBe(-32602);

  Object.assign(site.settings, { mcpProduct: false });
  expect(await status(site.tokens.full)).toBe(403);
  expect(await status(await site.addToken({ agent: { approvalMode: 'auto' } }))).toBe(200);
  Object.assign(site.settings, { mcpProduct: true, dropsAuthorization: true });
  expect(await status(site.tokens.full)).toBe(401);
  expect(await status('', `?key=${site.tokens.full}`)).toBe(200);
  site.settings.dropsAuthorization = false;
});

test('lists labels and stripped text, and warns of an ignored filter', async () => {
  const { rows, warning } = await call('list_rows', { panel: 'articles', filters: { id: 1, nope: 1 } });
  expect(rows).toMatchObject([{ is_active: 'Published', summary: expect.stringMatching(/^The promenade/) }]);
  expect(warning).toContain('nope');
  expect((await call('list_rows', { panel: 'settings' })).error).toContain('302');
  expect((await call('panel_schema', { panel: 'dashboard' })).table_error).toContain('panel_table');
});

test('a partial update keeps scalars and the careful widget, and clears tags', async () => {
  const before = await site.row('articles', 1);
  await call('save_record', { panel: 'articles', id: 1, fields: '{"title": "New"}' });
  const changed = { title: 'New', tags: '[]', date_updated: expect.any(String) };
  expect(await site.row('articles', 1)).toEqual({ ...before, ...changed });
});

test('refuses shrinking, invalid fields and a button of another state', async () => {
  expect((await call('save_record', { panel: 'articles', id: 1, fields: { body: 'x' } })).error).toContain('shrink');
  const { extra } = await call('save_record', { panel: 'articles', fields: { category_id: 1, titel: 'x' } });
  expect(extra).toMatchObject({ required_but_empty: ['title'], unknown_fields: ['titel'] });
  const publish = () => call('form_action', { panel: 'articles', id: 41, action: 'PUBLISH' });
  expect((await fetch(`${site.url}/articles/41`)).status).toBe(404);
  await publish();
  expect(await (await fetch(`${site.url}/articles/41`)).text()).toContain('not WIZZO');
  expect((await site.row('articles', 41))?.views).toBe('1');
  expect((await publish()).extra.available_actions).toEqual(['Unpublish']);
});

test('only the first schema of a create-then-edit panel makes a ghost row, even in a dry run', async () => {
  await call('panel_schema', { panel: 'events', __dry_run: true });
  await call('panel_schema', { panel: 'events' });
  expect(await site.sql('SELECT id FROM CRM_events')).toHaveLength(3);
  expect(await site.sql('SELECT id FROM CRM_events_content')).toHaveLength(4);
  const saved = await call('save_record', { panel: 'events', fields: { title: 'Fair' } });
  expect(saved).toEqual({ id: 5, mode: 'create_then_edit' });
});

test('db_query cuts cells, rows and the whole reply, and corrects the prefix', async () => {
  const query = (sql: string) => call('db_query', { sql });
  const { rows, note } = await query('SELECT body FROM articles WHERE id = 1');
  expect([rows[0].body.length, note]).toEqual([401, 'auto-corrected']);
  expect((await query('SELECT a.id FROM CRM_articles a, CRM_articles b')).rows).toHaveLength(500);
  const wide = await query('SELECT * FROM CRM_articles');
  expect(wide.truncated).toBe(true);
  expect(Buffer.byteLength(JSON.stringify(wide.rows))).toBeLessThanOrEqual(20 * 1024);
  expect((await query("SELECT ';'")).error).toContain('semicolon');
});

test("simulates a dry run, repeats an agent's call from the ledger, and queues its writes", async () => {
  const insert = { panel: 'categories', fields: { title: 'Weather' } };
  expect((await call('save_record', { ...insert, __dry_run: true })).id).toBeLessThan(0);
  const agent = await site.addToken({ agent: { approvalMode: 'approve_writes' } });
  const queued = await call('save_record', { ...insert, __tool_call_id: 'a' }, agent);
  expect(await call('save_record', { ...insert, __tool_call_id: 'a' }, agent)).toEqual(queued);
  expect(await site.row('categories', 5)).toBeUndefined();
  await site.decide(queued.approval_id, true);
  expect((await site.row('categories', 5))?.title).toBe('Weather');
});

test("keeps an agent's memory, leases and message cap", async () => {
  const [one, other] = await Promise.all([1, 2].map(() => site.addToken({ agent: { approvalMode: 'auto' } })));
  await call('recall', { key: 'tone', value: 'dry', __dry_run: true }, one);
  expect((await call('recall', { prefix: 'to' }, one)).memories).toEqual([{ key: 'tone', value: 'dry' }]);
  await call('claim_items', { panel: 'articles', ids: [1] }, one);
  const claim = await call('claim_items', { panel: 'articles', ids: [1, 2] }, other);
  expect(claim).toMatchObject({ claimed: [2], blocked: [1] });
  for (const message of 'abcd') await call('notify_admin', { message }, one);
  expect(await site.sql('SELECT id FROM CRM_admin_chat')).toHaveLength(3);
});

test('stores, attaches, serves and deletes a file', async () => {
  const attach = { panel: 'articles', id: 2, field: 'image' };
  const { storage_id, url } = await call('import_media', { data: btoa('hello'), filename: 'שלום.txt', attach });
  expect((await site.row('articles', 2))?.image).toBe(String(storage_id));
  const copy = await call('import_media', { url });
  expect(await (await fetch(copy.url)).text()).toBe('hello');
  await call('delete_media', { storage_id });
  expect((await call('search_media', { q: 'שלום' })).results).toMatchObject([{ url: copy.url }]);
  expect((await call('search_media', { q: 'hidden' })).results).toEqual([]);
});

test('keeps its data, tokens and log over a restart', async () => {
  await call('set_field', { panel: 'articles', field: 'title', records: [{ id: 3, value: 'Kept' }] });
  await site.stop();
  await site.start();
  site.settings.resultText = 'envelope';
  expect((await call('list_rows', { panel: 'articles', q: 'Kept' })).data.rows).toMatchObject([{ id: '3' }]);
  expect(await site.sql("SELECT admin_name FROM CRM_safe_sql_log WHERE sql_query = 'MCP set_field'")).toEqual([
    { admin_name: 'mcp:dana' },
  ]);
});
