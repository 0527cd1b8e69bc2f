import { describe, expect, it } from 'vitest';
import { parseJson } from '../../server/common/json.ts';
import { readDocument } from '../../server/text/documents/document.ts';
import { spansBetween } from '../../server/text/merging/merge-markup.ts';
import { merge } from '../../server/text/merging/merge.ts';
import { applySpans } from '../../server/text/spans.ts';
import { blocks, paragraph } from '../support/blocks.ts';
import { seededDice } from '../support/dice.ts';
import { serialise } from './serialise.ts';

const of = (base, ours, theirs, options = {}) => merge({ base, ours, theirs }, options);
const choosing = (choice) => ({ choose: () => choice });

describe('changes to different paragraphs', () => {
  it.each([
    ['<p>one</p><p>two</p>', '<p>one</p><p>2</p>', '<p>ONE!</p><p>two</p>', '<p>ONE!</p><p>2</p>'],
    ['one\ntwo', 'one\n2', 'one\ntwo\nthree', 'one\n2\nthree'],
    [blocks('a', 'b', 'c'), blocks('a', 'c'), blocks('A', 'b', 'c', 'd'), blocks('A', 'c', 'd')],
    [blocks('a x', 'b x'), blocks('a y', 'b y'), blocks('a x', 'new', 'b x'), blocks('a y', 'new', 'b y')],
    ['a b\nc d\ne f', 'a B\nc d\ne f', 'c d\ne f\na b', 'c d\ne f\na B'],
    ['<p>a</p><p>b c</p>', '<p>a</p><p>b C</p>', '<div><p>a</p><p>b c</p></div>', '<div><p>a</p><p>b C</p></div>'],
    ['a\nx\nb\nc\nx\nd', 'a\nx\nb\nc\nY\nd', 'c\nx\nd', 'c\nY\nd'],
  ])('are both kept (%#)', (base, ours, theirs, value) => {
    expect(of(base, ours, theirs)).toEqual({ value, passages: [], isApart: true, isResolved: true });
  });

  it.each([
    ['changed', '<p>one</p><p>not two</p>'],
    ['removed', '<p>one</p>'],
    ['copied', '<p>one</p><p>two</p><p>two</p>'],
    ['changed in the same way', '<p>one</p><p>2</p>'],
  ])('are not apart when our paragraph was %s', (_how, theirs) => {
    expect(of('<p>one</p><p>two</p>', '<p>one</p><p>2</p>', theirs).isApart).toBe(false);
  });

  it('are not apart when a cell that stands twice has a new neighbour, or a paragraph relied on changed', () => {
    expect(of('Parking\nYes\nBar\nYes', 'Parking\nNo\nBar\nYes', 'Pool\nYes\nBar\nYes').isApart).toBe(false);
    const texts = ['Intro\nEnd', 'Intro\nNew\nEnd', 'Other\nEnd'];
    expect(of(...texts).isApart).toBe(true);
    expect(of(...texts, { relied: [{ start: 0, end: 5 }] }).isApart).toBe(false);
  });
});

describe('changes to one paragraph', () => {
  it('are combined where they are to different words', () => {
    const merged = of('<p>The mayr spoke.</p>', '<p>The mayor spoke.</p>', '<p>The mayr spoke twice.</p>');
    expect(merged).toMatchObject({ value: '<p>The mayor spoke twice.</p>', isApart: false, isResolved: true });
  });

  it('clash on the same words, and are settled passage by passage', () => {
    const texts = [
      blocks('Opens at 9 daily.', 'Same.', 'Call 03-555-1234.'),
      blocks('Opens at 10 daily.', 'Same.', 'Call 03-777-1234.'),
      blocks('Opens at 8 daily, rain or shine.', 'Same.', 'Call 03-555-9999.'),
    ];
    const { passages, isResolved, value } = of(...texts);
    expect([passages.length, isResolved, value]).toEqual([2, false, texts[2]]);
    const choices = { [passages[0].id]: 'ours', [passages[1].id]: { text: paragraph('Write to us.') } };
    expect(of(...texts, { choose: (id) => choices[id] })).toMatchObject({
      value: blocks('Opens at 10 daily, rain or shine.', 'Same.', 'Write to us.'),
      isResolved: true,
    });
    expect(of(texts[0], texts[1], texts[2].replace('8', '7'), { choose: (id) => choices[id] }).isResolved).toBe(false);
  });

  it("never cross two elements, nor take a person's text that leaves one open", () => {
    const texts = ['<p>one two three</p>', '<p><b>one two</b> three</p>', '<p>one <i>two three</i></p>'];
    expect(of(...texts).isResolved).toBe(false);
    expect(of(...texts, choosing('ours')).value).toBe(texts[1]);
    expect(of(...texts, choosing({ text: '<p>mine' })).isResolved).toBe(false);
  });

  it('keep two new paragraphs at one spot, but not two first texts', () => {
    expect(of('a', 'a\nours', 'a\ntheirs').value).toBe('a\ntheirs\nours');
    expect(of('', '<p>ours</p>', '<p>theirs</p>').isResolved).toBe(false);
  });
});

describe('data', () => {
  const page = (...widgets) => widgets.map(([id, text]) => ({ id, settings: { editor: text } }));
  const base = page(['a1', '<p>One "שלום"</p><p>Two</p>'], ['b2', 'Three']);
  const ours = page(['a1', '<p>1 "שלום"</p><p>Two</p>'], ['b2', 'Three'], ['c3', 'Ours']);
  const theirs = page(['z9', 'Theirs'], ['a1', '<p>One "שלום"</p><p>שתיים</p>'], ['b2', 'Three']);
  const merged = page(['z9', 'Theirs'], ['a1', '<p>1 "שלום"</p><p>שתיים</p>'], ['b2', 'Three'], ['c3', 'Ours']);

  it.each([
    ['JSON', (value) => JSON.stringify(value).replaceAll('/', '\\/')],
    ['indented JSON', (value) => JSON.stringify(value, null, 2)],
    ['serialised data', serialise],
    ['JSON in serialised data', (value) => serialise({ layout: JSON.stringify(value) })],
    ['a value', (value) => value],
  ])('merges by member and then by paragraph, as %s', (_name, spell) => {
    expect(of(spell(base), spell(ours), spell(theirs))).toMatchObject({ value: spell(merged), isApart: true });
  });

  it("shows a clashing text as it reads, and spells a person's own", () => {
    const texts = ['a "b"', 'a "c"', 'a "d"'].map((text) => serialise({ text }));
    expect(of(...texts).passages).toMatchObject([{ kind: 'text', base: 'a "b"', ours: 'a "c"', theirs: 'a "d"' }]);
    expect(of(...texts, choosing({ text: 'שלי' })).value).toBe(serialise({ text: 'שלי' }));
  });

  it('clashes where one side removed what the other changed, or both gave one key, or it does not parse', () => {
    expect(of({ a: 'x', b: 1 }, { b: 1 }, { a: 'y', b: 1 }).isResolved).toBe(false);
    expect(of({ b: 1 }, { a: 1, b: 1 }, { b: 1, a: 2 }, choosing('ours')).value).toEqual({ a: 1, b: 1 });
    expect(of('{"a":"x y"}', '{"a":"X y"}', '{"a":"x Y"', choosing({ text: '{' })).isResolved).toBe(false);
  });

  it('merges lists, and takes a plain value whole', () => {
    expect(of([1, 2], [2, 3], ['4', '2', '1'], { shape: 'set' }).value).toEqual(['4', '2', 3]);
    expect(of([1, 2, 3], [1, 2, 3, 4], [2, 3]).value).toEqual([2, 3, 4]);
    const dates = ['2027-01-01 09:00', '2027-01-02 09:00', '2027-01-01 10:00'];
    expect(of(...dates, { shape: 'whole' }).isResolved).toBe(false);
    expect([of(1, 2, 3).isResolved, of(1, 2, 3, choosing('ours')).value]).toEqual([false, 2]);
  });
});

describe('whatever both sides do', () => {
  function editing(seed) {
    const { below, pick } = seededDice(seed);
    let words = 0;
    const word = (author) => `${author}${++words}x`;
    const paragraph = (author) => Array.from({ length: 2 + below(4) }, () => pick([word(author), 'the']));
    const base = Array.from({ length: 1 + below(5) }, () => paragraph('old'));
    const edited = (author) => {
      const text = structuredClone(base);
      for (let edits = 1 + below(3); edits > 0 && text.length > 0; edits--) {
        const at = below(text.length);
        const [own, from] = [text[at], below(text[at].length)];
        const tag = pick(['b', 'i']);
        pick([
          () => own.splice(from, below(2), word(author)),
          () => own.splice(from, 2, `<${tag}>${own.slice(from, from + 2).join(' ')}</${tag}>`),
          () => text.splice(at, below(2), paragraph(author)),
          () => text.splice(at, 1),
          () => text.splice(at, 1, own.slice(0, from + 1), [...own.slice(from + 1), word(author)]),
          () => text.splice(below(text.length), 0, ...text.splice(at, 1)),
        ])();
      }
      return text;
    };
    return { texts: [base, edited('ours'), edited('theirs')].map((text) => text.map((it) => it.join(' '))), pick };
  }

  function isWellFormed(html) {
    const open = [];
    for (const [, closes, name] of html.matchAll(/<(?:!-- )?(\/?)([\w:]+)/g))
      if (!closes) open.push(name);
      else if (open.pop() !== name) return false;
    return open.length === 0;
  }

  it.each([
    ['blocks', (texts) => blocks(...texts), isWellFormed],
    ['lines', (texts) => texts.join('\n\n'), isWellFormed],
    ['JSON', (texts) => JSON.stringify(texts.map((text) => ({ text }))), (text) => parseJson(text) !== undefined],
    ['serialised data', serialise, (text) => readDocument(text, 'document').format === 'serialised'],
  ])('%s stay valid under any choice, and no word is lost or brought back unchosen', (_name, spell, isValid) => {
    let settled = 0;
    for (let seed = 0; seed < 500; seed++) {
      const { texts, pick } = editing(seed);
      const [base, ours, theirs] = texts.map(spell);
      const chosen = of(base, ours, theirs, { choose: () => pick(['ours', 'theirs', undefined]) });
      expect(isValid(chosen.value) && isWellFormed(chosen.value), `seed ${seed}`).toBe(true);
      expect(applySpans(base, spansBetween(base, ours))).toBe(ours);

      const { value, isResolved } = of(base, ours, theirs);
      const [old, own, other, kept] = [base, ours, theirs, value].map((text) => new Set(text.match(/[a-z]+\d+x/g)));
      expect([...other.difference(old).difference(kept)], `seed ${seed}`).toEqual([]);
      if (!isResolved) continue;
      settled++;
      const expected = own.intersection(other).union(own.union(other).difference(old));
      expect(kept, `seed ${seed}`).toEqual(expected);
    }
    expect(settled).toBeGreaterThan(150);
  });

  it('a text of megabytes merges, and endless cells that are alike clash rather than cost more', () => {
    const long = Array.from({ length: 40_000 }, (_, at) => paragraph(`Paragraph ${at} of a long report.`)).join('\n\n');
    const [ours, theirs] = [long.replaceAll('5 of a long', '5 of a short'), long.replace(' 777 ', ' seven ')];
    expect(of(long, ours, theirs).value === ours.replace(' 777 ', ' seven ')).toBe(true);

    const rows = (seed) => Array.from({ length: 100_000 }, (_, at) => ((at * at * seed) % 7 > 2 ? 'y\n' : 'n\n'));
    expect(of(rows(1).join(''), rows(2).join('') + 'y', rows(3).slice(9).join('')).isApart).toBe(false);
    for (const endless of ['<!-- ', '<a "', '[a ', '<b>', '.', ' '].map((start) => start.repeat(100_000)))
      expect(of(`a\n${endless}`, `a\nb ${endless}`, `c\n${endless}`).value === `c\nb ${endless}`).toBe(true);
  });
});
