import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Problem, toProblem } from '../../../common/problem.ts';
import type { ImportState, Journal } from '../journal/journal.ts';
import type { MediaServices } from '../parts.ts';
import { Progress } from '../progress.ts';
import { withdrawUnsent } from './uploads.ts';

const ANNOUNCE_MILLISECONDS = 250;

type RunnerParts = Omit<MediaServices, 'home'>;
type Work = (journal: Journal, signal: AbortSignal, onChange: () => void) => Promise<void>;

/** Keeps imports at work, one at a time on each site so that two never upload the same file. */
export class Runner {
  readonly progress: Progress;
  readonly #parts: RunnerParts;
  readonly #work: Work;
  readonly #jobs = new Map<number, { stop: AbortController; done: Promise<void>; busiesSite?: number }>();
  readonly #turns = new Map<number, Promise<void>>();
  #announcement: NodeJS.Timeout | undefined;

  constructor(parts: RunnerParts, work: Work) {
    [this.#parts, this.#work] = [parts, work];
    this.progress = new Progress(parts, this.#announce);
  }

  enter(journal: Journal, state: ImportState): void {
    this.#parts.store.durably(() => journal.update({ state, problem: undefined }));
    this.launch(journal);
  }

  /** Replaces the import's present stretch of work with the one that its state now calls for. */
  launch(journal: Journal): void {
    const { siteId, state } = journal.read();
    const previous = this.#jobs.get(journal.id);
    previous?.stop.abort();
    const stop = new AbortController();
    // At once, since the stretch before may be stuck on a request while the pipeline sends on.
    if (state !== 'running') withdrawUnsent(this.#parts, journal);
    const turn = state === 'running' ? this.#turns.get(siteId) : undefined;
    this.progress.noteQueued(journal.id, state === 'running' && this.#isOtherAtWork(journal.id, siteId));
    const done = Promise.all([previous?.done, turn, yieldTurn()])
      .then(() => {
        stop.signal.throwIfAborted();
        this.progress.noteQueued(journal.id, false);
        this.progress.restart(journal);
        return this.#work(journal, stop.signal, this.#announce);
      })
      .catch((error: unknown) => (stop.signal.aborted ? undefined : this.#halt(journal, error)))
      .catch((error: unknown) => this.#parts.log.fault('stopping an import', error))
      .then(() => {
        if (this.#jobs.get(journal.id)?.stop === stop) this.#jobs.delete(journal.id);
        if (!stop.signal.aborted) this.#parts.events.changed('imports');
      });
    this.#jobs.set(journal.id, { stop, done, busiesSite: state === 'draft' ? undefined : siteId });
    if (state !== 'draft')
      this.#turns.set(
        siteId,
        Promise.all([this.#turns.get(siteId), done]).then(() => undefined),
      );
    this.#parts.events.changed('imports');
  }

  stop(importId: number): void {
    this.#jobs.get(importId)?.stop.abort();
  }

  async done(importId: number): Promise<void> {
    await this.#jobs.get(importId)?.done;
  }

  close(): void {
    clearTimeout(this.#announcement);
    for (const { stop } of this.#jobs.values()) stop.abort();
  }

  readonly #announce = (): void => {
    this.#announcement ??= setTimeout(() => {
      this.#announcement = undefined;
      this.#parts.events.changed('imports');
    }, ANNOUNCE_MILLISECONDS).unref();
  };

  #isOtherAtWork(importId: number, siteId: number): boolean {
    return this.#jobs.entries().some(([id, { busiesSite }]) => id !== importId && busiesSite === siteId);
  }

  #halt(journal: Journal, error: unknown): void {
    if (!(error instanceof Problem)) this.#parts.log.fault('importing', error);
    if (!this.#parts.store.get('SELECT 1 FROM imports WHERE id = ?', journal.id)) return;
    if (journal.read().state === 'running') this.enter(journal, 'paused');
    journal.update({ problem: toProblem(error).toJSON() });
  }
}
