import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { MAX_REQUEST_MEGABYTES } from '../../server/mcp/request-bodies.ts';
import { startDesk, type Desk, type TestAgent } from '../support/desk.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

let site: TestStandIn;
let desk: Desk;
let agent: TestAgent;

beforeAll(async () => {
  [site, desk] = await Promise.all([startTestStandIn(), startDesk()]);
  agent = await desk.addAgent(await desk.addSite(site.tokenFile()));
});

afterAll(async () => {
  await desk.close();
  await site.close();
});

const PING = { jsonrpc: '2.0', id: 7, method: 'ping' };
const toolCall = (name: string, input?: unknown) => ({
  ...PING,
  method: 'tools/call',
  params: { name, arguments: input },
});

type Sending = { method?: string; url?: string; token?: string | null; headers?: Record<string, string> };

async function send(body: unknown, { method = 'POST', url = desk.mcp, token = agent.token, headers }: Sending = {}) {
  const sent = request(url, {
    method,
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }), ...headers },
  }).end(typeof body === 'object' ? JSON.stringify(body) : body);
  const [reply] = (await once(sent, 'response')) as [IncomingMessage];
  const raw = await text(reply);
  return { status: reply.statusCode, headers: reply.headers, raw, json: raw ? JSON.parse(raw) : undefined };
}

describe('the endpoint', () => {
  test.each(['2025-03-26', '2025-06-18', '2025-11-25'])('speaks %s, in JSON', async (protocolVersion) => {
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'test', version: '1' } };
    const { json, headers } = await send({ ...PING, method: 'initialize', params });
    expect(json.result).toMatchObject({
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'paneldesk' },
    });
    expect(headers['content-type']).toContain('application/json');
    expect((await send(PING, { headers: { 'mcp-protocol-version': protocolVersion } })).json).toEqual({
      jsonrpc: '2.0',
      id: 7,
      result: {},
    });
  });

  test('answers each HTTP method as WIZZO documents', async () => {
    const answer = (method: string) => send(undefined, { method, token: null });
    expect(await answer('GET')).toMatchObject({ status: 405, json: { error: { code: -32_000 } } });
    expect(await answer('DELETE')).toMatchObject({ status: 200, raw: '' });
    expect((await answer('OPTIONS')).status).toBe(200);
    expect([(await answer('PUT')).status, (await answer('PATCH')).status]).toEqual([405, 405]);
  });

  test.each([
    ['', -32_700],
    ['{oops', -32_700],
    ['"text"', -32_700],
    ['null', -32_700],
    ['5', -32_700],
    ['[]', -32_600],
    [JSON.stringify([PING]), -32_600],
    ['{}', -32_600],
    ['{"jsonrpc":"2.0","id":1}', -32_600],
    ['{"jsonrpc":"2.0","method":"tools/call","params":{"name":"list_panels"}}', -32_600],
    ['{"jsonrpc":"2.0","id":1,"method":"no/such"}', -32_601],
    ['{"jsonrpc":"2.0","id":1,"method":"tools/call"}', -32_602],
  ])('refuses the body %j with %i', async (body, code) => {
    expect((await send(body)).json.error.code).toBe(code);
  });

  test.each([
    [{ method: 'initialize' }, 'serverInfo'],
    [{ method: 'initialize', params: { capabilities: [], clientInfo: { name: 'php' } } }, 'serverInfo'],
    [{ method: 'tools/list', params: [] }, 'tools'],
    [{ method: 'tools/list', params: null }, 'tools'],
  ])("answers a script's %j", async (message, part) => {
    expect((await send({ ...PING, ...message })).json.result).toHaveProperty(part);
  });

  test('names the right address at a wrong one', async () => {
    const { status, json } = await send(PING, { url: `${desk.origin}/mcp` });
    expect([status, json.error.message]).toEqual([404, expect.stringContaining('/system/mcp')]);
  });

  test('refuses a body over the limit, and says what to do', async () => {
    const { status, json } = await send(toolCall('remember', { value: 'x'.repeat(MAX_REQUEST_MEGABYTES * 2 ** 20) }));
    expect([status, json.error.message]).toEqual([413, expect.stringContaining(`${MAX_REQUEST_MEGABYTES} MB`)]);
  });

  test('takes a notification before asking for a token', async () => {
    expect(await send({ jsonrpc: '2.0', method: 'notifications/initialized' }, { token: null })).toMatchObject({
      status: 202,
      raw: '',
    });
  });

  test('lists its tools while the site is down', async () => {
    const { json } = await send({ ...PING, method: 'tools/list' });
    await site.stop();
    const offline = await send({ ...PING, method: 'tools/list' }).finally(() => site.start());
    expect(offline.json).toEqual(json);
    expect(json.result.tools.map((tool: any) => tool.name)).toContain('save_record');
  });

  test.each<Record<string, string>>([
    { host: 'site.example' },
    { origin: 'https://site.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
  ])('is closed to %j, at both doors', async (headers) => {
    const replies = [
      await send(PING, { headers }),
      await send(undefined, { method: 'OPTIONS', headers }),
      await send(undefined, { method: 'GET', url: `${desk.origin}/api/overview`, token: desk.secret, headers }),
    ];
    expect(replies.map((reply) => [reply.status, reply.headers['access-control-allow-origin']])).toEqual(
      replies.map(() => [403, undefined]),
    );
  });
});

describe('a token', () => {
  test('comes from the header, or else from ?key= or ?token=, and its use is recorded', async () => {
    const { token, id } = await desk.api.agents.add.mutate({ name: 'by address', site: 'news' });
    expect(desk.core.agents.get(id).lastUsedAt).toBeNull();
    for (const name of ['key', 'token'])
      expect((await send(PING, { token: null, url: `${desk.mcp}?${name}=${token}` })).status).toBe(200);
    expect(desk.core.agents.get(id).lastUsedAt).toBeGreaterThan(0);
    expect((await send(PING, { token: 'wrong', url: `${desk.mcp}?key=${token}` })).status).toBe(401);
  });

  test('that is missing, unknown, revoked, expired or the secret of the API gets 401', async () => {
    const revoked = await desk.api.agents.add.mutate({ name: 'revoked', site: 'news' });
    await desk.api.agents.revoke.mutate({ agent: revoked.id });
    const expired = await desk.api.agents.add.mutate({ name: 'expired', site: 'news', expiresAt: Date.now() - 1 });
    for (const token of [null, 'f'.repeat(64), revoked.token, expired.token, desk.secret])
      expect(await send(PING, { token })).toMatchObject({ status: 401, json: { error: { code: -32_000 } } });
  });

  test('does not open the API', async () => {
    expect((await send({ writes: [1] }, { url: `${desk.origin}/api/approvals.approve` })).status).toBe(401);
  });
});

describe('a tool call', () => {
  test("takes null and PHP's empty array for no arguments, and fails as a tool on others that are no object", async () => {
    const { result } = (await send(toolCall('list_panels', {}))).json;
    for (const none of [null, []]) expect((await send(toolCall('list_panels', none))).json.result).toEqual(result);
    for (const wrong of ['{}', ['articles'], 0]) {
      expect((await send(toolCall('list_panels', wrong))).json.result).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining('must be a JSON object') }],
      });
    }
  });

  test('of an unknown or forbidden tool is a protocol error', async () => {
    for (const name of ['list_row', 'db_query']) expect((await send(toolCall(name, {}))).json.error.code).toBe(-32_602);
  });

  test('answers with one block of compact JSON', async () => {
    const { result } = (await send(toolCall('list_panels'))).json;
    const data = JSON.parse(result.content[0].text);
    expect(result).toEqual({ content: [{ type: 'text', text: JSON.stringify(data) }] });
    expect(data.panels.map((panel: any) => panel.name)).toContain('articles');
  });

  test('with bad arguments, or that fails, is a result that says what to do', async () => {
    expect(await agent.fail('list_rows')).toMatchObject({
      code: 'invalid_input',
      error: expect.stringContaining('panel'),
    });
    expect(await agent.fail('list_rows', { panel: 'artikles' })).toEqual({
      error: expect.stringContaining('Did you mean "articles"'),
      code: 'unknown_panel',
      extra: expect.any(Object),
    });
  });

  test('is logged, cut short and without secrets', async () => {
    await agent.call('remember', { key: 'note', value: `${agent.token} ${'ש'.repeat(3000)}` });
    const [logged] = desk.core.activity.list({}, 1).calls;
    expect(logged).toMatchObject({
      agent: agent.name,
      tool: 'remember',
      outcome: 'ok',
      address: '127.0.0.1',
      milliseconds: expect.any(Number),
    });
    expect(logged!.arguments).toHaveLength(2000);
    expect(logged!.arguments).not.toContain(agent.token);
  });
});

describe.skipIf(lacks('curl', findProgram('curl')))("WIZZO's curl examples", () => {
  async function curl(query: string, body: string) {
    const headers = ['-H', `Authorization: Bearer ${agent.token}`, '-H', 'Content-Type: application/json'];
    const { stdout } = await promisify(execFile)('curl', ['-s', desk.mcp + query, ...headers, '-d', body], {
      env: { PATH: process.env.PATH },
    });
    return JSON.parse(stdout).result;
  }

  test('work as typed, in any order', async () => {
    const rows = await curl(
      '',
      '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"list_rows","arguments":{"panel":"articles","pgnm":1}}}',
    );
    expect(JSON.parse(rows.content[0].text).rows).toHaveLength(20);
    const { tools } = await curl('?native=1', '{"jsonrpc":"2.0","id":2,"method":"tools/list"}');
    expect(tools.map((tool: any) => tool.name)).toContain('list_rows');
    const hello = await curl(
      '',
      '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"curl","version":"1"}}}',
    );
    expect(hello.protocolVersion).toBe('2025-06-18');
  });
});
