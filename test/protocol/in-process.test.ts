import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { OWNER_FILE } from '../../server/host/owner.ts';
import { openPaneldesk, type Paneldesk } from '../../server/index.ts';
import { connectAgent } from '../support/agent.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const home = scratchFolder('in-process');
const shouted: string[] = [];
let desk: Paneldesk;
let token: string;

beforeAll(async () => {
  desk = await openPaneldesk({ home: home.path, port: 0, demo: true });
  token = desk.token!;
  const inputSchema = { properties: { text: { type: 'string' } }, required: ['text'] };
  desk.addTool<{ text: string }>({
    name: 'measure',
    description: 'Counts.',
    inputSchema,
    run: ({ text }, site) => ({ length: text.length, site: site.name }),
  });
  desk.addTool<{ text: string }>({
    name: 'shout',
    description: 'Announces.',
    inputSchema,
    write: true,
    run: ({ text }) => ({ count: shouted.push(text) }),
  });
  desk.addTool({ name: 'broken', description: 'Fails.', run: () => Promise.reject(new Error('Out of ink.')) });
});

afterAll(async () => {
  await desk.close();
  home.remove();
});

test('a call answers with its data or its error, and never throws', async () => {
  expect(await desk.call(token, 'list_rows', { panel: 'articles' })).toMatchObject({
    ok: true,
    data: { paging: { page: 1 } },
  });
  expect(await desk.call(token, 'list_rows', { panel: 'article' })).toMatchObject({
    ok: false,
    extra: { did_you_mean: 'articles' },
  });
  expect(await desk.call('wrong', 'list_panels')).toMatchObject({ ok: false, code: 'bad_token' });
  expect(await desk.addSite({ kind: 'wizzo' })).toMatchObject({ ok: false, code: 'invalid_input' });
  expect(await desk.call(token, 'broken')).toEqual({
    ok: false,
    error: 'Out of ink.',
    code: 'tool_failed',
    extra: null,
  });
});

test('values are read as they would be over MCP', async () => {
  const save = (fields: object) =>
    desk.call(token, 'save_record', { panel: 'articles', id: 1, fields, __dry_run: true });
  const [loose, clean]: any[] = [await save({ title: 'a', summary: undefined }), await save({ title: 'a' })];
  expect([loose.ok, loose]).toEqual([true, clean]);
  expect(await save({ title: Number.NaN })).toMatchObject({ ok: false, code: 'invalid_input' });
  expect(await desk.call(undefined as never, 'list_panels')).toMatchObject({ ok: false, code: 'bad_token' });
  expect(desk.listTools(undefined as never)).toMatchObject({ ok: false, code: 'bad_token' });
});

test('a misspelt limit is refused, and not read as no limit', async () => {
  expect(await desk.addAgent({ name: 'a', site: 'demo', allowed_tools: ['list_rows'] } as never)).toMatchObject({
    error: expect.stringContaining('did you mean "allowedTools"'),
  });
  const tool = { name: 'wipe', description: '', writes: true, run: () => ({}) };
  expect(() => desk.addTool(tool)).toThrow('did you mean "write"');
});

test('an added tool is checked against its schema, and offered over MCP too', async () => {
  expect(await desk.call(token, 'measure', { text: 5 })).toMatchObject({ ok: false, code: 'invalid_input' });
  const agent = await connectAgent(desk.mcp, token);
  expect(await agent.call('measure', { text: 'abc' })).toEqual({ length: 3, site: 'demo' });
  expect(() => desk.addTool({ name: 'save_record', description: '', run: () => ({}) })).toThrow('reserved');
});

test('an added write is simulated, queued and kept from read-only agents, and runs once on approval', async () => {
  const reader: any = await desk.addAgent({ name: 'reader', site: 'demo', mode: 'read_only' });
  const listed: any = desk.listTools(reader.data.token);
  expect(
    listed.data.map((tool: any) => tool.name).filter((name: string) => ['shout', 'measure'].includes(name)),
  ).toEqual(['measure']);
  expect(await desk.call(token, 'shout', { text: 'a', __dry_run: true })).toMatchObject({ data: { dry_run: true } });
  const queued: any = await desk.call(token, 'shout', { text: 'b' });
  expect(shouted).toEqual([]);
  expect((await runCli(home.path, ['approvals', 'approve', String(queued.data.approval_id)])).code).toBe(0);
  expect(shouted).toEqual(['b']);
});

test('a second program on the same data folder is refused', async () => {
  await expect(openPaneldesk({ home: home.path })).rejects.toThrow('already running');
});

test('once closed it says so, and starts no server again', async () => {
  const folder = join(home.path, 'closed');
  const closed = await openPaneldesk({ home: folder, port: 0 });
  await closed.close();
  const results = [
    await closed.addSite({}),
    await closed.addAgent({ name: 'a', site: 'b' }),
    await closed.call('', ''),
  ];
  expect(results).toMatchObject(results.map(() => ({ ok: false, code: 'not_running' })));
  expect(existsSync(join(folder, OWNER_FILE))).toBe(false);
});
