import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { SiteUnavailable } from '../../server/common/problem.ts';
import { MOST_READS, ReadLanes } from '../../server/sites/http/read-lanes.ts';
import type { Reply } from '../../server/sites/http/reply.ts';

const USUAL = 6;
const signal = new AbortController().signal;

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

/** Sends 40 reads together to a host that takes `takes` ms for each, and has `beyond` for those past `room` at once. */
async function burst(lanes: ReadLanes, { takes = 0, room = Infinity, beyond = (): unknown => undefined } = {}) {
  let [underWay, most, sent] = [0, 0, 0];
  const send = async () => {
    const [place, startedAt] = [++underWay, performance.now()];
    [most, sent] = [Math.max(most, place), sent + 1];
    await nextTurn();
    vi.advanceTimersByTime(Math.max(0, startedAt + takes - performance.now()));
    underWay--;
    return (place > room ? beyond() : { status: 200 }) as Reply;
  };
  const ended = await Promise.allSettled(Array.from({ length: 40 }, () => lanes.add(send, { signal })));
  const answered = ended.filter((one) => one.status === 'fulfilled' && one.value.status === 200).length;
  return { most, sent, answered };
}

it('gives a quick site more reads at once, up to a limit', async () => {
  const lanes = new ReadLanes(USUAL);
  await burst(lanes, { takes: 300 });
  expect(await burst(lanes, { takes: 300 })).toEqual({ most: MOST_READS, sent: 40, answered: 40 });
});

it('gives a slow site the usual lanes, even if it was quick before', async () => {
  const lanes = new ReadLanes(USUAL);
  expect((await burst(lanes, { takes: 1500 })).most).toBe(USUAL);
  await burst(lanes);
  await burst(lanes, { takes: 1500 });
  expect((await burst(lanes, { takes: 1500 })).most).toBe(USUAL);
});

it.each([
  ['is out of processes', () => ({ status: 508 })],
  ['is out of database connections', () => ({ status: 500 })],
  ['has a firewall', () => ({ status: 403 })],
  ['cuts connections', () => Promise.reject(new Error('reset'))],
])('loses no read to a host that %s, and does not crowd it again', async (_, beyond) => {
  const lanes = new ReadLanes(USUAL);
  const first = await burst(lanes, { takes: 10, room: 8, beyond });
  expect([first.answered, first.sent > 40]).toEqual([40, true]);
  expect(await burst(lanes, { takes: 10, room: 8, beyond })).toEqual({ most: USUAL, sent: 40, answered: 40 });
});

it('sends nothing twice that failed on the usual lanes', async () => {
  const failing = { room: 0, beyond: () => ({ status: 500 }) };
  expect(await burst(new ReadLanes(USUAL), failing)).toEqual({ most: USUAL, sent: 40, answered: 0 });
});

it('sends nothing twice to a host that has named a time to wait', async () => {
  const busy = new SiteUnavailable('site_busy', 'Busy', { retry_after: 60 });
  const { sent, answered } = await burst(new ReadLanes(USUAL), { room: 8, beyond: () => Promise.reject(busy) });
  expect([sent, answered < 40]).toEqual([40, true]);
});
