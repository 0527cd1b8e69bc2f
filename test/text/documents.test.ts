import * as fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { parseFragment } from 'parse5';
import { describe, expect, it } from 'vitest';
import { readDocument, spansOfEdits, writeParts } from '../../server/text/documents/document.ts';
import { referencesOf } from '../../server/text/documents/references.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { FRAGMENTS } from './fragments.ts';
import { serialise } from './serialise.ts';

const read = (value: any) => readDocument(value, 'document');
const rolesOf = (value: any) => Object.fromEntries(read(value).parts.map(({ text, role }) => [text, role]));

const SIGNS = [...'<>&"\'[]\\-;:{}#=/ aש'.split(''), '😀', '-->', '&amp;', '";', '\\u0041'];
/** Between letters, so that it is never blank. */
const words = fc.string({ unit: fc.constantFrom(...SIGNS), maxLength: 8 }).map((text) => `Aa ${text} z`);

const inHtml = (text: string) => text.replace(/[&<>"'[\]😀]/gu, (sign) => `&#${sign.codePointAt(0)};`);
const inBlock = (data: unknown) =>
  JSON.stringify(data).replace(/[-<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
const asPhpJson = (data: unknown) =>
  JSON.stringify(data)
    .replaceAll('/', '\\/')
    .replace(/[^ -~]/g, (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`);

const html = fc
  .array(
    fc
      .tuple(fc.nat(6), words, words)
      .map(
        ([kind, a, b]) =>
          [
            `<p class=lead>${inHtml(a)} <strong>bold</strong>\r\n${inHtml(b)}</p>`,
            `<img alt="${inHtml(a)}" title='${inHtml(b)}' srcset="/a.jpg 1x, /b.jpg 2x">`,
            `<!-- wp:search ${inBlock({ label: a, align: 'left' })} /-->`,
            `<div>[box title="${inHtml(a)}" size=2]${inHtml(b)}[/box]</div>`,
            `<div data-settings="${inHtml(JSON.stringify({ title: a }))}" style="background:url(/c.png)"></div>`,
            `<ul><li>${inHtml(a)}<li>${inHtml(b)}</ul>`,
            `<script>if (a < b) go("x")</script>\n\n${inHtml(a)}<hr>`,
          ][kind]!,
      ),
    { minLength: 1, maxLength: 4 },
  )
  .map((pieces) => pieces.join('\n'));

const { layout } = fc.letrec<{ layout: any }>((tie) => ({
  layout: fc.record(
    {
      title: words,
      editor: html.map((text) => `<p>Start</p>${text}`),
      size: fc.nat(),
      items: fc.oneof({ maxDepth: 2 }, fc.constant([]), fc.array(tie('layout'), { maxLength: 2 })),
      packed: fc.oneof(
        { maxDepth: 2 },
        fc.constant('none'),
        tie('layout').map(serialise),
        tie('layout').map(asPhpJson),
      ),
    },
    { requiredKeys: ['title'] },
  ),
}));

/** One part of a value, rewritten from its start, which is before any inline tag. */
function changeOne(value: any, pick: number, text: string) {
  const document = read(value);
  const prose = document.parts.filter((part) => part.role === 'prose');
  const part = prose[pick % prose.length]!;
  const start = part.text.length - part.text.trimStart().length;
  const written: any = writeParts(document, [{ part, spans: [{ start, end: start + 2, text }] }]);
  return { document, part, written, expected: part.text.slice(0, start) + text + part.text.slice(start + 2) };
}

/** The tags and comments that a browser finds, with the names of their attributes. */
const outlineOf = (node: any): unknown[] => [
  node.nodeName,
  node.attrs?.map(({ name }: any) => name),
  node.childNodes?.map(outlineOf),
];

const keysOf = (json: string) => Object.keys(JSON.parse(json));

describe.each<[string, fc.Arbitrary<any>, (value: any) => unknown]>([
  ['HTML with blocks and shortcodes', html, (value) => outlineOf(parseFragment(value))],
  ['JSON that PHP wrote', layout.map(asPhpJson), keysOf],
  ['indented JSON', layout.map((data) => JSON.stringify(data, null, 1)), keysOf],
  ["a custom field's data", layout, Object.keys],
  ['serialised data', layout.map(serialise), (value) => read(value).format],
])('%s', (_format, values, structureOf) => {
  it('is written back as it was read', async () => {
    await fc.assert(
      fc.property(values, (value) => {
        const document = read(value);
        const edges = document.parts.map((part) => ({ part, spans: [{ start: 0, end: 0, text: '' }] }));
        expect(writeParts(document, edges)).toEqual(value);
        expect(spansOfEdits(document.parts.map((part) => ({ part, text: part.text })))).toEqual([]);
        expect(new Set(document.parts.map(({ path }) => path)).size).toBe(document.parts.length);
        expect(document.brokenParts).toBe(0);
      }),
      { seed: 41, numRuns: 100 },
    );
  });

  it('keeps every other part, and stays valid, when one part changes', async () => {
    await fc.assert(
      fc.property(values, fc.nat(), words, (value, pick, text) => {
        const { document, part, written, expected } = changeOne(value, pick, text);
        fc.pre(!/&amp;|<\/a|\[\/a/.test(expected) || part.flows === true);
        expect(structureOf(written)).toEqual(structureOf(value));
        expect(read(written).parts.map((each) => [each.path, each.text])).toEqual(
          document.parts.map((each) => [each.path, each === part ? expected : each.text]),
        );
      }),
      { seed: 42, numRuns: 200 },
    );
  });
});

describe('a document', () => {
  it.skipIf(lacks('PHP', findProgram('php')))('is serialised after a change just as PHP would have it', async () => {
    const samples = await fc.sample(fc.tuple(layout.map(serialise), fc.nat(), words), { seed: 43, numRuns: 100 });
    const written = samples.map((sample) => changeOne(...sample).written);
    const code =
      'echo json_encode(array_map(fn($s) => serialize(unserialize($s)), json_decode(stream_get_contents(STDIN))));';
    expect(JSON.parse(execFileSync('php', ['-r', code], { input: JSON.stringify(written) }).toString())).toEqual(
      written,
    );
  });

  it('is read from any text, with each part inside it', async () => {
    await fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 16, size: 'max' }), (text) => {
        for (const { passage } of read(text).parts) {
          const edges = [0, passage.stored.start, passage.stored.end, text.length];
          expect(edges).toEqual(edges.toSorted((a, b) => a - b));
        }
      }),
      { seed: 44, numRuns: 3000 },
    );
  });

  it('takes no change across a tag, no words in a number, and nothing in base64', () => {
    for (const value of ['<p>one <b>two</b></p>', '{"size":12}', `[raw]${btoa('<p>Some raw markup</p>')}[/raw]`]) {
      const document = read(value);
      expect(writeParts(document, [{ part: document.parts.at(-1)!, text: 'three' }])).toBeUndefined();
    }
  });

  it("tells a layout's words from its settings", () => {
    const settings = {
      title: 'sale',
      title_color: 'red',
      _css_classes: 'Big sale',
      justify_content: 'center',
      typography_font_family: 'Open Sans',
      selected_icon: { value: 'fas fa-star' },
      link: { url: '/offers', is_external: '' },
      className: 'Promo box',
      heading: 'h2',
      show_more_text: 'Show more',
      mystery: 'section',
      other: 'left top',
      motto: 'We never close.',
      header: { $$type: 'string', value: 'שלום' },
    };
    expect(rolesOf(JSON.stringify([{ id: 'a1', elType: 'widget', widgetType: 'heading', settings }]))).toEqual({
      a1: 'identifier',
      widget: 'identifier',
      heading: 'identifier',
      sale: 'prose',
      red: 'identifier',
      'Big sale': 'identifier',
      center: 'identifier',
      'Open Sans': 'identifier',
      'fas fa-star': 'identifier',
      '/offers': 'address',
      '': 'identifier',
      'Promo box': 'identifier',
      h2: 'choice',
      'Show more': 'prose',
      section: undefined,
      'left top': undefined,
      'We never close.': 'prose',
      string: 'identifier',
      שלום: 'prose',
    });
  });

  it('keeps the path of an item that has moved', () => {
    const items = [
      { id: 'a', title: 'One' },
      { id: 'b', title: 'Two' },
    ];
    const pathOf = (value: any) => read(value).parts.find(({ text }) => text === 'Two')!.path;
    expect([pathOf(items), pathOf(items.toReversed())]).toEqual(['/#b/title', '/#b/title']);
  });
});

describe('the references of a value', () => {
  it.each([
    [
      "a picture's class",
      '<img class="big wp-image-7" src="/a.jpg?x=1&amp;y=2" width="640">',
      { files: [7], addresses: ['/a.jpg?x=1&y=2'] },
    ],
    [
      'blocks',
      '<!-- wp:gallery {"ids":[1,2],"columns":3} /--><!-- wp:media-text {"mediaId":4} /--><!-- wp:block {"ref":5} /-->',
      { files: [1, 2, 4], records: [5] },
    ],
    [
      'shortcodes',
      '[gallery ids="1, 2" columns=3][caption id="attachment_4"][vc_single_image image="9"]',
      { files: [1, 2, 4], possibleIds: [9] },
    ],
    [
      "Elementor's picture",
      '[{"id":"123","elType":"widget","settings":{"image":{"url":"https:\\/\\/a.example\\/b.jpg","id":8}}}]',
      { files: [8], addresses: ['https://a.example/b.jpg'] },
    ],
    [
      'a srcset and a style',
      '<img srcset="/a.jpg 1x,/b,c.jpg 2x" style="background:url(&quot;/d.png&quot;)">',
      { addresses: ['/a.jpg', '/b,c.jpg', '/d.png'] },
    ],
    [
      'links in text',
      'See https://a.example/?p=3. [btn link="url:https%3A%2F%2Fa.example%2Fx|title:Go"]',
      { records: [3], addresses: ['https://a.example/?p=3', 'https://a.example/x'] },
    ],
    [
      'base64',
      `[raw]${btoa(encodeURIComponent('<img src="https://a.example/b.jpg">'))}[/raw]`,
      { addresses: ['https://a.example/b.jpg'] },
    ],
    ['serialised data', 'a:1:{s:4:"hero";i:6;}', { possibleIds: [6] }],
    ['a text that is only a number', '12', { possibleIds: [12] }],
    ['numbers in a sentence', '<p>12</p> of 14', {}],
  ])('are read from %s', (_where, value, found) => {
    expect(referencesOf(read(value))).toEqual({ files: [], records: [], addresses: [], possibleIds: [], ...found });
  });

  it("follow the field's role", () => {
    expect(referencesOf(readDocument([3, 4], 'file'))).toMatchObject({ files: [3, 4], possibleIds: [] });
    expect(referencesOf(readDocument(3, 'record'))).toMatchObject({ records: [3], possibleIds: [] });
    expect(referencesOf(readDocument(3, undefined))).toMatchObject({ files: [], possibleIds: [3] });
    expect(referencesOf(readDocument(3, 'identifier'))).toMatchObject({ files: [], possibleIds: [] });
  });
});
