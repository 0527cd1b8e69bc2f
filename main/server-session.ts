import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert } from '../server/common/events.ts';
import { openHost, type Host, type HostOptions } from '../server/host/host.ts';
import { readOwner } from '../server/host/owner.ts';

/** An agent's burst of writes costs one look at the overview, and makes one notification. */
const PACE_MILLISECONDS = 500;

export interface Status {
  pending: number;
  language: string;
  importing: boolean;
}

export interface Listener {
  /** Called again whenever another server takes over. */
  onPage(address: string): void;
  onStatus(status: Status, alerts: Alert[]): void;
}

/** Keeps the app joined to a server, its own or another's, and reports what it learns from the API. */
export class ServerSession {
  readonly #options: Omit<HostOptions, 'role'>;
  readonly #listener: Listener;
  readonly #closing = Promise.withResolvers<'closed'>();
  #running: Promise<void> | undefined;

  constructor(options: Omit<HostOptions, 'role'>, listener: Listener) {
    this.#options = options;
    this.#listener = listener;
  }

  /** Ends on `close`, or when this process's own server is told to stop. Fails if no server can start. */
  run(): Promise<void> {
    return (this.#running ??= (async () => {
      while ((await this.#join()) === 'replaced');
    })());
  }

  async close(): Promise<void> {
    this.#closing.resolve('closed');
    await this.#running?.catch(() => undefined);
  }

  async #join(): Promise<'replaced' | 'closed'> {
    const host = await openHost({ ...this.#options, role: 'foreground' });
    const left = new AbortController();
    try {
      this.#listener.onPage(host.ui);
      void this.#follow(host, left.signal);
      const ended = host.core ? host.closed.then(() => 'closed' as const) : ownerLeft(host, left.signal);
      return await Promise.race([this.#closing.promise, ended]);
    } finally {
      left.abort();
      await host.close();
    }
  }

  async #follow({ api }: Host, signal: AbortSignal): Promise<void> {
    let revision: number | undefined;
    while (!signal.aborted) {
      try {
        const news = await api.events.next.query({ revision }, { signal });
        const status = await api.overview.query(undefined, { signal });
        revision = news.revision;
        if (!signal.aborted) this.#listener.onStatus(status, news.alerts);
      } catch (error) {
        if (!signal.aborted) console.error(error);
      }
      await sleep(PACE_MILLISECONDS);
    }
  }
}

async function ownerLeft({ home, ui }: Host, signal: AbortSignal): Promise<'replaced'> {
  while (!signal.aborted && ui.endsWith(`=${readOwner(home)?.secret}`)) await sleep(PACE_MILLISECONDS);
  return 'replaced';
}
