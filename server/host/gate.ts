import type { RequestHandler } from 'express';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { isSameSecret } from '../common/secret-text.ts';
import { CLOSING_HEADER, KNOCK_PATH, LINK_IDLE_MS, STOP_PATH, type Owner } from './owner.ts';

/** Longer than any reply may take. */
const DRAIN_LIMIT_MS = 60_000;

/** Stands before every route: proves the owner to its links, and lets it stop without cutting a call short. */
export class Gate {
  lastRequestAt = performance.now();
  #closing = false;
  #running = 0;
  readonly #linked = new Set<Socket>();
  readonly handler: RequestHandler;

  constructor(keys: Pick<Owner, 'secret' | 'knock' | 'answer'>, stop: () => void) {
    this.handler = (request, response, next) => {
      const { socket, headers, url, method } = request;
      if (this.#closing) {
        // The body is read first, or a sender that is still writing would see a reset in place of this reply.
        request.resume().on('end', () => response.writeHead(503, { [CLOSING_HEADER]: '1', connection: 'close' }).end());
      } else if (url === KNOCK_PATH && isSameSecret(request.get('knock'), keys.knock)) {
        this.#linked.add(socket.once('close', () => this.#linked.delete(socket)));
        response.writeHead(204, { answer: keys.answer }).end();
      } else if (
        url === STOP_PATH &&
        method === 'POST' &&
        isSameSecret(headers.authorization, `Bearer ${keys.secret}`)
      ) {
        response.writeHead(204, { connection: 'close' }).end();
        stop();
      } else {
        this.lastRequestAt = performance.now();
        // Reads and subscriptions can simply be asked for again.
        if (method === 'POST' && headers['mcp-method'] !== 'subscriptions/listen' && !url.startsWith('/api/events.')) {
          this.#running++;
          response.on('close', () => this.#running--);
        }
        next();
      }
    };
  }

  /** Turns new requests away, then waits for those that are running and for the links to let go. */
  async drain(): Promise<void> {
    this.#closing = true;
    await until(() => this.#running === 0, DRAIN_LIMIT_MS);
    await until(() => this.#linked.size === 0, LINK_IDLE_MS * 1.5);
  }
}

async function until(done: () => boolean, limitMs: number): Promise<void> {
  const deadline = performance.now() + limitMs;
  while (!done() && performance.now() < deadline) await sleep(5);
}
