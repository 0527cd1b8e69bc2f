import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import { SECOND } from '../../common/time.ts';

/** Of the six that a site is given, so that a call never waits for one. */
const LANES = 2;
const QUIET = SECOND;
/** A desk that is never quiet still gets its sync. */
const LONGEST_GIVING_WAY = 5 * SECOND;
const LOOK_EVERY_MS = 50;

/** Lets a sync take its turns: after the agents' calls, and with a rest between two requests unless somebody waits. */
export class Pace {
  readonly #lanes = new PQueue({ concurrency: LANES });
  readonly #lastBusyAt: () => number;
  readonly #closing: AbortSignal;
  #waiting = 0;
  #restsUntil = 0;

  /** `lastBusyAt` is by `performance.now()`. */
  constructor(lastBusyAt: () => number, closing: AbortSignal) {
    this.#lastBusyAt = lastBusyAt;
    this.#closing = closing;
  }

  /** While this is awaited, turns follow each other at once. */
  async hurry<Result>(work: Promise<Result>): Promise<Result> {
    this.#waiting++;
    try {
      return await work;
    } finally {
      this.#waiting--;
    }
  }

  turn(step: () => Promise<void>): Promise<void> {
    return this.#lanes.add(async () => {
      const latest = Math.max(performance.now(), this.#restsUntil) + LONGEST_GIVING_WAY;
      const dueAt = (): number => Math.min(latest, Math.max(this.#restsUntil, this.#lastBusyAt() + QUIET));
      while (this.#waiting === 0 && !this.#closing.aborted && performance.now() < dueAt())
        await sleep(LOOK_EVERY_MS, undefined, { ref: false });
      this.#closing.throwIfAborted();
      const startedAt = performance.now();
      await step();
      // The slower the site, the longer it is left alone.
      this.#restsUntil = performance.now() + (performance.now() - startedAt) / 2;
    });
  }
}
