import PQueue from 'p-queue';
import { Problem } from '../../common/problem.ts';
import { MINUTE, SECOND } from '../../common/time.ts';
import { changesWithoutCopy } from '../../writes/store/page-queries.ts';
import { draw } from '../drawing/draw.ts';
import type { PageServices } from '../parts.ts';
import { PublicSite } from '../public-site.ts';
import { choosePages } from './choose-pages.ts';
import { CopyStore } from './copy-store.ts';
import { subjectOf } from './copy.ts';
import { FileGatherer } from './gather-files.ts';
import { drawFromCopy, type DrawnPage } from './page-view.ts';

/** The others are saved when a reviewer opens them. */
const SAVED_OF_A_WRITE = 25;
const SAVED_AHEAD = 300;
const LONGEST_SAVING = 2 * MINUTE;
const FAILURE_KEPT_FOR = 30 * SECOND;
const TIDY_EVERY = 10 * MINUTE;

type Failure = { state: 'no_page' | 'unreachable' };

export type PageView = DrawnPage | { state: 'saving' } | Failure;

/** Saves the public pages of waiting changes, one at a time, and draws the changes on them. */
export class Copies {
  readonly store: CopyStore;
  readonly #services: PageServices;
  readonly #closing: AbortSignal;
  readonly #gatherer: FileGatherer;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #waiting = new Set<number>();
  readonly #attempts = new Map<number, { at: number; failure?: Failure }>();
  #consideredUpTo = 0;
  #tidiedAt = 0;

  constructor(services: PageServices, closing: AbortSignal) {
    this.#services = services;
    this.#closing = closing;
    this.store = new CopyStore(services.home, services.store);
    this.#gatherer = new FileGatherer(services, this.store);
  }

  /** With `again`, also for those that were passed over while their site was down. */
  saveWaiting(again: boolean): void {
    const { store, writes, sites } = this.#services;
    const ids = changesWithoutCopy(store, again ? 0 : this.#consideredUpTo, SAVED_OF_A_WRITE, SAVED_AHEAD);
    this.#consideredUpTo = Math.max(this.#consideredUpTo, ...ids);
    for (const { id, plan, siteId } of ids.toReversed().map((one) => writes.change(one)))
      if (
        plan.hasPage &&
        this.#attempts.get(id)?.failure?.state !== 'no_page' &&
        sites.get(siteId).health.state !== 'offline'
      )
        void this.#saveSoon(id, 0);
    if (Date.now() - this.#tidiedAt > TIDY_EVERY) void this.#queue.add(() => this.#tidy());
  }

  /** It never waits for the site. */
  view(changeId: number): PageView {
    const change = this.#services.writes.change(changeId);
    const copy = this.store.find(changeId);
    const drawn = copy && drawFromCopy(this.#services, this.store, change, copy);
    const attempt = this.#attempts.get(changeId);
    const isRecent = attempt !== undefined && Date.now() - attempt.at < FAILURE_KEPT_FOR;
    if ((!drawn || drawn.isOutdated) && !(isRecent && (drawn || attempt.failure))) void this.#saveSoon(changeId, 1);
    return drawn?.view ?? ((!this.#waiting.has(changeId) && attempt?.failure) || { state: 'saving' });
  }

  /** Answers whether a new copy could be had. If not, the one that there is stays. */
  async refresh(changeId: number): Promise<boolean> {
    this.#gatherer.forget();
    await this.#saveSoon(changeId, 1);
    return !this.#attempts.get(changeId)?.failure;
  }

  idle(): Promise<void> {
    return this.#queue.onIdle();
  }

  async #saveSoon(changeId: number, priority: number): Promise<void> {
    if (this.#waiting.has(changeId) && priority === 0) return;
    this.#waiting.add(changeId);
    const save = async (): Promise<void> => {
      // A reviewer who opens it has it saved ahead of its turn.
      if (!this.#waiting.has(changeId) || this.#closing.aborted) return;
      const failure = await this.#save(changeId).catch((error: unknown) => this.#failure(error));
      this.#waiting.delete(changeId);
      this.#attempts.set(changeId, { at: Date.now(), failure });
      if (!this.#closing.aborted) this.#services.events.changed('pages');
    };
    await this.#queue.add(save, { priority });
  }

  async #save(changeId: number): Promise<Failure | undefined> {
    const change = this.#services.writes.change(changeId);
    if (change.status === 'applied' || change.status === 'rejected') return { state: 'no_page' };
    const signal = AbortSignal.any([this.#closing, AbortSignal.timeout(LONGEST_SAVING)]);
    const site = new PublicSite(this.#services, change.siteId, signal);
    const pages = await choosePages(this.#services, site, change);
    const drawing = pages && draw(subjectOf(this.#services, change, pages));
    if (!drawing) return { state: 'no_page' };
    const files = await this.#gatherer.gather(site, pages, drawing);
    this.#closing.throwIfAborted();
    await this.store.keep(changeId, { ...pages, files });
    if (this.store.isFull) await this.#tidy();
    return undefined;
  }

  #failure(error: unknown): Failure {
    if (error instanceof Problem) return { state: 'unreachable' };
    if (!this.#closing.aborted) this.#services.log.fault('saving a page', error);
    return { state: 'no_page' };
  }

  async #tidy(): Promise<void> {
    this.#tidiedAt = Date.now();
    this.#gatherer.forget();
    for (const [id, { at }] of this.#attempts) if (Date.now() - at > TIDY_EVERY) this.#attempts.delete(id);
    await this.store.tidy().catch((error: unknown) => this.#failure(error));
  }
}
