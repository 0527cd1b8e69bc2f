// The stdio bridge: a program of its own, which carries each line to the server's MCP endpoint and each reply back.
// An AI client waits for it at every start, so it loads next to nothing and also runs on a client's own older Node.
import type { IncomingMessage } from 'node:http';
import { Problem, toProblem } from '../common/problem.ts';
import { dataFolder } from '../host/home.ts';
import { connectionLost, OwnerLink, readBody } from '../host/link.ts';
import { startInBackground } from './bridge-launch.ts';
import { lineSplitter, protocolHeaders, type Message } from './bridge-messages.ts';

const NEWLINE = Buffer.from('\n');
const PARSE_ERROR = -32_700;
const INVALID_REQUEST = -32_600;
const SERVER_ERROR = -32_000;

const { PANELDESK_TOKEN: givenToken = '', PANELDESK_TOKEN_FILE: tokenFile } = process.env;
if (!tokenFile && !/^[!-~]+$/.test(givenToken.trim())) {
  console.error(
    'PANELDESK_TOKEN must hold an agent\'s token. Connect this client in the Paneldesk app, or get one from "paneldesk agent add".',
  );
  process.exit(1);
}

const home = dataFolder();
const link = new OwnerLink(home, () => startInBackground(home));
/** By request id. A cancelled request leaves `awaited`, and nothing more is said about it. */
const awaited = new Map<unknown, AbortController>();
const streams = new Map<unknown, IncomingMessage>();
const commonHeaders = {
  'content-type': 'application/json',
  accept: 'application/json, text/event-stream',
};
let negotiatedVersion: string | undefined;

/** The extension's is read for each message, since switching the app off and on changes it. */
function token(): string {
  const { existsSync, readFileSync } = process.getBuiltinModule('node:fs');
  return (tokenFile && existsSync(tokenFile) ? readFileSync(tokenFile, 'utf8') : givenToken).trim();
}

function fail(id: Message['id'], error: object): void {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, error })}\n`);
}

/** A subscription, which stays open until the client cancels it or leaves. */
function relayEvents(id: Message['id'], reply: IncomingMessage): Promise<void> {
  streams.set(id, reply);
  const relay = lineSplitter((line) => line?.startsWith('data: {') && process.stdout.write(`${line.slice(6)}\n`));
  return new Promise<void>((resolve, reject) => {
    reply.setEncoding('utf8').on('data', relay);
    reply.on('error', () => reject(connectionLost())).on('close', resolve);
  }).finally(() => streams.delete(id));
}

async function carry(line: Buffer, message: Message, awaitsReply: boolean): Promise<void> {
  const headers = {
    ...commonHeaders,
    authorization: `Bearer ${token()}`,
    ...protocolHeaders(message, negotiatedVersion),
  };
  const reply = await link.send({
    method: 'POST',
    path: '/system/mcp',
    headers: () => headers,
    body: line,
    signal: awaitsReply ? awaited.get(message.id)?.signal : undefined,
  });
  const type = reply.headers['content-type'] ?? '';
  const isAwaited = (): boolean => awaitsReply && awaited.has(message.id);
  if (type.startsWith('text/event-stream')) return isAwaited() ? relayEvents(message.id, reply) : void reply.destroy();
  const body = await readBody(reply);
  if (awaitsReply ? !isAwaited() : reply.statusCode === 202) return;
  if (!type.startsWith('application/json'))
    throw new Problem('internal', `Paneldesk answered with HTTP status ${reply.statusCode} and no message.`);
  if (reply.statusCode !== 200) {
    const { error } = JSON.parse(body.toString()) as { error: { message: string } };
    // A refusal made before the body was read has no id, and the client would wait for ever.
    return awaitsReply ? fail(message.id, error) : console.error(error.message);
  }
  if (message.method === 'initialize')
    negotiatedVersion = (JSON.parse(body.toString()) as { result?: { protocolVersion?: string } }).result
      ?.protocolVersion;
  process.stdout.write(Buffer.concat([body, NEWLINE]));
}

function receive(line: string | null): void {
  if (line === null) return fail(null, { code: INVALID_REQUEST, message: 'The message is too large to send.' });
  const bytes = Buffer.from(line, 'latin1');
  const text = bytes.toString().trim();
  if (!text) return;
  let message: Message;
  try {
    message = JSON.parse(text) as Message;
  } catch {
    return fail(null, { code: PARSE_ERROR, message: 'Each line must hold one JSON-RPC message.' });
  }
  if (typeof message !== 'object' || message === null || Array.isArray(message))
    return fail(null, { code: INVALID_REQUEST, message: 'Send one JSON-RPC object a line, with no batches.' });
  const awaitsReply = message.id !== undefined && !('result' in message || 'error' in message);
  if (awaitsReply) awaited.set(message.id, new AbortController());
  if (message.method === 'notifications/cancelled') {
    // Closing the request says it better: the server would not know whose id this is, where clients share a token.
    awaited.get(message.params?.requestId)?.abort();
    awaited.delete(message.params?.requestId);
    return;
  }
  carry(bytes, message, awaitsReply)
    .catch((error: unknown) => {
      const { message: reason, code } = toProblem(error);
      if (!awaitsReply) console.error(reason);
      else if (awaited.has(message.id)) fail(message.id, { code: SERVER_ERROR, message: reason, data: { code } });
    })
    .finally(() => awaitsReply && awaited.delete(message.id));
}

const split = lineSplitter(receive);
process.stdout.on('error', () => process.exit(0));
// One character a byte, so that the server gets the very bytes, and refuses any that are not UTF-8 instead of saving gibberish.
process.stdin.setEncoding('latin1').on('data', split);
// Calls under way still get their replies; then nothing is left to keep the process alive.
process.stdin.on('end', () => {
  split('\n');
  for (const stream of streams.values()) stream.destroy();
});
