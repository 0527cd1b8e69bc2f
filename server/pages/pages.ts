import PQueue from 'p-queue';
import type { Topic } from '../common/events.ts';
import { Problem } from '../common/problem.ts';
import { DAY, MINUTE, SECOND } from '../common/time.ts';
import { changesWithoutCopy, uncheckedWrite } from '../writes/store/page-queries.ts';
import type { Copies } from './copies/copies.ts';
import type { PageServices } from './parts.ts';
import { type PageCheck, Sightings } from './sightings/sightings.ts';

/** Visits wait for a lull in the writes, but no longer than the second of these. */
const LULL = SECOND;
const LONGEST_WAIT = 20 * SECOND;
const LONGEST_SLEEP = 10 * MINUTE;

/** Changes as visitors get them: drawn on the public page before approval, and looked for there afterwards. */
export class Pages {
  readonly sightings: Sightings;
  readonly #services: PageServices;
  readonly #closing = new AbortController();
  readonly #looks = new PQueue({ concurrency: 1 });
  #copies: Promise<Copies> | undefined;
  #timer: NodeJS.Timeout | undefined;
  #waitingSince: number | undefined;
  #sitesChanged = false;

  constructor(services: PageServices) {
    this.#services = services;
    this.sightings = new Sightings(services.store);
  }

  /** From now on it visits pages by itself. Until then, only when it is asked to. */
  start(): void {
    this.#services.events.on('changed', this.#hear);
    this.#hear('sites');
  }

  /** With the HTML parser, so loaded at the first need. */
  copies(): Promise<Copies> {
    return (this.#copies ??= import('./copies/copies.ts').then(
      ({ Copies }) => new Copies(this.#services, this.#closing.signal),
    ));
  }

  /** Looks at once, as when a person has cleared a cache. Once the looks have ended, this is the only one. */
  lookAgain(writeId: number): Promise<void> {
    const look = async (): Promise<void> => {
      const check = this.sightings.check(writeId);
      if (check) await this.#look(check);
    };
    return this.#looks.add(look, { priority: 1 });
  }

  async close(): Promise<void> {
    this.#closing.abort();
    this.#services.events.off('changed', this.#hear);
    clearTimeout(this.#timer);
    await Promise.all([this.#looks.onIdle(), this.#copies?.then((copies) => copies.idle())]);
  }

  readonly #hear = (topic: Topic): void => {
    if (topic !== 'writes' && topic !== 'sites') return;
    this.#sitesChanged ||= topic === 'sites';
    this.#waitingSince ??= performance.now();
    if (performance.now() - this.#waitingSince < LONGEST_WAIT) this.#wakeIn(LULL);
  };

  #wakeIn(delay: number): void {
    clearTimeout(this.#timer);
    const wake = (): void => {
      if (this.#waitingSince !== undefined) this.#saveWaiting().catch(this.#fault);
      this.#waitingSince = undefined;
      if (this.#looks.size === 0) this.#looks.add(() => this.#lookAtNext()).catch(this.#fault);
    };
    this.#timer = setTimeout(wake, delay).unref();
  }

  async #saveWaiting(): Promise<void> {
    if (!this.#copies && changesWithoutCopy(this.#services.store, 0, 1, 1).length === 0) return;
    const copies = await this.copies();
    if (!this.#closing.signal.aborted) copies.saveWaiting(this.#sitesChanged);
    this.#sitesChanged = false;
  }

  async #lookAtNext(): Promise<void> {
    this.#closing.signal.throwIfAborted();
    const fresh = uncheckedWrite(this.#services.store, Date.now() - DAY);
    const due = this.sightings.nextDue();
    const wait = (due?.dueAt ?? Infinity) - Date.now();
    const startedAt = performance.now();
    if (wait <= 0) await this.#look(due!);
    else if (fresh) await this.#look({ writeId: fresh.id, appliedAt: fresh.appliedAt, looks: 0 });
    const rest = fresh || wait <= 0 ? (performance.now() - startedAt) / 2 : Math.min(wait, LONGEST_SLEEP);
    if (this.#waitingSince === undefined && !this.#closing.signal.aborted) this.#wakeIn(rest);
  }

  async #look(check: Pick<PageCheck, 'writeId' | 'appliedAt' | 'looks'>): Promise<void> {
    const { lookAtWrite } = await import('./sightings/look-at-write.ts');
    await lookAtWrite(this.#services, this.sightings, check, this.#closing.signal);
  }

  readonly #fault = (error: unknown): void => {
    if (!this.#closing.signal.aborted && !(error instanceof Problem)) this.#services.log.fault('visiting pages', error);
  };
}
