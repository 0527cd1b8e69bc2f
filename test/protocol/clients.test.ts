import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { globSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { toolScript } from '../../scripts/run.ts';
import { cliFile } from '../../server/common/layout.ts';
import { openHost, type Host } from '../../server/host/host.ts';
import { callsOf } from '../support/agent.ts';
import { listenOnLoopback, scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder('clients');
let host: Host;

beforeAll(async () => {
  host = await openHost({ role: 'foreground', home: join(folder.path, 'home'), demo: true, port: 0 });
});

afterAll(async () => {
  await host.close();
  folder.remove();
});

const transports: Record<string, () => Transport> = {
  HTTP: () =>
    new StreamableHTTPClientTransport(new URL(host.mcp), {
      requestInit: { headers: { Authorization: `Bearer ${host.token}` } },
    }),
  'the bridge': () =>
    new StdioClientTransport({
      command: process.execPath,
      args: [cliFile, 'bridge'],
      env: { PANELDESK_HOME: host.home, PANELDESK_TOKEN: host.token! },
    }),
  "WIZZO's mcp-remote configuration": () =>
    new StdioClientTransport({
      command: process.execPath,
      args: [toolScript('mcp-remote'), host.mcp, '--header', 'Authorization: Bearer ${WIZZO_MCP_TOKEN}'],
      env: { WIZZO_MCP_TOKEN: host.token!, HOME: folder.path },
      stderr: 'ignore',
    }),
};

test.each([
  ['HTTP', '2025-11-25', 3],
  ['HTTP', '2026-07-28', 5],
  ['the bridge', '2025-11-25', 7],
  ['the bridge', '2026-07-28', 9],
  ["WIZZO's mcp-remote configuration", '2025-11-25', 11],
])(
  'over %s, speaking %s, the official client edits an article that a person then approves',
  async (way, revision, id) => {
    const options = revision === '2026-07-28' ? { versionNegotiation: { mode: { pin: revision } } } : {};
    const client = new Client({ name: 'test', version: '1' }, options);
    await client.connect(transports[way]!());
    onTestFinished(() => client.close());
    const agent = callsOf(client);
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await client.listTools()).tools.map((tool) => tool.name)).toContain('edit_text');
    await expect(client.callTool({ name: 'no_such_tool' })).rejects.toMatchObject({ code: -32_602 });

    const title = `צה"ל \\ 😀 ${id}`;
    const write = { panel: 'articles', id, fields: { title } };
    expect(await agent.call('save_record', { ...write, __dry_run: true })).toMatchObject({ dry_run: true });
    const queued = await agent.call('save_record', write);
    expect(queued.queued_for_approval).toBe(true);
    const uri = `paneldesk://writes/${queued.approval_id}`;
    const followed = async () => JSON.parse(((await client.readResource({ uri })).contents[0] as any).text);
    expect(await followed()).toMatchObject({ status: 'pending', reviewUrl: queued.review_url });
    expect(new URL(queued.review_url).origin).toBe(new URL(host.mcp).origin);
    await host.api.approvals.approve.mutate({ writes: [queued.approval_id] });
    expect((await followed()).status).toBe('applied');
    expect((await client.getPrompt({ name: 'write_alt_texts_he' })).messages).toHaveLength(1);
    expect((await agent.call('get_record', { panel: 'articles', id })).fields.title).toBe(title);
  },
);

describe('the official conformance suite', () => {
  // It has no option for a header.
  const addingToken = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${host.token}` };
    const onward = request(host.mcp, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
    outgoing.on('close', () => onward.destroy());
  });

  let port: number;
  beforeAll(async () => {
    port = await listenOnLoopback(addingToken);
    return () => addingToken.close().closeAllConnections();
  });

  test.each([
    ['2025', 'server-initialize'],
    ['2025', 'ping'],
    ['2025', 'tools-list'],
    ['2025', 'dns-rebinding-protection'],
    ['2026', 'tools-list'],
    ['2026', 'dns-rebinding-protection'],
    ['2026', 'http-header-validation'],
    ['2026', 'server-stateless'],
  ])('of %s passes %s', async (year, scenario) => {
    const results = join(folder.path, `${year}-${scenario}`);
    const url = `http://127.0.0.1:${port}/system/mcp`;
    const args = [
      'server',
      '--url',
      url,
      '--scenario',
      scenario,
      '-o',
      results,
      ...(year === '2026' ? ['--spec-version', '2026-07-28'] : []),
    ];
    await once(execFile(process.execPath, [toolScript(`conformance-${year}`, 'conformance'), ...args]), 'close');
    const checks = globSync(`${results}/**/checks.json`).flatMap((file) => JSON.parse(readFileSync(file, 'utf8')));
    expect(checks.filter(({ status }) => status === 'SUCCESS').length).toBeGreaterThan(0);
    const failures = checks.filter(({ status }) => status === 'FAILURE').map(({ errorMessage }) => errorMessage);
    // Four checks call tools of the suite's own, for elicitation and logging, which Paneldesk does not do.
    const untestable = expect.stringMatching(/^Not testable: server does not list the diagnostic tool 'test_/);
    expect(failures).toEqual(Array(scenario === 'server-stateless' ? 4 : 0).fill(untestable));
  });
});
