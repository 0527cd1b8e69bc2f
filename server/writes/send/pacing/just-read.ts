import type { FreshRecord } from '../../plan/loaded-records.ts';
import type { JustRead } from '../attempt.ts';
import { MAX_CHECK_AGE, type Stopwatch } from './check-age.ts';

const FRESH_MILLISECONDS = 100;

/** The records that a write was planned on, and the time since its planning began. */
export type Offer = { records: Map<string, FreshRecord>; since: Stopwatch };

/** A record read for planning also serves for the check, once, if it has only just arrived. */
export class PlanningReads {
  #offer: Offer | undefined;
  #lastSendEnded = 0;

  offer(offer: Offer): void {
    this.#offer = offer;
  }

  noteSendEnded(): void {
    this.#lastSendEnded = performance.now();
  }

  readonly take: JustRead = (key) => {
    const read = this.#offer?.records.get(key);
    if (!this.#offer || !read) return undefined;
    const { records, since } = this.#offer;
    records.delete(key);
    const isFresh = read.askedAt > this.#lastSendEnded && performance.now() - read.arrivedAt < FRESH_MILLISECONDS;
    return isFresh && since.elapsed < MAX_CHECK_AGE / 2 ? { record: read.record, since } : undefined;
  };
}
