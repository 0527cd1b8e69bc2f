import type { Outcome, SendGuard } from '../../sites/contract/operation.ts';
import type { SiteRecord } from '../../sites/contract/panel.ts';
import type { WriteContext } from '../context.ts';
import type { Change } from '../model/change.ts';
import { cancellation } from './outcomes.ts';
import { CheckAge, Stopwatch } from './pacing/check-age.ts';

/** A record that was read a moment ago, with nothing sent to the site since. */
export type JustRead = (recordKey: string) => { record: SiteRecord; since: Stopwatch } | undefined;

/** One try at a batch of changes: its check's age, the guard at the door, and what came of each change that got there. */
export class Attempt {
  readonly age: CheckAge;
  readonly outcomes = new Map<Change, Outcome>();
  /** That the site took over the writes. */
  milliseconds = 0;
  readonly #writes: WriteContext['writes'];
  readonly #justRead: JustRead;

  constructor(writes: WriteContext['writes'], justRead: JustRead, lastCheckDuration?: number) {
    this.#writes = writes;
    this.#justRead = justRead;
    this.age = new CheckAge(lastCheckDuration);
  }

  recordAtHand({ recordKey }: Change): SiteRecord | undefined {
    const read = this.#justRead(recordKey);
    if (read) this.age.countFrom(read.since);
    return read?.record;
  }

  /** `write` answers one outcome for each change. */
  async send(changes: Change[], write: (guard: SendGuard) => Promise<Outcome[]>): Promise<Outcome[]> {
    const restsOnCheck = changes.some(({ plan }) => 'id' in plan.operation || plan.operation.kind === 'insert');
    const taken = new Stopwatch();
    const outcomes = await write(() => {
      if (changes.some((change) => this.#writes.queue.isCancelled(change))) throw cancellation();
      if (restsOnCheck) this.age.requireFresh();
    });
    this.milliseconds += taken.elapsed;
    changes.forEach((change, index) => this.outcomes.set(change, outcomes[index] as Outcome));
    return outcomes;
  }
}
