import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { parseDocument, DomUtils } from 'htmlparser2';
import { describe, expect, it } from 'vitest';
import { readDocument, valueWith } from '../../server/text/documents/document.ts';
import { replaceIn } from '../../server/text/replacing/replace.ts';
import { Replacement } from '../../server/text/replacing/replacement.ts';
import { applySpans } from '../../server/text/spans.ts';
import { findProgram, lacks } from '../support/programs.ts';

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
    const pieces = [
      'a:1:{',
      's:1:"',
      'x',
      '";',
      '}',
      '{"',
      '":',
      '"',
      '<a ',
      'alt=',
      '>',
      '<!-- wp:a ',
      '-->',
      '[s ',
      ']',
      '&',
      '\\',
      'ש',
    ];
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14 }), (text) => {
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
