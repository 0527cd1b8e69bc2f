import { EventEmitter, once } from 'node:events';
import { rm } from 'node:fs/promises';
import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';
import { SiteUnavailable, unlessRefused } from '../../../common/problem.ts';
import { SECOND } from '../../../common/time.ts';
import { COMPARED_AT_ONCE, Examiner, type ExaminerParts, workFolder } from './examiner.ts';
import type { Journal } from '../journal/journal.ts';
import { Placing } from '../placing/placing.ts';
import { proposeCaptions, type RecaptioningParts } from './recaptioning.ts';
import { lookForTwins } from './twins.ts';
import { type UploadParts, Uploads } from './uploads.ts';

/** How far preparing runs ahead of uploading, which bounds the copies that lie on disk. */
const LOOK_AHEAD = COMPARED_AT_ONCE;
const MAX_RETRY_DELAY = 20 * SECOND;

/** Those of its steps. */
type RunParts = ExaminerParts & UploadParts & RecaptioningParts;

/** One stretch of work on an import, as its state asks: preview it, upload it, or see out what was on its way. */
export class ImportRun {
  readonly #parts: RunParts;
  readonly #journal: Journal;
  readonly #signal: AbortSignal;
  readonly #failure = new AbortController();
  readonly #onChange: () => void;
  readonly #examiner: Examiner;
  readonly #uploads: Uploads;
  readonly #moves = new EventEmitter();
  #moveCount = 0;

  constructor(parts: RunParts, journal: Journal, signal: AbortSignal, onChange: () => void) {
    [this.#parts, this.#journal, this.#onChange] = [parts, journal, onChange];
    this.#signal = AbortSignal.any([signal, this.#failure.signal]);
    this.#examiner = new Examiner(parts, journal, this.#signal);
    this.#uploads = new Uploads(parts, journal, this.#examiner, this.#signal);
  }

  async work(): Promise<void> {
    const { writes, home } = this.#parts;
    const { state } = this.#journal.read();
    writes.on('progress', this.#moved);
    try {
      if (state === 'draft') await this.#preview();
      else if (state === 'running') await this.#upload();
      else
        await this.#repeat(
          () => this.#journal.files.has('sending'),
          () => this.#uploads.collect(true),
        );
    } finally {
      writes.off('progress', this.#moved);
    }
    if (state !== 'draft' && state !== 'paused')
      await rm(workFolder(home, this.#journal.id), { recursive: true, force: true });
  }

  readonly #moved = (): void => {
    this.#moveCount++;
    this.#moves.emit('moved');
    this.#onChange();
  };

  #isBatchReady(): boolean {
    return !this.#journal.files.has('waiting') || this.#journal.files.hasAtLeast(COMPARED_AT_ONCE, 'prepared');
  }

  #preview(): Promise<void> {
    return this.#repeat(
      () => this.#journal.files.has('waiting', 'prepared'),
      () => this.#examiner.prepareSome(true),
      async () => this.#isBatchReady() && this.#examiner.compareSome(),
    );
  }

  async #upload(): Promise<void> {
    const journal = this.#journal;
    const connection = this.#parts.sites.get(journal.read().siteId);
    const { lanes } = connection.pace;
    journal.files.forgetComparisons();
    do {
      await this.#repeat(
        () => journal.files.has('waiting', 'prepared', 'new', 'sending'),
        async () => !journal.files.hasAtLeast(LOOK_AHEAD, 'prepared') && this.#examiner.prepareSome(false),
        async () => !journal.files.hasAtLeast(lanes * 2, 'new') && this.#examiner.compareSome(),
        () => this.#uploads.sendSome(),
        () => this.#uploads.collect(false),
      );
    } while (this.#examiner.resolveRepeats());
    await this.#once(() => new Placing(this.#parts, journal, this.#signal).run());
    await this.#once(() => proposeCaptions(this.#parts, journal, this.#signal));
    // A login that may not search the site's files has still imported its own.
    await this.#once(() => lookForTwins(this.#parts.contents, connection, journal).catch(unlessRefused));
    journal.update({ state: 'finished', problem: undefined, finishedAt: Date.now() });
  }

  /** Through any outage. */
  #once(step: () => Promise<unknown>): Promise<void> {
    let isDone = false;
    return this.#repeat(
      () => !isDone,
      () => step().then(() => (isDone = true)),
    );
  }

  /** Runs the steps side by side while there is work. A step that has nothing to do waits for another to move. */
  async #repeat(hasWork: () => boolean, ...steps: (() => Promise<boolean>)[]): Promise<void> {
    const loops = steps.map((step) =>
      this.#keepAt(hasWork, step).catch((error: unknown) => this.#failure.abort(error)),
    );
    await Promise.all(loops);
    this.#signal.throwIfAborted();
  }

  async #keepAt(hasWork: () => boolean, step: () => Promise<boolean>): Promise<void> {
    const signal = this.#signal;
    for (let outages = 0; !signal.aborted && hasWork(); await yieldTurn()) {
      const seen = this.#moveCount;
      try {
        const hasMoved = await step();
        if (outages > 0) this.#journal.update({ problem: undefined });
        outages = 0;
        if (hasMoved) this.#moved();
        else if (seen === this.#moveCount) await this.#nextMove();
      } catch (error) {
        if (!(error instanceof SiteUnavailable)) throw error;
        this.#journal.update({ problem: error.toJSON() });
        this.#onChange();
        await sleep(Math.min((SECOND / 2) * 2 ** outages++, MAX_RETRY_DELAY), undefined, { signal });
      }
    }
  }

  /** Or a second, since an unanswered upload becomes due by time alone. */
  async #nextMove(): Promise<void> {
    const timer = setTimeout(() => this.#moves.emit('moved'), SECOND);
    await once(this.#moves, 'moved', { signal: this.#signal }).finally(() => clearTimeout(timer));
  }
}
