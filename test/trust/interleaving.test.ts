import { afterAll, beforeAll, describe, expect, it, onTestFailed } from 'vitest';
import { seedsIn } from '../support/dice.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { runNewsroom } from './newsroom.ts';
import { type Paper, standInPaper, wordPressPaper } from './papers.ts';

/** For a longer search: MODEL_SEEDS=100-400. */
const seeds = seedsIn(process.env.MODEL_SEEDS ?? '1-2');

for (const [name, start, rounds, skipped] of [
  ['the stand-in', standInPaper, 60, false],
  ['WordPress with a forced page size', wordPressPaper, 40, lacksWordPress],
] as const) {
  describe.skipIf(skipped)(`on ${name}`, () => {
    let paper: Paper;
    const unmet = new Set(['lateLanding', 'errorAfterSave', 'retry', 'ban', 'pause']);
    beforeAll(async () => void (paper = await start()));
    afterAll(() => paper.close());

    it.each(seeds)(
      'doubles, overwrites and loses nothing, and applies only what was approved (seed %i)',
      async (seed) => {
        const { story, faults, landed, conflicts, happened } = await runNewsroom(paper, seed, rounds);
        onTestFailed(() => console.log(story.join('\n')));
        for (const mishap of happened) unmet.delete(mishap);
        expect(faults).toEqual([]);
        expect(landed).toBeGreaterThan(10);
        expect(conflicts).toBeGreaterThan(0);
      },
      180_000,
    );

    it('has met each kind of mishap', () => expect([...unmet]).toEqual([]));
  });
}
