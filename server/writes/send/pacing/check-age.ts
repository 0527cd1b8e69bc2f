import { Problem } from '../../../common/problem.ts';
import { SECOND } from '../../../common/time.ts';

export const MAX_CHECK_AGE = 3 * SECOND;
const HEARTBEAT = SECOND / 2;
/** How much slower than the last one a slow site's check may be. */
const LEEWAY = 1.5;

/** Reads two clocks: the steady one stands still while a laptop sleeps, and the other can be set back. */
export class Stopwatch {
  readonly #steady = performance.now();
  readonly #wall = Date.now();

  get elapsed(): number {
    return Math.max(performance.now() - this.#steady, Date.now() - this.#wall);
  }
}

function processorTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The age of one check, counted from when it was asked for, since the site may have read the record at once.
 * On a slow site no check arrives young, so one that took about as long as the last one is counted from its end.
 */
export class CheckAge {
  /** From asking until the write was first ready to leave. Unknown where the process stood still meanwhile. */
  duration: number | undefined;
  #age = new Stopwatch();
  readonly #allowance: number;
  readonly #heartbeat = setInterval(() => this.#beat(), HEARTBEAT).unref();
  #lastBeat = { since: new Stopwatch(), processorTime: processorTime() };
  #wasSuspended = false;

  constructor(lastDuration = 0) {
    this.#allowance = lastDuration * LEEWAY;
  }

  /** For a check that begins only after other work, such as downloads. */
  restart(): void {
    this.#age = new Stopwatch();
  }

  /** For a check that rests on an earlier read. */
  countFrom(earlier: Stopwatch): void {
    if (earlier.elapsed > this.#age.elapsed) this.#age = earlier;
  }

  requireFresh(): void {
    this.#beat();
    const { elapsed } = this.#age;
    if (!this.#wasSuspended) {
      this.duration ??= elapsed;
      if (elapsed <= MAX_CHECK_AGE + Math.min(this.duration, this.#allowance)) return;
    }
    throw new Problem('check_expired', 'The check of the record grew too old, so it is made again.');
  }

  end(): void {
    clearInterval(this.#heartbeat);
  }

  /** Time in which the process neither ran its timers nor worked is time in which it was asleep or stopped. */
  #beat(): void {
    const worked = processorTime();
    const stillFor = this.#lastBeat.since.elapsed - (worked - this.#lastBeat.processorTime);
    this.#wasSuspended ||= stillFor > MAX_CHECK_AGE;
    this.#lastBeat = { since: new Stopwatch(), processorTime: worked };
  }
}
