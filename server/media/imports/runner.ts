import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Problem, toProblem } from '../../common/problem.ts';
import type { ImportState, Journal } from './journal.ts';
import type { ImportParts } from './parts.ts';
import { Progress } from './progress.ts';
import { ImportRun } from './run.ts';
import { withSmallHeap } from './small-heap.ts';
import { withdrawUnsent } from './uploads.ts';

const ANNOUNCE_MILLISECONDS = 250;

/** Keeps imports at work, one at a time on each site so that two never upload the same file. */
export class Runner {
  readonly progress: Progress;
  readonly #parts: ImportParts;
  readonly #jobs = new Map<number, { stop: AbortController; done: Promise<void> }>();
  readonly #turns = new Map<number, Promise<void>>();
  #announcement: NodeJS.Timeout | undefined;

  constructor(parts: ImportParts) {
    this.#parts = parts;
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
    const done = Promise.all([previous?.done, turn, yieldTurn()])
      .then(() => {
        stop.signal.throwIfAborted();
        this.progress.restart(journal);
        return withSmallHeap(() => new ImportRun(this.#parts, journal, stop.signal, this.#announce).work());
      })
      .catch((error: unknown) => (stop.signal.aborted ? undefined : this.#halt(journal, error)))
      .catch((error: unknown) => this.#parts.log.fault('stopping an import', error))
      .then(() => {
        if (this.#jobs.get(journal.id)?.stop === stop) this.#jobs.delete(journal.id);
        if (!stop.signal.aborted) this.#parts.events.changed('imports');
      });
    this.#jobs.set(journal.id, { stop, done });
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

  #halt(journal: Journal, error: unknown): void {
    if (!(error instanceof Problem)) this.#parts.log.fault('importing', error);
    if (!this.#parts.store.get('SELECT 1 FROM imports WHERE id = ?', journal.id)) return;
    if (journal.read().state === 'running') this.enter(journal, 'paused');
    journal.update({ problem: toProblem(error).toJSON() });
  }
}
