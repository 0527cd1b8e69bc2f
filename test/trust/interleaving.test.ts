import { afterAll, beforeAll, expect, it, onTestFailed } from 'vitest';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { runNewsroom } from './newsroom.ts';

/** For a longer search: MODEL_SEEDS=100-400. */
const [first = 1, last = first] = (process.env.MODEL_SEEDS ?? '1-3').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);

let site: TestStandIn;
beforeAll(async () => void (site = await startTestStandIn()));
afterAll(() => site.close());

it.each(seeds)('doubles, overwrites and loses nothing, and applies only what was approved (seed %i)', async (seed) => {
  const { story, faults, landed, conflicts } = await runNewsroom(site, seed, 60);
  onTestFailed(() => console.log(story.join('\n')));
  expect(faults).toEqual([]);
  expect(landed).toBeGreaterThan(10);
  expect(conflicts).toBeGreaterThan(0);
});
