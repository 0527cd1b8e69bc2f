import type { Agent, IncomingMessage, OutgoingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { Problem } from '../common/problem.ts';
import { CLOSING_HEADER, KNOCK_PATH, LINK_IDLE_MS, readOwner, type Owner } from './owner.ts';

const http = process.getBuiltinModule('node:http');
const net = process.getBuiltinModule('node:net');
const { setTimeout: sleep } = process.getBuiltinModule('node:timers/promises');

const KNOCK_LIMIT_MS = 3000;
const MAX_KNOCK_REPLY = 4096;
const REACH_LIMIT_MS = 45_000;
const RETRY_MS = 40;

export interface LinkRequest {
  method: string;
  path: string;
  headers(owner: Owner): OutgoingHttpHeaders;
  body?: string | Buffer;
  /** Closes the request, which the owner takes as its cancellation. */
  signal?: AbortSignal;
}

/** The request certainly did not run, so it may be sent again. */
class NotRun extends Error {}

export function connectionLost(): Problem {
  return new Problem(
    'connection_lost',
    'Paneldesk stopped before it answered, so this may or may not have been done. It was not sent again. Look at the approvals (approval_status) before repeating a change.',
  );
}

/** A connection on which the owner has proved itself. Nothing secret travels on any other. */
function provenSocket({ port, knock, answer }: Owner): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const socket = net.connect({ port, host: '127.0.0.1', noDelay: true });
    const refuse = (): void => {
      clearTimeout(limit);
      socket.destroy();
      reject(new NotRun());
    };
    const limit = setTimeout(refuse, KNOCK_LIMIT_MS);
    let reply = '';
    const listen = (chunk: Buffer): void => {
      reply += chunk.toString('latin1');
      if (!reply.includes('\r\n\r\n') && reply.length < MAX_KNOCK_REPLY) return;
      if (!reply.includes(answer)) return refuse();
      clearTimeout(limit);
      resolve(socket.off('data', listen).off('error', refuse).off('close', refuse));
    };
    socket.on('data', listen).on('error', refuse).on('close', refuse);
    socket.write(`GET ${KNOCK_PATH} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nKnock: ${knock}\r\n\r\n`);
  });
}

/** A connection to an owner that has just died may not have been seen to close yet, and would leave a call in doubt. */
function dropIdleIfDead({ pid }: Owner, agent: Agent): void {
  try {
    process.kill(pid, 0);
  } catch {
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  }
}

/** The owner, if it is alive and not shutting down. */
export async function livingOwner(home: string): Promise<Owner | undefined> {
  const owner = readOwner(home);
  const socket = owner && (await provenSocket(owner).catch(() => undefined));
  socket?.destroy();
  return socket && owner;
}

/** Carries requests to whichever process owns a data folder, across restarts and hand-overs. */
export class OwnerLink {
  readonly #home: string;
  readonly #summon: () => Promise<unknown>;
  #summoning: Promise<unknown> | undefined;
  #line: { owner: Owner; agent: Agent } | undefined;

  /** `summon` tries to give the folder an owner. It may lose that race to another process. */
  constructor(home: string, summon: () => Promise<unknown>) {
    this.#home = home;
    this.#summon = summon;
  }

  async send(request: LinkRequest): Promise<IncomingMessage> {
    const deadline = performance.now() + REACH_LIMIT_MS;
    for (let attempt = 0; performance.now() < deadline; attempt++) {
      request.signal?.throwIfAborted();
      try {
        return await this.#sendOnce(request);
      } catch (error) {
        if (!(error instanceof NotRun)) throw error;
      }
      if (attempt > 0) await sleep(RETRY_MS * Math.min(attempt, 25));
      if (this.#ownerChanged()) continue;
      await (this.#summoning ??= this.#summon().finally(() => (this.#summoning = undefined)));
      this.#ownerChanged();
    }
    throw new Problem('not_answering', 'Paneldesk is not answering, so nothing was done. Quit it and open it again.');
  }

  close(): void {
    this.#line?.agent.destroy();
  }

  #ownerChanged(): boolean {
    const owner = readOwner(this.#home);
    if (!owner || owner.knock === this.#line?.owner.knock) return false;
    const agent = new http.Agent({ keepAlive: true, timeout: LINK_IDLE_MS });
    agent.createConnection = (_options, done) => {
      provenSocket(owner).then(
        (socket) => done?.(null, socket),
        (error: Error) => done?.(error, undefined as never),
      );
      return undefined;
    };
    this.#line = { owner, agent };
    return true;
  }

  #sendOnce(request: LinkRequest): Promise<IncomingMessage> {
    return new Promise((resolve, reject) => {
      if (!this.#line) this.#ownerChanged();
      if (!this.#line) return reject(new NotRun());
      const { owner, agent } = this.#line;
      dropIdleIfDead(owner, agent);
      const { method, path, body, signal } = request;
      const options = {
        agent,
        host: '127.0.0.1',
        port: owner.port,
        method,
        path,
        signal,
        headers: request.headers(owner),
      };
      http
        .request(options, (reply) => {
          if (!reply.headers[CLOSING_HEADER]) return resolve(reply);
          reply.destroy();
          reject(new NotRun());
        })
        .on('error', (error) => reject(error instanceof NotRun || method === 'GET' ? new NotRun() : connectionLost()))
        .end(body);
    });
  }
}

/** By events, since iterating would be a good part of all that the bridge adds to a call. */
export function readBody(reply: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    reply
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', () => resolve(Buffer.concat(chunks)))
      .on('close', () => reply.readableEnded || reject(connectionLost()));
  });
}
