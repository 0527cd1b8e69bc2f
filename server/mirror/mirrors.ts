import { EventEmitter } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Events, Topic } from '../common/events.ts';
import type { FaultLog } from '../common/log.ts';
import { asUnavailable, Problem } from '../common/problem.ts';
import type { RecordId } from '../sites/contract/panel.ts';
import type { Connection } from '../sites/registry/connection.ts';
import type { SiteDirectory } from '../sites/registry/directory.ts';
import type { Store } from '../store/store.ts';
import type { Coverage } from './coverage.ts';
import { FileNotes } from './files/notes.ts';
import { Mirror, type Question } from './mirror.ts';
import { takeHandover } from './store/handover.ts';
import { MirrorClosed, MirrorFile, removeMirrorFile } from './store/mirror-file.ts';
import { keepCurrent } from './sync/schedule.ts';

/** Records of one panel that came, changed or went. A first sync names them all. */
export type RecordNews = { siteId: number; panel: string; ids: RecordId[] };

export interface MirrorServices {
  home: string;
  store: Store;
  events: Events;
  log: FaultLog;
  sites: SiteDirectory;
}

const ownerOf = ({ kind, url, capabilities }: Connection): string =>
  JSON.stringify([kind, url, capabilities?.identity]);

/** Every site's mirror. One is dropped with its site, and made anew for another login or after damage. */
export class Mirrors extends EventEmitter<{ changed: [RecordNews] }> {
  readonly #services: MirrorServices;
  readonly #folder: string;
  readonly #open = new Map<number, { mirror: Mirror; owner: string }>();
  readonly #stopping = new AbortController();
  #isStarted = false;
  #isClosed = false;
  #lastBusyAt = performance.now();

  constructor(services: MirrorServices) {
    super();
    this.#services = services;
    this.#folder = join(services.home, 'mirrors');
    services.events.on('changed', this.#hear);
  }

  /** Keeps every site's mirror current from now on. Until then, one is synced only when it is asked something. */
  start(): void {
    if (this.#isStarted) return;
    this.#isStarted = true;
    for (const { mirror } of this.#open.values()) this.#keepCurrent(mirror);
    this.#followSites();
  }

  /** As it is, without asking the site. Do not hold on to it: it is replaced when it is made anew. */
  of(siteId: number): Mirror {
    if (this.#isClosed) throw new MirrorClosed();
    const connection = this.#services.sites.get(siteId);
    const known = this.#open.get(siteId);
    if (known?.mirror.isOpen && known.mirror.connection === connection && known.owner === ownerOf(connection))
      return known.mirror;
    known?.mirror.close();
    return this.#openFor(connection);
  }

  /** Catches up with the site, and then reads from the mirror. */
  async ask<Answer>(
    siteId: number,
    question: Question,
    read: (mirror: Mirror, coverage: Coverage) => Answer | Promise<Answer>,
  ): Promise<Answer> {
    const signal = AbortSignal.any([this.#stopping.signal, ...(question.signal ? [question.signal] : [])]);
    for (let attempt = 1; ; attempt++) {
      let mirror: Mirror | undefined;
      try {
        mirror = this.of(siteId);
        return await read(mirror, await mirror.catchUp({ ...question, signal }));
      } catch (error) {
        // An approved write that was waiting for this stays approved.
        if (this.#stopping.signal.aborted) throw asUnavailable(new MirrorClosed());
        if (mirror?.isOpen) throw error;
        if (attempt > 1) throw error instanceof MirrorClosed ? asUnavailable(error) : error;
      }
    }
  }

  /** Ends every wait for a sync. */
  stop(): void {
    this.#stopping.abort();
  }

  close(): void {
    this.#isClosed = true;
    this.#services.events.off('changed', this.#hear);
    for (const { mirror } of this.#open.values()) mirror.close();
  }

  readonly #hear = (topic: Topic): void => {
    // A site that was just added is still having its panels learnt.
    if (topic === 'activity' || topic === 'writes' || topic === 'sites') this.#lastBusyAt = performance.now();
    if (topic === 'sites') this.#followSites();
  };

  #followSites(): void {
    try {
      const ids = this.#services.sites.list().map(({ id }) => id);
      const stored = existsSync(this.#folder) ? readdirSync(this.#folder).map((name) => Number.parseInt(name)) : [];
      for (const id of new Set(stored.filter((one) => one > 0 && !ids.includes(one)))) {
        this.#open.get(id)?.mirror.close();
        this.#open.delete(id);
        removeMirrorFile(this.#pathOf(id));
      }
      for (const id of ids) if (this.#isStarted || this.#open.has(id)) this.of(id);
    } catch (error) {
      this.#fault(error);
    }
  }

  #openFor(connection: Connection): Mirror {
    const { store, events } = this.#services;
    const [siteId, owner] = [connection.id, ownerOf(connection)];
    const file = new MirrorFile(this.#pathOf(siteId), owner);
    const mirror = new Mirror({
      connection,
      file,
      notes: new FileNotes(store, siteId),
      lastBusyAt: () => this.#lastBusyAt,
      // Not from within the transaction of the write that brought the news.
      onRecords: (panel, ids) => queueMicrotask(() => this.#tell({ siteId, panel, ids })),
      onFiles: () => events.changed('media'),
      onProgress: () => events.changed('mirror'),
      onFault: (error) => this.#fault(error),
    });
    takeHandover(store, file, mirror);
    this.#open.set(siteId, { mirror, owner });
    if (this.#isStarted) this.#keepCurrent(mirror);
    return mirror;
  }

  #keepCurrent(mirror: Mirror): void {
    void keepCurrent(mirror, (error) => {
      if (error) this.#fault(error);
      if (this.#isClosed) return;
      if (mirror.isOpen) this.#services.events.changed('mirror');
      else this.#followSites();
    });
  }

  #tell(news: RecordNews): void {
    try {
      if (!this.#isClosed) this.emit('changed', news);
    } catch (error) {
      this.#fault(error);
    }
  }

  /** What the site did wrong shows in its health and in the coverage. */
  #fault(error: unknown): void {
    if (!(error instanceof Problem) && !this.#isClosed) this.#services.log.fault('keeping the mirror', error);
  }

  #pathOf(siteId: number): string {
    return join(this.#folder, `${siteId}.db`);
  }
}
