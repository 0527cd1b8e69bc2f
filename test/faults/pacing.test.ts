import { afterEach, describe, expect, it, vi } from 'vitest';
import { CheckAge, Stopwatch } from '../../server/writes/send/pacing/check-age.ts';
import { PlanningReads } from '../../server/writes/send/pacing/just-read.ts';
import { Pace } from '../../server/writes/send/pacing/pace.ts';
import { Suspects } from '../../server/writes/send/pacing/suspects.ts';

afterEach(() => void vi.useRealTimers());

describe('the age of a check', () => {
  const isFresh = (age: CheckAge) => {
    try {
      return (age.requireFresh(), true);
    } catch {
      return false;
    }
  };

  it('allows for a slow read only if the last one was as slow, and then runs from its end', () => {
    vi.useFakeTimers();
    const first = new CheckAge();
    vi.advanceTimersByTime(10_000);
    expect(isFresh(first)).toBe(false);
    const second = new CheckAge(first.duration);
    vi.advanceTimersByTime(11_000);
    expect(isFresh(second)).toBe(true);
    vi.advanceTimersByTime(4000);
    expect(isFresh(second)).toBe(false);
  });

  it('never takes a process that stood still for a slow site', () => {
    vi.useFakeTimers();
    const age = new CheckAge(15_000);
    vi.setSystemTime(Date.now() + 15_000);
    expect([isFresh(age), age.duration]).toEqual([false, undefined]);
  });

  it('runs on when the clock is set back', () => {
    vi.useFakeTimers();
    const age = new CheckAge();
    vi.setSystemTime(Date.now() - 60_000);
    vi.advanceTimersByTime(4000);
    expect(isFresh(age)).toBe(false);
  });
});

describe("a planning read that serves as a write's check", () => {
  function offered(...reads: [key: string, title: string, askedAgo?: number][]) {
    vi.useFakeTimers();
    vi.advanceTimersByTime(1000);
    const planning = new PlanningReads();
    for (const [key, title, askedAgo = 0] of reads) {
      const now = performance.now();
      const read = { record: { id: 1, title, values: {}, cells: {} }, askedAt: now - askedAgo, arrivedAt: now };
      planning.offer({ records: new Map([[key, read]]), since: new Stopwatch() });
    }
    return { planning, take: (key: string) => planning.take(key)?.record.title };
  }

  it('may be of any call, is the newest of its record, and serves once', () => {
    const { take } = offered(['a', 'A'], ['b', 'B'], ['a', 'Older', 50]);
    expect([take('a'), take('b'), take('a')]).toEqual(['A', 'B', undefined]);
  });

  it('serves only at once, and only if nothing was sent since', () => {
    const late = offered(['a', 'A']);
    vi.advanceTimersByTime(101);
    expect(late.take('a')).toBeUndefined();
    const overtaken = offered(['a', 'A']);
    overtaken.planning.noteSendEnded();
    expect(overtaken.take('a')).toBeUndefined();
  });
});

describe('the pace', () => {
  function paced() {
    const pace = new Pace({ batchSize: 25, lanes: 5 });
    const batch = () => ({ lanes: pace.saves, panel: 'posts', startedAt: performance.now() });
    const now = () => [pace.sizeFor('posts'), pace.saves.count];
    const take = (each: number) => (pace.succeeded(batch(), now()[0]!, 50 + now()[0]! * each), now());
    return { pace, batch, now, take };
  }

  it('starts small, grows while the site is quick, and shrinks when it slows', () => {
    const { pace, now, take } = paced();
    expect([now(), take(10), take(10), take(2000)]).toEqual([
      [2, 2],
      [16, 4],
      [25, 5],
      [1, 3],
    ]);
    expect(pace.sizeFor('tags')).toBe(2);
  });

  it('halves once for failures that were under way together, and waits before it grows', () => {
    const { pace, batch, now, take } = paced();
    take(10);
    take(10);
    for (const failed of [batch(), batch(), batch()]) pace.failed(failed, 25);
    expect([now(), take(10)]).toEqual([
      [12, 3],
      [12, 4],
    ]);
    expect(Array.from({ length: 10 }, () => take(10)).at(-1)).toEqual([25, 5]);
  });
});

it('gives up a write that a firewall stops for minutes, where there is no other to compare it with', () => {
  vi.useFakeTimers();
  const suspects = new Suspects();
  expect([1, 1, 1, 1].map((id) => suspects.convicts(id))).not.toContain(true);
  vi.advanceTimersByTime(121_000);
  expect(suspects.convicts(1)).toBe(true);
});
