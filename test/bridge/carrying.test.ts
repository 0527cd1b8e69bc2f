import express from 'express';
import * as fc from 'fast-check';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer as createHttpServer } from 'node:http';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { lineSplitter } from '../../server/clients/bridge-messages.ts';
import { Gate } from '../../server/host/gate.ts';
import { openHost } from '../../server/host/host.ts';
import { OWNER_FILE } from '../../server/host/owner.ts';
import { listenOnLoopback, scratchFolder } from '../support/scratch.ts';
import { rawBridge } from './raw-bridge.ts';

const TOKEN = 'a-token-that-must-not-stray';
let home: string;

beforeEach(() => {
  const folder = scratchFolder('bridge');
  home = folder.path;
  return folder.remove;
});

/** The real gate before a scripted endpoint, so that a test decides when and how each call ends. */
async function scriptedOwner(answer: express.RequestHandler = echo) {
  const keys = { secret: randomUUID(), knock: randomUUID(), answer: randomUUID() };
  const gate = new Gate(keys, () => {});
  const seen: express.Request[] = [];
  const note: express.RequestHandler = (request, _response, next) => next(void seen.push(request));
  const server = createHttpServer(express().use(gate.handler, express.json({ limit: '50mb' }), note, answer));
  const port = await listenOnLoopback(server);
  writeFileSync(join(home, OWNER_FILE), JSON.stringify({ role: 'foreground', pid: process.pid, port, ...keys }));
  const kill = () => server.close().closeAllConnections();
  onTestFinished(kill);
  return { port, gate, seen, kill, secret: keys.secret };
}

function echo({ body }: express.Request, response: express.Response) {
  if (body.id === undefined) response.status(202).end();
  else response.json({ jsonrpc: '2.0', id: body.id, result: body.params ?? {} });
}

function bridge(token = TOKEN) {
  const started = rawBridge(home, token);
  onTestFinished(() => void started.child.kill());
  return started;
}

describe('the bridge', () => {
  test('carries long Hebrew text with line separators unchanged', async () => {
    await scriptedOwner();
    const text = 'שלום \u2028 עולם \u2029 😀 \\ "\r\n'.repeat(100_000);
    expect((await bridge().ask('tools/call', { text })).result.text === text).toBe(true);
  });

  test('leaves bytes that are not UTF-8 for the server to refuse, and tells of a refusal that has no id', async () => {
    const desk = await openHost({ role: 'foreground', home, port: 0 });
    onTestFinished(() => desk.close());
    const client = bridge();
    client.send({ method: 'tools/list' });
    client.child.stdin.write(Buffer.from('{"jsonrpc":"2.0","id":1,"method":"ping","params":{"a":"\xE0"}}\n', 'latin1'));
    await client.end();
    expect(client.replies()).toMatchObject([{ id: 1, error: { code: -32_700 } }]);
    expect(client.output.stderr).toContain('The token is unknown');
  });

  test('lets a quick call overtake a slow one, and answers both after its input ends', async () => {
    const release = Promise.withResolvers<void>();
    await scriptedOwner(async (request, response) => {
      if (request.body.id === 'slow') await release.promise;
      echo(request, response);
    });
    const client = bridge();
    client.send({ id: 'slow', method: 'tools/call' });
    client.send({ id: 0, method: 'ping' });
    await client.replyTo(0);
    const ended = client.end();
    release.resolve();
    expect(await ended).toBe(0);
    expect(client.replies().map((reply) => reply.id)).toEqual([0, 'slow']);
  });

  test('says nothing more about a cancelled call, and closes a cancelled subscription', async () => {
    const closed = Promise.withResolvers<void>();
    await scriptedOwner((request, response) => {
      if (request.body.id === 'listening') response.on('close', closed.resolve).type('text/event-stream').write('\n');
      else if (request.body.id === 'slow') void closed.promise.then(() => echo(request, response));
      else echo(request, response);
    });
    const client = bridge();
    for (const id of ['listening', 'slow']) client.send({ id, method: 'tools/call' });
    await client.ask('ping');
    for (const requestId of ['slow', 'listening'])
      client.send({ method: 'notifications/cancelled', params: { requestId } });
    await closed.promise;
    await client.end();
    expect(client.replies().map(({ id }) => id)).toEqual(['ask-1']);
  });

  test('answers bad lines itself, says nothing to a notification, and carries on', async () => {
    const { seen } = await scriptedOwner();
    const client = bridge();
    client.child.stdin.write('\uFEFF{"jsonrpc":"2.0","method":"notifications/initialized"}\r\n\n{oops\n[]\nnull\n');
    await client.ask('ping');
    await client.end();
    expect(client.replies().map((reply) => reply.error?.code)).toEqual([-32_700, -32_600, -32_600, undefined]);
    expect(seen.map(({ body }) => String(body.method)).sort()).toEqual(['notifications/initialized', 'ping']);
  });

  test('repeats the protocol version, method and name in headers', async () => {
    const { seen } = await scriptedOwner();
    const client = bridge();
    await client.ask('initialize', { protocolVersion: '2025-06-18' });
    await client.ask('ping');
    await client.ask('tools/call', {
      name: 'כלי\r\nx: y',
      _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' },
    });
    expect(
      seen.map(({ headers }) => [headers['mcp-protocol-version'], headers['mcp-method'], headers['mcp-name']]),
    ).toEqual([
      [undefined, undefined, undefined],
      ['2025-06-18', undefined, undefined],
      ['2026-07-28', 'tools/call', `=?base64?${Buffer.from('כלי\r\nx: y').toString('base64')}?=`],
    ]);
  });

  test('never sends again a call whose reply was lost', async () => {
    const { seen } = await scriptedOwner((request, response) =>
      request.body.method === 'tools/call' ? void request.socket.destroy() : echo(request, response),
    );
    const client = bridge();
    await client.ask('ping');
    expect((await client.ask('tools/call')).error).toMatchObject({ data: { code: 'connection_lost' } });
    await client.ask('ping');
    expect(seen.map(({ body }) => body.method)).toEqual(['ping', 'tools/call', 'ping']);
  });

  test('takes a call that a closing server turned away to the next one', async () => {
    const first = await scriptedOwner();
    const client = bridge();
    await client.ask('ping');
    const second = await scriptedOwner();
    const drained = first.gate.drain();
    expect((await client.ask('tools/call', { a: 1 })).result).toEqual({ a: 1 });
    await drained;
    expect([first.seen.length, second.seen.length]).toEqual([1, 1]);
  });

  test('tells nothing secret to another program that got the port of a dead server', async () => {
    const dead = await scriptedOwner();
    const client = bridge();
    await client.ask('ping');
    dead.kill();
    let heard = '';
    const other = createServer((socket) =>
      socket
        .on('error', () => {})
        .on('data', (data) => {
          heard += data.toString();
          socket.write(`HTTP/1.1 204 No Content\r\n${data.toString().split('\r\n').slice(1).join('\r\n')}`);
        }),
    );
    onTestFinished(() => void other.close());
    await listenOnLoopback(other, dead.port);
    const fresh = bridge();
    expect((await fresh.ask('tools/list')).error.message).toContain('Open the Paneldesk app');
    expect((await client.ask('tools/list')).error.message).toContain('Open the Paneldesk app');
    expect(heard).toContain('GET ');
    for (const secret of [TOKEN, dead.secret]) expect(heard).not.toContain(secret);
  });

  test('without a token says so on stderr only', async () => {
    const client = bridge('');
    expect(await client.end()).toBe(1);
    expect(client.output).toEqual({ stdout: '', stderr: expect.stringContaining('PANELDESK_TOKEN') });
  });
});

test('lines come out the same however the text was cut, with those over the limit marked', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', 'ש', '\r', '\u2028', ' '), maxLength: 12, size: 'max' });
  await fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 30 }), (lines, size) => {
      const got: (string | null)[] = [];
      const feed = lineSplitter((next) => got.push(next), 8);
      const text = lines.map((each) => `${each}\n`).join('');
      for (let at = 0; at < text.length; at += size) feed(text.slice(at, at + size));
      expect(got).toEqual(lines.map((each) => (each.length > 8 ? null : each)));
    }),
    { seed: 1 },
  );
});
