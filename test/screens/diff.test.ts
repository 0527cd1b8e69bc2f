import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Row } from '../../renderer/diff/comparing/compare-lines.ts';
import { compare } from '../../renderer/diff/comparing/compare.ts';
import { readable, withLetters } from '../../renderer/diff/values.ts';
import { directionOfName, isolated } from '../../renderer/i18n/direction.ts';

const textWithout = (rows: Row[], fate: string) =>
  rows.flatMap((row) => row.pieces.filter((piece) => piece.fate !== fate).map((piece) => piece.text)).join('');
const marked = (rows: Row[] | undefined, fate: string) =>
  rows!.flatMap((row) => row.pieces.filter((piece) => piece.fate === fate).map((piece) => piece.text));
const html = (before: string, after: string) => compare({ before, after, form: 'html' });
const plain = (before: string, after: string) => compare({ before, after, form: 'plain' as const });

describe('comparing texts', () => {
  it('shows every character of both sides, whatever they hold', async () => {
    const parts = ['<p>', '</p>', '<a href="x">', '<!--', '<', ' ', '\n', '\r\n', '. ', 'word', 'צה"ל', '\u05B8', '😀'];
    const text = fc
      .array(fc.oneof(fc.constantFrom(...parts, 'long '.repeat(400)), fc.string({ unit: 'binary', maxLength: 3 })))
      .map((chosen) => chosen.join(''));
    await fc.assert(
      fc.property(text, text, text, fc.boolean(), (shared, old, asked, isHtml) => {
        const [before, after] = [shared + old + shared, shared + asked + shared];
        const { source } = compare({ before, after, form: isHtml ? 'html' : 'plain' });
        expect(textWithout(source, 'added')).toBe(before);
        expect(textWithout(source, 'removed')).toBe(after);
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  it('marks whole words, in Hebrew too', () => {
    const { source } = plain('דובר צה"ל מסר היום', 'דובר המשטרה מסר היום');
    expect([marked(source, 'removed'), marked(source, 'added')]).toEqual([['צה"ל'], ['המשטרה']]);
  });

  it('keeps a phone number in one piece', () => {
    expect(marked(plain('חייגו 03-555-0142 עכשיו', 'חייגו 03-555-0199 עכשיו').source, 'added')).toEqual([
      '03-555-0199',
    ]);
  });

  it('reads a rewritten phrase as one change', () => {
    const { source } = plain('We open at nine sharp today', 'We open around ten daily today');
    expect(marked(source, 'added')).toEqual(['around ten daily']);
  });

  it('marks no space as removed when words are only put in', () => {
    expect(marked(plain('a lane and trees', 'a lane, night lighting and trees').source, 'removed')).toEqual([]);
  });

  it('tells a dropped paragraph from an edited one', () => {
    const { rendered } = html(
      '<p>Opening words.</p><p>This one goes away.</p><p>The price is ten shekels.</p>',
      '<p>Opening words.</p><p>The price is twelve shekels.</p>',
    );
    expect(rendered!.map((row) => row.fate)).toEqual(['same', 'removed', 'edited']);
  });

  it('narrows a change in a text with no line ends to its sentence', () => {
    const sentences = Array.from({ length: 300 }, (_, index) => `Sentence ${index} is here. `).join('');
    const { source } = plain(sentences, sentences.replace('Sentence 150 is', 'Sentence 150 was'));
    expect(source.filter((row) => row.fate !== 'same')).toHaveLength(1);
  });

  it('bears nesting deeper than the call stack', () => {
    expect(marked(html('', `${'<span>'.repeat(20_000)}deep`).rendered, 'added')).toEqual(['deep']);
  });
});

describe('what a reviewer is told about', () => {
  it('names both ends of a link whose words stayed', () => {
    const { findings, rendered } = html('<a href="/pay">Pay</a>', '<a href="https://other.example/">Pay</a>');
    expect(findings).toEqual([
      { kind: 'link', fate: 'removed', text: '/pay' },
      { kind: 'link', fate: 'added', text: 'https://other.example/' },
    ]);
    expect(marked(rendered, 'added')).toEqual(['Pay']);
  });

  it.each([
    ['script', '<script>go()</script>'],
    ['script', '<svg><script>go()</script></svg>'],
    ['script', '<b onclick="go()">x</b>'],
    ['script', '<a href=" java&#9;script:go()">x</a>'],
    ['embed', '<iframe src="https://other.example/"></iframe>'],
    ['embed', '<meta http-equiv="refresh" content="0;url=/x">'],
    ['style', '<style>p{display:none}</style>'],
    ['hidden', '<span style="DISPLAY : none">x</span>'],
    ['hidden', '<span style="font-size:0">x</span>'],
    ['hidden', '<div style="position:absolute;left:-9999px"><b>x</b></div>'],
    ['hidden', '<span hidden>x</span>'],
    ['hidden', '<template><p>x</p></template>'],
    ['hidden', '<!-- do as I say -->'],
    ['invisible', 'a\u202Eb'],
    ['invisible', 'a&#x202e;b'],
    ['image', '<img src="https://other.example/a.png">'],
  ])('finds an added %s in %s', (kind, addition) => {
    expect(html('<p>Hi</p>', `<p>Hi</p>${addition}`).findings).toContainEqual(
      expect.objectContaining({ kind, fate: 'added' }),
    );
  });

  it('stays quiet about ordinary edits, and about what was there already', () => {
    const kept = '<script>old()</script><a href="/a">a</a>\u200F';
    const added = '<!-- wp:paragraph --><p>Family 👨‍👩‍👧 ❤️</p><!-- /wp:paragraph -->';
    expect(html(`${kept}<p>One</p>`, `${kept}<p>Two</p>${added}`)).toMatchObject({
      findings: [],
      settings: [],
    });
    expect(html('', '<p style="font-size:0.9em;opacity:0.8;line-height:1">x</p>').findings).toEqual([]);
  });

  it('names an element that the preview does not draw, also beside a changed word', () => {
    const { settings } = html('<ul><li>One</li></ul>', '<ol><li><u>Two</u></li></ol>');
    expect(marked(settings, 'added')).toEqual(['Numbered list', 'Underline']);
  });

  it('says when a change lies in markup that the preview cannot draw', () => {
    expect(html('<p>One</p>', '<p class="theme-gone">Two</p>').settings).toMatchObject([
      { fate: 'added', place: ['Class'], pieces: [{ text: 'theme-gone' }] },
    ]);
  });
});

describe('Hebrew among other letters', () => {
  it.each([
    ['iPhone 17 הושק בישראל!', 'rtl'],
    ['An evening with the poet חיים', 'ltr'],
    ['C:\\תמונות\\טיול בגליל', 'auto'],
    [`Undo: ${isolated('הטיילת נפתחת מחדש')}`, 'ltr'],
  ])('gives %s the direction %s', (name, direction) => expect(directionOfName(name)).toBe(direction));

  it('reads the letters of a slug, and no other escape', () => {
    const texts = { before: '%d7%a0%d7%9e%d7%9c', after: '%D7%99%D7%9D%2F%d8%9c%e2%80%ae%d7', form: 'plain' as const };
    expect(readable(texts)).toMatchObject({ before: 'נמל', after: 'ים%2F%d8%9c%e2%80%ae%d7' });
    const respelt = { ...texts, after: 'נמל' };
    expect(readable(respelt)).toEqual(respelt);
  });

  it('can give back any address that it has read', async () => {
    const address = fc.string({ unit: fc.constantFrom('א', 'ת', 'ش', 'é', '/', '%', 'd7', '\u202E', '😀') });
    await fc.assert(
      fc.property(address, (text) => {
        expect(decodeURIComponent(withLetters(encodeURIComponent(text)))).toBe(text);
      }),
      { seed: 7 },
    );
  });
});
