import { setTimeout as sleep } from 'node:timers/promises';
import type { Alert } from '../server/common/events.ts';
import { apiClient, type Api } from '../server/host/api-client.ts';
import { openHost, type Host, type HostOptions } from '../server/host/host.ts';
import { livingOwner, OwnerLink } from '../server/host/link.ts';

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
    // The host's own link would start a server behind our back, also after a request to stop.
    const link = new OwnerLink(host.home, () => Promise.reject(new Error('The server has stopped.')));
    try {
      this.#listener.onPage(host.ui);
      void this.#follow(apiClient(link, 'app'), left.signal);
      const ended = host.core ? host.closed.then(() => 'closed' as const) : ownerLeft(host, left.signal);
      return await Promise.race([this.#closing.promise, ended]);
    } finally {
      left.abort();
      link.close();
      await host.close();
    }
  }

  async #follow(api: Api, signal: AbortSignal): Promise<void> {
    let revision: number | undefined;
    while (!signal.aborted) {
      // A failed look is made again; the page is what tells the user of a fault.
      const news = await api.events.next.query({ revision }).catch(() => undefined);
      const status = news && !signal.aborted && (await api.overview.query().catch(() => undefined));
      if (status && !signal.aborted) {
        revision = news.revision;
        this.#listener.onStatus(status, status.notifications ? news.alerts : []);
      }
      await sleep(PACE_MILLISECONDS);
    }
  }
}

async function ownerLeft({ home, ui }: Host, signal: AbortSignal): Promise<'replaced'> {
  while (!signal.aborted && ui.endsWith(`=${(await livingOwner(home))?.secret}`)) await sleep(PACE_MILLISECONDS);
  return 'replaced';
}
