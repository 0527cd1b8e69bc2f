import type { FreshRecord } from '../../plan/loaded-records.ts';
import type { JustRead } from '../attempt.ts';
import { MAX_CHECK_AGE, type Stopwatch } from './check-age.ts';

const FRESH_MILLISECONDS = 100;

/** The records that a write was planned on, and the time since its planning began. */
export type Offer = { records: Map<string, FreshRecord>; since: Stopwatch };

type Offered = FreshRecord & Pick<Offer, 'since'>;

/** A record read for planning also serves for the check, once, if it has only just arrived. */
export class PlanningReads {
  readonly #offered = new Map<string, Offered>();
  #lastSendEnded = 0;
  #wasInDoubt = false;

  offer({ records, since }: Offer): void {
    for (const [key, read] of this.#offered) if (!this.#isFresh(read)) this.#offered.delete(key);
    for (const [key, read] of records)
      if (read.askedAt > (this.#offered.get(key)?.askedAt ?? 0)) this.#offered.set(key, { ...read, since });
  }

  noteSendEnded(): void {
    this.#lastSendEnded = performance.now();
    this.#offered.clear();
  }

  /** A write in doubt may land at any moment, so it counts as being sent until it is first seen to be settled. */
  noteDoubt(isInDoubt: boolean): void {
    if (isInDoubt || this.#wasInDoubt) this.noteSendEnded();
    this.#wasInDoubt = isInDoubt;
  }

  readonly take: JustRead = (key) => {
    const read = this.#offered.get(key);
    this.#offered.delete(key);
    return read && this.#isFresh(read) ? read : undefined;
  };

  #isFresh({ askedAt, arrivedAt, since }: Offered): boolean {
    const isYoung = performance.now() - arrivedAt < FRESH_MILLISECONDS && since.elapsed < MAX_CHECK_AGE / 2;
    return isYoung && askedAt > this.#lastSendEnded;
  }
}
