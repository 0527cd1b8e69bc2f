import { expect, it } from 'vitest';
import { Pace } from '../../server/mirror/sync/pace.ts';

const open = new AbortController().signal;

it("takes no turn while an agent's calls go on, unless somebody waits for the sync", async () => {
  let looks = 0;
  const pace = new Pace(() => (looks++, performance.now()), open);
  let hasRun = false;
  const turn = pace.turn(async () => void (hasRun = true));
  await expect.poll(() => looks).toBeGreaterThan(1);
  expect(hasRun).toBe(false);
  const looksBefore = looks;
  await pace.hurry(turn);
  expect([hasRun, looks]).toEqual([true, looksBefore]);
});

it('has two requests under way at most, even in a hurry', async () => {
  const pace = new Pace(() => -Infinity, open);
  let [underWay, most] = [0, 0];
  const step = async () => {
    most = Math.max(most, ++underWay);
    await new Promise(setImmediate);
    underWay--;
  };
  await pace.hurry(Promise.all(Array.from({ length: 8 }, () => pace.turn(step))));
  expect(most).toBe(2);
});
