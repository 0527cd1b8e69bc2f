import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { occurrences } from '../../server/text/occurrences.ts';
import { locateEdits } from '../../server/text/replacing/edits.ts';
import { applySpans, invertSpans, rebaseSpans, refindSpans } from '../../server/text/spans.ts';
import { seededDice } from '../support/dice.ts';

const edit = (text: string, find: string, replace: string) => locateEdits(text, [{ find, replace }]);

function onto(before: string, find: string, replace: string, present: string) {
  const moved = rebaseSpans(before, edit(before, find, replace), present);
  return moved && applySpans(present, moved);
}

describe('an edit to part of a text', () => {
  it('keeps a change that a colleague made to another paragraph', () => {
    expect(onto('<p>one</p><p>two</p>', 'two', '2', '<p>ONE!</p><p>two</p>')).toBe('<p>ONE!</p><p>2</p>');
    expect(onto('one\ntwo', 'two', '2', 'one\ntwo\nthree')).toBe('one\n2\nthree');
  });

  it.each([
    ['changed', '<p>one</p><p>not two</p>'],
    ['removed', '<p>one</p>'],
    ['copied', '<p>one</p><p>two</p><p>two</p>'],
  ])('is refused when its own paragraph was %s', (_how, present) => {
    expect(onto('<p>one</p><p>two</p>', 'two', '2', present)).toBeUndefined();
  });

  it('tells two equal paragraphs apart by their neighbours', () => {
    const before = '<p>a</p><p>x</p><p>b</p><p>c</p><p>x</p><p>d</p>';
    const second = [{ start: before.lastIndexOf('x'), end: before.lastIndexOf('x') + 1, text: 'Y' }];
    const present = '<p>c</p><p>x</p><p>d</p>';
    expect(applySpans(present, rebaseSpans(before, second, present)!)).toBe('<p>c</p><p>Y</p><p>d</p>');
    expect(rebaseSpans(before, second, '<p>a</p><p>x</p><p>b</p>')).toBeUndefined();
  });

  it('is found again by its words when a person asks for that', () => {
    const present = 'Do call me today';
    expect(applySpans(present, refindSpans('Call me', edit('Call me', 'me', 'us'), present)!)).toBe('Do call us today');
  });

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

  it('is refused, rather than placed at any cost, among endless cells that are alike', () => {
    const { chance } = seededDice(1);
    const rows = (count: number) => Array.from({ length: count }, () => (chance(50) ? 'y\n' : 'n\n')).join('');
    const rebased = (before: string) => {
      const spans = [...before.matchAll(/y/g)].map(({ index }) => ({ start: index, end: index + 1, text: 'Y' }));
      return rebaseSpans(before, spans, `${before}A colleague's line`);
    };
    expect(rebased(rows(1000))).toBeDefined();
    expect(rebased(rows(100_000))).toBeUndefined();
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
        const moved = rebaseSpans(before, edit(before, `[${mine}]`, added), present)!;
        const after = applySpans(present, moved);
        expect(after).toBe(present.replace(`[${mine}]`, () => added));
        expect(applySpans(after, invertSpans(present, moved))).toBe(present);
      }),
      { seed: 15, numRuns: 300 },
    );
  });
});
