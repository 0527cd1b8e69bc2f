import { MINUTE, SECOND } from '../../../common/time.ts';
import type { PaceLimits } from '../../../sites/contract/driver.ts';
import { Stopwatch } from './check-age.ts';

const FIRST_SIZE = 2;
const FIRST_LANES = 2;
/** A batch is sized to take this long, since its last change lands that much after its check. */
const BATCH_TIME = 1.5 * SECOND;
const QUICK_CHANGE = SECOND;
const SLOW_REQUEST = 8 * SECOND;
const GROWTH = 8;
const LONGEST_HOLD = 64;
const REMEMBERED_FOR = MINUTE;

/** How many requests of one sort a site is given at once. */
export class Lanes {
  count: number;
  readonly #most: number;
  #halvedAt = -Infinity;

  constructor(first: number, most: number) {
    this.count = Math.min(first, most);
    this.#most = most;
  }

  widen(): void {
    this.count = Math.min(this.#most, this.#halvedAt === -Infinity ? this.count * 2 : this.count + 1);
  }

  /** Requests that were under way together count as one failure. */
  halve(startedAt: number): void {
    if (startedAt < this.#halvedAt) return;
    this.count = Math.ceil(this.count / 2);
    this.#halvedAt = performance.now();
  }
}

/** The size of one panel's batches, since a site's hooks may be slow for posts and quick for tags. */
class BatchSize {
  size = FIRST_SIZE;
  #failures = 0;
  /** Successes that must come before it grows again. */
  #hold = 0;

  succeeded(changes: number, milliseconds: number): void {
    const fitting = Math.max(1, Math.floor((BATCH_TIME * changes) / milliseconds));
    const grown = this.#hold-- > 0 ? this.size : changes * (this.#failures > 0 ? 2 : GROWTH);
    // A quick, small batch is mostly its round trip, which says little against a larger one.
    const ceiling = milliseconds > BATCH_TIME ? fitting : fitting * 3;
    this.size = Math.min(Math.max(this.size, Math.min(grown, fitting)), ceiling);
  }

  failed(changes: number): void {
    if (changes === 1) return;
    this.size = Math.min(this.size, Math.floor(changes / 2));
    this.#hold = Math.min(2 ** ++this.#failures, LONGEST_HOLD);
  }
}

/** What the time that a site has been taking allows: small at first, more while it is quick, half after a failure. */
export class Pace {
  readonly saves: Lanes;
  /** An upload rests on no check, and takes as long as its bytes do, so only failures count. */
  readonly uploads: Lanes;
  readonly limits: PaceLimits;
  readonly #sizes = new Map<string, BatchSize>();
  #idle = new Stopwatch();

  constructor(limits: PaceLimits) {
    const { lanes } = limits;
    this.saves = new Lanes(FIRST_LANES, lanes);
    this.uploads = new Lanes(lanes, lanes);
    this.limits = limits;
  }

  /** The site may have changed since. */
  get isOutdated(): boolean {
    return this.#idle.elapsed > REMEMBERED_FOR;
  }

  sizeFor(panel: string): number {
    return Math.min(this.#batchSize(panel).size, this.limits.batchSize);
  }

  succeeded({ lanes, panel, startedAt }: Paced, changes: number, milliseconds: number): void {
    this.#idle = new Stopwatch();
    if (panel !== undefined) this.#batchSize(panel).succeeded(changes, milliseconds);
    if (lanes === this.uploads || milliseconds / changes <= QUICK_CHANGE) lanes.widen();
    else if (milliseconds > SLOW_REQUEST) lanes.halve(startedAt);
  }

  failed({ lanes, panel, startedAt }: Paced, changes: number): void {
    this.#idle = new Stopwatch();
    if (panel !== undefined) this.#batchSize(panel).failed(changes);
    lanes.halve(startedAt);
  }

  #batchSize(panel: string): BatchSize {
    const size = this.#sizes.get(panel) ?? new BatchSize();
    this.#sizes.set(panel, size);
    return size;
  }
}

export interface Paced {
  lanes: Lanes;
  /** For changes to records that may share a request. */
  panel?: string;
  startedAt: number;
}
