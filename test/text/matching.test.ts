import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readDocument } from '../../server/text/documents/document.ts';
import { Finder } from '../../server/text/matching/finder.ts';
import { fold } from '../../server/text/matching/fold.ts';
import { searchableText } from '../../server/text/matching/reading.ts';
import { hitsIn } from '../../server/text/matching/search.ts';

function found(value: string, text: string) {
  const hits = [...hitsIn(readDocument(value, 'document'), new Finder(text, 'loose'))];
  return hits.map(({ stored }) => value.slice(stored.start, stored.end));
}

describe('a search', () => {
  it.each([
    ['an accent that was typed apart', 'RENÉE', 'Rene\u0301e'],
    ['what WordPress shows as a dash and an ellipsis', 'wait — no…', 'wait --- no...'],
    ['gershayim that were typed as two quotes', 'צה״ל', "צה''ל"],
    ['spaces of any kind', 'a b c', 'a&nbsp;b\r\n  c'],
    ['a word with a soft hyphen', 'harbour', 'har&shy;bour'],
    ['a Greek word that goes on', 'ΟΔΟΣ', 'οδοσ'],
    ['two paragraphs', 'one two', 'one</p>\n<p>two'],
    ['a Hebrew address', '/שלום', '/%d7%a9%d7%9c%d7%95%d7%9d'],
    ['a mark of direction alone', '\u200f', '&rlm;'],
    ['markup', '<EM>', '<em>'],
    ['a shortcode', '[gallery', '[gallery'],
  ])('finds %s', (_what, text, stored) => {
    expect(found(`<p>İ (${stored}α]</p>`, text)).toEqual([stored]);
  });

  it('finds a text that is stored as entities under a key that says nothing', () => {
    expect(found('{"who":"O\\u0026#8217;Hara"}', 'o’hara')).toEqual(['O\\u0026#8217;Hara']);
  });

  it('finds no half of a character, and nothing that runs from one setting into the next', () => {
    expect(found('<p>“a” b…</p>', "'a")).toEqual([]);
    expect(found('<p>b…</p>', 'b.')).toEqual([]);
    expect(found('<img alt="one" title="two">', 'one two')).toEqual([]);
  });

  it('finds nothing that an index of the searchable text would miss, and all that a reader sees', async () => {
    const pieces = [
      'a',
      'B',
      'ב',
      ' ',
      '\n',
      '-',
      '–',
      '"',
      '’',
      '&amp;',
      '&#8217;',
      '%20',
      '<b>',
      '</b>',
      '<p>',
      'İ',
      'Σ',
      '…',
      '.',
    ];
    const texts = (maxLength: number) =>
      fc.string({ unit: fc.constantFrom(...pieces), minLength: 1, maxLength, size: 'max' });
    let matches = 0;
    await fc.assert(
      fc.property(texts(30), texts(2), (value, text) => {
        const document = readDocument(value, 'document');
        const isFound = found(value, text).length > 0;
        if (isFound) matches++;
        expect(!isFound || searchableText(document).includes(fold(text))).toBe(true);
        for (const part of document.parts) expect(found(value, part.text)).not.toEqual([]);
      }),
      { seed: 45, numRuns: 1000 },
    );
    expect(matches).toBeGreaterThan(200);
  });
});
