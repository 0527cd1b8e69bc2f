import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { parseDocument, DomUtils } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import { readDocument, valueWith } from '../../server/text/documents/document.ts';
import { replaceIn } from '../../server/text/replacing/replace.ts';
import { Replacement } from '../../server/text/replacing/replacement.ts';
import { applySpans } from '../../server/text/spans.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { FRAGMENTS } from './fragments.ts';

function replaced(value: any, find: string, replace: string, role: any = 'document') {
  const document = readDocument(value, role);
  const { spans, leftAlone } = replaceIn(document, new Replacement(find, replace))!;
  return { value: valueWith(document, spans) as any, leftAlone: leftAlone.values().reduce((a, b) => a + b, 0) };
}

const awkward = fc.string({ unit: fc.constantFrom(...'<>&"\'[]\\-;:{} $aש'.split(''), '😀', '-->'), maxLength: 8 });

describe('replacing a text', () => {
  it.each([
    ['a phone number and its link', '<a href="tel:03-1">03-1</a>', '03-1', '04-2', '<a href="tel:04-2">04-2</a>', 0],
    [
      'a word, but not a class or a file name',
      '<p class="red">red <img src="/red.jpg" alt="red"></p>',
      'red',
      'blue',
      '<p class="red">blue <img src="/red.jpg" alt="blue"></p>',
      2,
    ],
    [
      'a word, but not a tag or an entity',
      '<strong>strong &amp; amp</strong>',
      'amp',
      'x',
      '<strong>strong &amp; x</strong>',
      1,
    ],
    [
      'a word, but not a bare link',
      '<p>Haifa https://a.example/Haifa</p>',
      'Haifa',
      'Acre',
      '<p>Acre https://a.example/Haifa</p>',
      1,
    ],
    [
      'an address, when that is what is asked',
      '<a href="https://old.example/a">x</a>',
      'old.example',
      'new.example',
      '<a href="https://new.example/a">x</a>',
      0,
    ],
    ['text that is stored as entities', '<p>R&amp;D צה&quot;ל</p>', 'R&D צה"ל', 'A<B', '<p>A&lt;B</p>', 0],
    ['lines that end in CRLF', '<p>a\r\nb</p>', 'a\nb', 'c', '<p>c</p>', 0],
    ['a long text after a near miss', `${'a'.repeat(50)}b`, `${'a'.repeat(40)}b`, 'c', `${'a'.repeat(10)}c`, 0],
    ['nothing in a script', '<script>call("x")</script>x', 'x', 'y', '<script>call("x")</script>y', 1],
    [
      "a shortcode's value, but not its name",
      '[phone label="phone"]',
      'phone',
      'a"]',
      '[phone label="a&quot;&#093;"]',
      1,
    ],
    [
      "a block's label, but not its settings",
      '<!-- wp:link {"label":"center","align":"center"} /-->',
      'center',
      'a-->"',
      '<!-- wp:link {"label":"a\\u002d\\u002d\\u003e\\u0022","align":"center"} /-->',
      1,
    ],
  ])('changes %s', (_what, before, find, replace, after, leftAlone) => {
    expect(replaced(before, find, replace)).toEqual({ value: after, leftAlone });
  });

  it.each([
    ['the word that differs', 'our <b>big</b> sale', 'our big sale', 'our big fair', 'our <b>big</b> fair'],
    ['words on both sides of one that stays', 'a <b>b and</b> c', 'a b and c', 'a x and y', 'a <b>x and</b> y'],
    ['words that are added', 'Acme <b>Ltd</b>', 'Acme Ltd', 'The Acme Ltd', 'The Acme <b>Ltd</b>'],
    ['a word that is dropped', 'a very <b>big</b> one', 'very big', 'big', 'a <b>big</b> one'],
    ['a word, and keeps how the others are spelt', 'O&#8217;Hara pub', "O'Hara pub", "O'Hara bar", 'O&#8217;Hara bar'],
    ['the end of one paragraph', '<p>a b</p><p>c</p>', 'b c', 'x c', '<p>a x</p><p>c</p>'],
    ['one kind of dash by another', 'a-b c–d e--f', '--', '—', 'a-b c–d e—f'],
    ['one kind of quote by another', '“a” "a"', '"a"', '“a”', '“a” “a”'],
    [
      'a host that is percent-encoded',
      '[a link="url:https%3A%2F%2Fold.example%2F"]',
      'old.example',
      'new.example/a',
      '[a link="url:https%3A%2F%2Fnew.example%2Fa%2F"]',
    ],
    ['a Hebrew path', '<a href="/%d7%90/">x</a>', '/א/', '/ב/', '<a href="/%D7%91/">x</a>'],
    ['an address that is typed encoded', '<a href="/a%20b">x</a>', '/a%20b', '/c%20d', '<a href="/c%20d">x</a>'],
    [
      'an address in a style',
      '<p style="background:url(/a.png)">',
      '/a.png',
      '/(b).png',
      '<p style="background:url(/%28b%29.png)">',
    ],
    [
      'an e-mail address',
      '<a href="mailto:a@b.example">a@b.example</a>',
      'a@b.example',
      'c@d.example',
      '<a href="mailto:c@d.example">c@d.example</a>',
    ],
    ['a field that is one link', 'https://a.example/x', '/x', '/y?a=1&b=2', 'https://a.example/y?a=1&b=2'],
    ['a text after a bare ampersand', '<p>R&D</p>', 'D', 'amp;', '<p>R&&#097;mp;</p>'],
    ['a text after a bare angle', '<p>a < b</p>', ' b', 'b', '<p>a <&#098;</p>'],
  ])('changes %s', (_what, before, find, replace, after) => {
    expect(replaced(before, find, replace)).toEqual({ value: after, leftAlone: 0 });
  });

  it.each([
    ['across_markup', 'big <b>sale</b>', 'big sale', 'discount'],
    ['across_markup', 'big <a href="/x">sale</a>', 'big sale', 'small fair'],
    ['across_markup', 'big<br>sale', 'big sale', 'discount'],
    ['across_markup', 'big\n\nsale', 'big sale', 'discount'],
    ['address', 'Write to sales@a.example', 'sale', 'deal'],
    ['address', '<a href="mailto:sales@a.example">x</a>', 'sale', 'deal'],
    ['address', '<a href="https://a.example/">x</a>', 'a.example', 'Our Shop'],
    ['address', '<a href="https://a--b.example/">x</a>', 'a-b.example', 'c.example'],
    ['no_room', '<img alt=sale>', 'sale', 'big fair'],
    ['unknown_role', '{"skin_of":"sale"}', 'sale', 'fair'],
    ['unknown_role', '<option value="sale">', 'sale', 'fair'],
    ['setting', '[box class="sale"]', 'sale', 'fair'],
    ['base64', `[raw]${btoa('<p>The big sale is on</p>')}[/raw]`, 'sale', 'fair'],
    ['markup', `[raw]${btoa('<p>The big sale is on</p>')}[/raw]`, 'VGhl', 'fair'],
  ])('leaves a match alone for the reason %s in %s', (reason, before, find, replace) => {
    expect(replaceIn(readDocument(before, 'document'), new Replacement(find, replace))).toEqual({
      spans: [],
      changed: 0,
      leftAlone: new Map([[reason, 1]]),
    });
  });

  it.each([undefined, 'identifier', 'choice', 'money'])('changes nothing in a field whose role is %s', (role) => {
    for (const value of ['Big sale', '<p>Big sale</p>', { title: 'Big sale' }]) {
      const { spans, leftAlone } = replaceIn(readDocument(value, role as any), new Replacement('sale', 'fair'))!;
      expect([spans, [...leftAlone.values()]]).toEqual([[], [1]]);
    }
  });

  it('takes a long text whose start stands at every letter', () => {
    expect(replaced(`${'a'.repeat(1_000_000)}b`, `${'a'.repeat(1999)}b`, 'c').value).toBe(`${'a'.repeat(998_001)}c`);
  });

  it('takes the replacement literally in plain text', () => {
    expect(replaced('Tom, a.b', 'a.b', '$& & co', 'prose').value).toBe('Tom, $& & co');
    expect(replaced('R&D\r\nDesk', 'R&D\nDesk', 'Q&A', 'prose').value).toBe('Q&A');
    expect(replaced('R&amp;D', 'R&D', 'Q&A', 'prose').value).toBe('Q&amp;A');
  });

  it("changes JSON's values, also those that PHP escaped, and leaves its keys", () => {
    expect(replaced('{"שם":"\\u05e9\\u05dd"}', 'שם', 'a"b', 'prose').value).toBe('{"שם":"a\\"b"}');
    expect(replaced({ text: ['text', 1] }, 'text', 'new').value).toEqual({ text: ['new', 1] });
  });

  it('leaves serialised data alone where it is broken already', () => {
    expect(replaced('a:1:{i:0;s:9:"old";}', 'old', 'new', 'prose')).toEqual({
      value: 'a:1:{i:0;s:9:"old";}',
      leftAlone: 1,
    });
  });

  it('keeps the structure of markup whatever is put in', async () => {
    const before = '<!-- wp:a {"label":"OLD"} --><p title="OLD" lang=\'x\'>OLD</p><!-- /wp:a -->';
    await fc.assert(
      fc.property(awkward, (text) => {
        const [comment, paragraph, ...rest] = parseDocument(replaced(before, 'OLD', text).value).children as any[];
        expect(JSON.parse(comment.data.slice(' wp:a '.length))).toEqual({ label: text });
        expect([paragraph.attribs, DomUtils.textContent(paragraph), rest.length]).toEqual([
          { title: text, lang: 'x' },
          text,
          1,
        ]);
      }),
      { seed: 18, numRuns: 300 },
    );
  });

  it('gives spans in order for any input, and never throws', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 14 }), (text) => {
        const { spans } = replaceIn(readDocument(text, 'document'), new Replacement('x', 'y'))!;
        const edges = spans.flatMap(({ start, end }) => [start, end]);
        expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        expect(applySpans(text, spans).replaceAll('y', 'x')).toBe(text);
      }),
      { seed: 19, numRuns: 2000 },
    );
  });

  it.skipIf(lacks('PHP', findProgram('php')))('gives serialised data that PHP reads back', async () => {
    const php = (code: string, input: unknown) =>
      JSON.parse(
        execFileSync('php', ['-r', `$in = json_decode(stream_get_contents(STDIN), true); echo json_encode(${code});`], {
          input: JSON.stringify(input),
        }).toString(),
      );
    const texts = await fc.sample(awkward, { seed: 20, numRuns: 100 });
    const before = php(
      `serialize(['OLD' => 'שלום OLD";', 'n' => [1.5, true, null, serialize(['title' => 'OLD'])]])`,
      null,
    );
    const changed = texts.map((text) => replaced(before, 'OLD', text, 'prose').value);
    const read = php(
      'array_map(fn($s) => [($a = unserialize($s))["OLD"], unserialize($a["n"][3])["title"]], $in)',
      changed,
    );
    expect(read).toEqual(texts.map((text) => [`שלום ${text}";`, text]));
  });
});
