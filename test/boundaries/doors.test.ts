import { createServer } from 'node:http';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { apiRouter } from '../../server/api/router.ts';
import { KNOCK_PATH, STOP_PATH } from '../../server/host/owner.ts';
import { lacksChromium, startBrowser } from '../support/browser.ts';
import type { TestAgent } from '../support/desk.ts';
import { photo } from '../support/photos.ts';
import { listenOnLoopback } from '../support/scratch.ts';
import type { ServedDesk } from '../support/served-desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { serveSmallDesk } from './small-desk.ts';

let news: TestStandIn;
let shop: TestStandIn;
let desk: ServedDesk;
let agent: TestAgent;

beforeAll(async () => {
  [news, shop, desk] = await Promise.all([startTestStandIn(), startTestStandIn(), serveSmallDesk()]);
  await desk.api.sites.add.mutate({ file: news.tokenFile() });
  await desk.api.sites.add.mutate({ file: shop.tokenFile(undefined, 'shop') });
  agent = await desk.addAgent('news', { sql: true });
});
afterAll(async () => {
  await desk.close();
  await Promise.all([news.close(), shop.close()]);
});

describe("an agent's token", () => {
  async function statusesOf(method: string, path: string) {
    const { token } = agent;
    const ways: [query: string, headers: Record<string, string>][] = [
      ['', { authorization: `Bearer ${token}` }],
      [`?key=${token}&token=${token}&secret=${token}`, {}],
      ['', { cookie: `secret=${token}`, knock: token, 'paneldesk-channel': 'cli' }],
    ];
    const statuses = ways.map(async ([query, headers]) => {
      const reply = await fetch(desk.origin + path + query, {
        method,
        headers: { 'content-type': 'application/json', ...headers },
        body: method === 'GET' ? undefined : '{}',
        redirect: 'manual',
      });
      await reply.arrayBuffer();
      return reply.status;
    });
    return [...new Set(await Promise.all(statuses))];
  }

  test('opens no procedure of the API', async () => {
    const procedures = Object.keys(apiRouter._def.procedures);
    expect(procedures).toEqual(expect.arrayContaining(['approvals.approve', 'agents.update', 'overview']));
    for (const name of procedures) {
      for (const method of ['GET', 'POST'])
        expect([name, await statusesOf(method, `/api/${name}`)]).toEqual([name, [401]]);
    }
  });

  test.each([
    ['PUT', '/api/dropped/12345678', 401],
    ['GET', '/API/overview', 401],
    ['GET', '/api//overview,sites.list', 401],
    ['POST', '/system/mcp/api/overview', 404],
    ['POST', STOP_PATH, 404],
    ['GET', KNOCK_PATH, 404],
    ['GET', '/..%2f..%2fpackage.json', 404],
  ])('gets nowhere with %s %s', async (method, path, status) => {
    expect(await statusesOf(method, path)).toEqual([status]);
  });

  test("does not pass for a WordPress login's one-time id", async () => {
    const reply = await fetch(`${desk.origin}/authorised/${agent.token}?user_login=a&password=b`);
    expect(new URL(reply.url).pathname).toBe('/authorised/expired');
  });
});

describe.each(['news', 'shop'])('what an agent of the site %s has done', (siteName) => {
  const MARK = `private to ${siteName}`;
  let queued: any;
  let upload: any;
  let simulated: any;
  const insert = { panel: 'articles', fields: { title: MARK, category_id: 1 } };

  beforeAll(async () => {
    const other = await desk.addAgent(siteName);
    await other.call('remember', { key: 'note', value: MARK });
    await other.call('update_playbook', { playbook: MARK });
    await other.call('save_record', { panel: 'articles', id: 1, fields: { title: MARK } });
    queued = await other.call('save_record', { ...insert, __tool_call_id: siteName });
    simulated = await other.call('save_record', { ...insert, __dry_run: true });
    upload = await other.call('import_media', { data: (await photo(1)).toString('base64'), filename: `${MARK}.jpg` });
  });

  test('is in nothing that another agent reads', async () => {
    const answers = await Promise.all([
      agent.attempt('recall', { key: 'note' }),
      agent.attempt('recall', { prefix: '' }),
      agent.attempt('list_panels'),
      agent.attempt('list_rows', { panel: 'articles', order_by: 'id', order_dir: 'asc' }),
      agent.attempt('find_text', { text: 'private to' }),
      agent.attempt('search_media', { q: 'private' }),
      agent.attempt('view_media', { storage_ids: [upload.storage_id] }),
      agent.attempt('approval_status'),
      agent.attempt('approval_status', { ids: [queued.approval_id] }),
      ...[1, queued.id, simulated.id].map((id) => agent.attempt('get_record', { panel: 'articles', id })),
    ]);
    expect(answers.map(({ text }) => text).filter((text) => /private to|pending/.test(text))).toEqual([]);
  });

  test('cannot be built on, or taken for a repeat', async () => {
    const building = [
      { id: queued.id, fields: { title: 'Mine' } },
      { id: 2, fields: { image: upload.storage_id } },
    ];
    for (const input of building)
      expect((await agent.fail('save_record', { panel: 'articles', ...input })).code).toBe('unknown_id');
    const own = await agent.call('save_record', { ...insert, __tool_call_id: siteName });
    expect(own.approval_id).toBeGreaterThan(queued.approval_id);
    await desk.api.agents.revoke.mutate({ agent: agent.id });
    agent = await desk.addAgent('news', { sql: true });
  });
});

test("another site's content is out of reach, also once Paneldesk has read it", async () => {
  await shop.sql("UPDATE CRM_articles SET title = 'Only in the shop' WHERE id = 3");
  const record = { panel: 'articles', id: 3 };
  expect((await (await desk.addAgent('shop')).call('get_record', record)).fields.title).toBe('Only in the shop');
  await desk.api.mirror.sync.mutate({ site: 'news' });
  await news.stop();
  const offline = await agent.call('get_record', record).finally(() => news.start());
  expect(offline.fields.title).toBe((await news.row('articles', 3))!.title);
  expect((await agent.fail('get_record', { ...record, site: 'shop' })).code).toBe('invalid_input');
});

describe.skipIf(lacksChromium)('a web page on another origin of this computer', () => {
  test('reaches neither door, even with a token and the secret', async ({ onTestFinished }) => {
    const stranger = createServer((_request, response) =>
      response.setHeader('content-type', 'text/html').end('<main>a</main>'),
    );
    const port = await listenOnLoopback(stranger);
    const browser = await startBrowser();
    onTestFinished(() => browser.close().then(() => void stranger.close()));
    const page = await browser.open(`http://127.0.0.1:${port}/`);
    const { token, id } = await desk.api.agents.add.mutate({ name: 'stolen', site: 'news' });
    const { origin, secret } = desk;

    const outcomes = await page.evaluate(
      async ({ origin, secret, token }) => {
        const ping = '{"jsonrpc":"2.0","id":1,"method":"ping"}';
        const bearing = (key: string) => ({ authorization: `Bearer ${key}`, 'content-type': 'application/json' });
        const send = (path: string, init: RequestInit) =>
          fetch(origin + path, { method: 'POST', ...init }).then(
            ({ type }) => type,
            () => 'blocked',
          );
        const frame = Object.assign(document.createElement('iframe'), { name: 'target' });
        const form = Object.assign(document.createElement('form'), {
          method: 'POST',
          enctype: 'text/plain',
          target: frame.name,
          action: `${origin}/system/mcp?key=${token}`,
        });
        form.append(
          Object.assign(document.createElement('input'), { name: `${ping.slice(0, -1)},"a":"`, value: '"}' }),
        );
        document.body.append(frame, form);
        await new Promise((resolve) => (frame.addEventListener('load', resolve), form.submit()));
        return [
          await send('/system/mcp', { headers: bearing(token), body: ping }),
          await send(`/system/mcp?key=${token}`, { body: ping }),
          await send(`/system/mcp?key=${token}`, { body: ping, mode: 'no-cors', referrerPolicy: 'no-referrer' }),
          await send('/api/settings.set', { headers: bearing(secret), body: '{"theme":"dark"}' }),
          await send('/api/sites.list', { method: 'GET', headers: bearing(secret) }),
        ];
      },
      { origin, secret, token },
    );

    expect(outcomes).toEqual(['blocked', 'blocked', 'opaque', 'blocked', 'blocked']);
    expect((await desk.api.agents.list.query()).find((each) => each.id === id)!.lastUsedAt).toBeNull();
    expect((await desk.api.settings.get.query()).theme).toBe('system');
  });
});
