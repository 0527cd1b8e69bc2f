import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { merge } from '../../server/text/merging/merge.ts';
import { occurrences } from '../../server/text/occurrences.ts';
import { locateEdits } from '../../server/text/replacing/edits.ts';
import { applySpans } from '../../server/text/spans.ts';

const edit = (text: string, find: string, replace: string) => locateEdits(text, [{ find, replace }]);

describe('an edit to part of a text', () => {
  it('must match once, and shows the stored spelling when it does not', () => {
    expect(() => edit('aaa', 'aa', 'b')).toThrow('more than once');
    expect(() =>
      locateEdits('abc', [
        { find: 'ab', replace: '' },
        { find: 'bc', replace: '' },
      ]),
    ).toThrow('same text');
    expect(() => edit('<p>The mayor <b>said</b> no</p>', 'The mayor said no', '')).toThrow(
      expect.objectContaining({ extra: { nearest: expect.stringContaining('<b>said</b>') } }),
    );
  });

  it('is found wherever a comparison at each letter finds it', async () => {
    const letters = (minLength: number, maxLength: number) =>
      fc.string({ unit: fc.constantFrom('a', 'a', 'a', 'ב'), minLength, maxLength, size: 'max' });
    await fc.assert(
      fc.property(letters(0, 120), letters(1, 12), (text, part) => {
        const starts = Array.from(text, (_letter, at) => at).filter((at) => text.startsWith(part, at));
        expect(occurrences(text, part)).toEqual(starts);
      }),
      { seed: 16, numRuns: 1000 },
    );
  });

  it('comes a few at a time in a text of megabytes', () => {
    const edits = Array.from({ length: 41 }, () => ({ find: 'a', replace: 'b' }));
    expect(() => locateEdits('a'.repeat(5_000_000), edits)).toThrow('takes 40 edits a call');
  });

  it('never touches other paragraphs, and can be taken back', async () => {
    const words = fc.string({ unit: fc.constantFrom('a', 'ב', ' ', '"', '\\', '😀'), maxLength: 6 });
    await fc.assert(
      fc.property(fc.array(words, { minLength: 2, maxLength: 8 }), fc.nat(), fc.nat(), words, (bodies, a, b, added) => {
        const paragraphs = bodies.map((body, index) => `<p>[${index}]${body}</p>\n`);
        const mine = a % bodies.length;
        const theirs = (mine + 1 + (b % (bodies.length - 1))) % bodies.length;
        const before = paragraphs.join('');
        const present = paragraphs.with(theirs, `<p>${added}!</p>\n`).join('');
        const relied = edit(before, `[${mine}]`, added);
        const merged = merge({ base: before, ours: applySpans(before, relied), theirs: present }, { relied });
        const after = present.replace(`[${mine}]`, () => added);
        expect(merged).toMatchObject({ value: after, isApart: true });
        const undone = merge({ base: applySpans(before, relied), ours: before, theirs: after });
        expect(undone.value).toBe(present);
      }),
      { seed: 15, numRuns: 300 },
    );
  });
});
