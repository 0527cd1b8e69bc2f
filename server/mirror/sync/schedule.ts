import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR, MINUTE, SECOND } from '../../common/time.ts';
import type { Mirror } from '../mirror.ts';
import { EVERYTHING } from './site-sync.ts';
import type { SourceSync } from './source-sync.ts';

const ROUND_EVERY = 30 * SECOND;
const LONGEST_BACK_OFF = 15 * MINUTE;
const CATCH_UP_EVERY = 5 * MINUTE;
const REREAD_EVERY = HOUR;
const DESCRIBE = { first: 10 * MINUTE, every: 6 * HOUR };

const ageOf = (time = 0): number => Math.abs(Date.now() - time);

/** The pass that is under way, or else the part that has gone unread for longest. */
function nextToReread(syncs: SourceSync[]): SourceSync | undefined {
  return syncs
    .filter(({ source: { state } }) => !state.problem && ageOf(state.passedAt) > REREAD_EVERY)
    .sort((a, b) => ageOf(b.source.state.passedAt) - ageOf(a.source.state.passedAt))[0];
}

/** What the sync does when nobody asks: catch up, finish what is not whole, and read one page again. */
export async function syncRound(mirror: Mirror, describeAnew = false): Promise<void> {
  const { pace } = mirror;
  if (mirror.connection.loginRefusal) return;
  let syncs: SourceSync[] = [];
  await pace.turn(async () => void (syncs = await mirror.syncs.learn(EVERYTHING, describeAnew)));
  // One at a time, so that a refused login is tried once.
  for (const sync of syncs) {
    const { checkedAt, problem } = sync.source.state;
    if (ageOf(sync.triedAt ?? checkedAt) > CATCH_UP_EVERY || (!sync.isWhole && !problem))
      await pace.turn(() => sync.catchUp());
  }
  await Promise.all(syncs.map((sync) => mirror.fill(sync)));
  const due = nextToReread(syncs);
  if (due) await pace.turn(() => due.readOn());
  await mirror.records.index.update();
}

/** Until the mirror is closed. */
export async function keepCurrent(mirror: Mirror, afterRound: (error?: unknown) => void): Promise<void> {
  let describeAt = performance.now() + DESCRIBE.first;
  for (let wait = ROUND_EVERY; mirror.isOpen; await sleep(wait, undefined, { ref: false })) {
    const describeAnew = performance.now() > describeAt && !mirror.connection.loginRefusal;
    try {
      if (describeAnew) await mirror.connection.refreshCapabilities();
      await syncRound(mirror, describeAnew);
      if (describeAnew) describeAt = performance.now() + DESCRIBE.every;
      wait = ROUND_EVERY;
      afterRound();
    } catch (error) {
      wait = Math.min(wait * 2, LONGEST_BACK_OFF);
      afterRound(error);
    }
  }
}
