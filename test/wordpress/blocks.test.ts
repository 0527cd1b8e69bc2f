import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { storedContent } from '../../server/sites/wordpress/adapters/blocks/blocks.ts';
import { lacksChromium, launchChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

const block = (name: string, html: string, json = '') =>
  `<!-- wp:${name} ${json && `${json} `}-->\n${html}\n<!-- /wp:${name} -->`;
const asNew = (text: string) => storedContent(text, '', 'written');
const namesIn = (content: string) => [...content.matchAll(/<!-- wp:([\w-]+)/g)].map(([, name]) => name).join(' ');

const ARTICLE = `## שעות פתיחה

צה"ל & **friends** at [the harbour](https://example.com/?a=1&b=2).
A second line.

- One
  1. Inner
- Two

| Day | Hours |
| :-- | --: |
| Sunday | 9–5 |

> Worth it.

![Boats](/boats.jpg "At dawn")

[Book now](/book/){.button}`;

/** What an agent writes, and the blocks that it becomes. */
const WRITTEN: [string, string][] = [
  [ARTICLE, 'heading paragraph list list-item list list-item list-item table quote paragraph image buttons button'],
  ['Just words.\r\n\r\nAnd 1 < 2 & more\r\nbelow', 'paragraph paragraph'],
  ['# One\n\n###### Six\n\n---\n\n```js\nif (a < b) run([x]);\n\n// done\n```', 'heading heading separator code'],
  [
    '- spaced\n\n- list\n\n  with more\n\nThen\n\n3. three\n4. four',
    'list list-item list-item paragraph list list-item list-item',
  ],
  [
    '<h3 id="faq" class="big">FAQ</h3><p class="lead" id="top">Lead</p><ul class="ticks" id="l"><li>a</li></ul>',
    'heading paragraph list list-item',
  ],
  [
    '<p dir="rtl">שלום</p><p style="text-align: center">Mid</p><h2 style="text-align:right">Right</h2>',
    'paragraph paragraph heading',
  ],
  [
    '<div>\n    <p>Indented</p>\n\n    <ol start="5">\n      <li>Five</li>\n    </ol>\n</div>',
    'paragraph list list-item',
  ],
  ['<P>Shouted <B>and open<p>Next<ul><li>one<li>two</ul>', 'html'],
  ['<p>One<p>Two<ul><li>one<li>two</ul>', 'paragraph paragraph list list-item list-item'],
  [
    '<blockquote><p>Said</p><cite>Someone</cite></blockquote><blockquote>Bare</blockquote>',
    'quote paragraph quote paragraph',
  ],
  [
    '<figure><a href="/big.jpg" target="_blank" rel="noopener"><img src="/a.jpg" alt=\'A "b"\' class="wp-image-7 aligncenter"></a><figcaption>Seen <em>here</em></figcaption></figure>',
    'image',
  ],
  ['<img src="/a.jpg" width="200" height="100"><img src="/b.jpg" width="200">', 'image image'],
  ['<table><caption>Fees</caption><tr><th scope="row">A</th><td>1</td></tr></table>', 'table'],
  ['<table><tr><td colspan="2">Wide</td></tr></table>', 'html'],
  [
    '<a class="btn" href="/a" target="_blank" rel="noopener">A</a> <a class="button" href="/b">B</a>',
    'buttons button button',
  ],
  ['<p style="color:red">Red</p><iframe src="/embed"></iframe><script>if (1 < 2) go();</script>', 'html html html'],
  [
    '**Before**\n\n[gallery ids="1,2" link="file"]\n\n<!--more-->\n\nhttps://example.com/video',
    'paragraph shortcode more paragraph',
  ],
  [`${block('paragraph', '<p>Mine</p>')}\n\n## Theirs`, 'paragraph heading'],
];

/** Markup that the editor does not accept, and the fix that the agent is given. */
const BROKEN: [string, string][] = [
  [block('heading', '<h3>Hours</h3>'), '{"level":3}'],
  [block('paragraph', '<p>One</p><p>Two</p>'), 'one <p>…</p> and nothing beside it'],
  [block('paragraph', '<p style="color:red">Red</p>'), 'remove the style'],
  [block('list', '<ol><li>One</li></ol>'), '{"ordered":true}'],
  [block('image', '<p><img src="/a.jpg"></p>'), '<figure class="wp-block-image">'],
  [block('button', '<a href="/">Go</a>'), 'wp-block-button__link'],
  [block('columns', '<section>Side</section>'), 'wp-block-columns'],
];

describe('what an agent writes into a body', () => {
  it.each(WRITTEN)('becomes blocks: %j', (text, names) => {
    expect(namesIn(asNew(text))).toBe(names);
    expect(asNew(asNew(text))).toBe(asNew(text));
  });

  it('keeps whole what no block can hold', () => {
    for (const html of [
      '<div class="x"><p>a<p>b</div>',
      '<form><input name="a"></form>',
      '<video src="a.mp4">',
      '<div class="open">to the <b>end',
      '<div>'.repeat(500),
    ])
      expect(asNew(html)).toBe(block('html', html));
    expect(asNew('[vc_row][vc_column]Text[/vc_column][/vc_row]')).not.toContain('wp:');
  });

  it.each([
    ...BROKEN,
    ['<!-- wp:paragraph --><p>Open</p>', 'end it with <!-- /wp:paragraph -->'],
    ['<p>Stray</p><!-- /wp:paragraph -->', 'closes nothing'],
    ['<!--wp:paragraph--><p>Tight</p><!--/wp:paragraph-->', 'with those spaces'],
    [block('heading', '<h3>A</h3>', '{level:3}'), 'double quotes'],
  ])('is refused with its fix: %j', (text, fix) => {
    expect(() => asNew(text)).toThrow(fix);
  });

  it.each([
    ['If x<y then go.\n\nIt is <b>so</b>', 'If x&lt;y then go.'],
    ['Ends with a<b and more', 'a&lt;b and more'],
    ['<a title="a<b" href="/">Link</a>', '<a title="a<b" href="/">'],
    ['<script>if (a<b) go()</script>', 'if (a<b) go()'],
    ['Write to <dana@example.com>', 'href="mailto:dana@example.com"'],
    ['## Size\n\n5*3*2, *2700 or *3456', '5*3*2, *2700 or *3456'],
    [`${'> '.repeat(20_000)}deep`, 'deep'],
  ])('keeps signs that only look like markup, case %#', (text, kept) => {
    expect(asNew(text)).toContain(kept);
  });

  it('is not refused for a fault that was there before', () => {
    const old = block('heading', '<h3>Hours</h3>');
    expect(storedContent(old.replace('Hours', 'Times'), old, 'edited')).toContain('Times');
    expect(() => storedContent(`${old}${old}`, old, 'edited')).toThrow('level');
  });

  it('leaves a Classic article Classic, with its own paragraphs as they were', () => {
    const old = 'First *line*\r\nsecond\r\n\r\n- a dash of its own\r\n\r\n';
    expect(storedContent(`${old}## More\n\nWith **weight**`, old, 'written')).toBe(
      `${old}<h2>More</h2>\n<p>With <strong>weight</strong></p>`,
    );
    expect(storedContent(old.replace('dash', 'line'), old, 'written')).toBe(old.replace('dash', 'line'));
    expect(() => storedContent(old + block('paragraph', '<p>New</p>'), old, 'edited')).toThrow('Classic');
  });

  it("stays Classic in a type that WordPress edits without blocks, such as a shop's products", () => {
    expect(storedContent('**Warm**', '', 'written', 'product')).toBe('<p><strong>Warm</strong></p>');
  });

  it('loses no word of any mixture of tags', () => {
    const pieces =
      '<p> </p> <div> </div> <ul> </ul> <li> </li> <b> </b> <table> <tr> <td> </table> <blockquote> </blockquote> <h2> <pre> </pre> <figure> <cite> <br> <hr> <x-y> </x-y> \n\n'.split(
        ' ',
      );
    const wordsIn = (html: string) => html.match(/w\d+w/g)?.sort();
    let seed = 7;
    const random = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
    for (let round = 0; round < 3000; round++) {
      const html = Array.from({ length: 12 }, (_, at) =>
        random(3) ? pieces[random(pieces.length)] : ` w${at}w `,
      ).join('');
      expect([html, wordsIn(asNew(html))]).toEqual([html, wordsIn(html)]);
    }
  });
});

describe.skipIf(lacksWordPress || lacksChromium)('blocks on WordPress', () => {
  const blog = useBlog();
  let page: Page;
  let browser: Awaited<ReturnType<typeof launchChromium>>;
  let post: { panel: string; id: number };
  beforeAll(async () => {
    const fields = { title: 'Harbour', status: 'publish', content: ARTICLE };
    post = { panel: 'posts', id: (await blog.auto.call('save_record', { panel: 'posts', fields })).id };
    browser = await launchChromium();
    page = await browser.newPage();
    await page.route(
      (url) => url.protocol.startsWith('http') && url.hostname !== '127.0.0.1',
      (request) => request.abort(),
    );
    const form = { log: 'editor', pwd: blog.wp.users.editor.loginPassword };
    await page.request.post(`${blog.wp.url}/wp-login.php`, { form, maxRedirects: 0 });
    await page.goto(`${blog.wp.url}/wp-admin/post.php?post=${post.id}&action=edit`, { timeout: 120_000 });
    await page.frameLocator('[name=editor-canvas]').locator('[data-type="core/button"]').waitFor({ timeout: 120_000 });
  });
  afterAll(() => browser?.close());

  /** The blocks that the editor calls invalid, does not know, or takes for Classic text. A paragraph that is amiss it wraps in another. */
  const rejectedIn = (content: string) =>
    page.evaluate((html) => {
      const all = (blocks: any[]): any[] => blocks.flatMap((one) => [one, ...all(one.innerBlocks)]);
      return all((window as any).wp.blocks.parse(html))
        .filter(
          ({ isValid, name, attributes }) =>
            !isValid ||
            /missing|freeform/.test(name) ||
            (name === 'core/paragraph' && /<p[ >]/.test(attributes.content)),
        )
        .map(({ originalContent }) => originalContent);
    }, content);

  it('are all valid in the block editor', async () => {
    await screenshot(page, 'generated-blocks');
    const generated = [(await blog.stored(post)).content.raw, ...WRITTEN.map(([text]) => asNew(text))];
    expect((await Promise.all(generated.map(rejectedIn))).flat()).toEqual([]);
  });

  it('are refused only where the editor would refuse them', async () => {
    for (const [text] of BROKEN) expect.soft(await rejectedIn(text), text).not.toEqual([]);
    const patterns: { content: string }[] = await blog.wp.rest('GET', '/wp/v2/block-patterns/patterns');
    expect(patterns.length).toBeGreaterThan(20);
    for (const { content } of patterns) expect.soft(() => asNew(content)).not.toThrow();
  });

  it('are stored as planned, and reach visitors', async () => {
    const content = WRITTEN.map(([text]) => asNew(text)).join('\n\n');
    expect(await blog.auto.call('save_record', { panel: 'posts', fields: { content } })).not.toHaveProperty(
      'not_as_asked',
    );
    const edits = [{ find: '<!-- /wp:buttons -->', replace: '<!-- /wp:buttons -->\n\n### Parking' }];
    await blog.auto.call('edit_text', { ...post, field: 'content', edits });
    const html = await (await fetch((await blog.stored(post)).link)).text();
    expect(html).toMatch(/<h3 class="wp-block-heading"[^>]*>Parking<\/h3>/);
    expect(html).toContain('href="/book/">Book now</a>');
  });

  it('are sent as WordPress spells them, so that they do not read as altered', async () => {
    const settings = String.raw`{ "level": 2, "metadata": { "name": "Q&A -- \"<b>\" a\\b \/ \u05d0" } }`;
    const content = `<!--  wp:core/heading ${settings} -->\n<h2 class="wp-block-heading">Hi</h2>\n<!-- /wp:core/heading -->\n\n<!-- wp:archives {} /-->`;
    const theirs = (await blog.stored(await blog.make('posts', { content }))).content.raw;
    expect(theirs).not.toBe(content);
    const made = await blog.auto.call('save_record', { panel: 'posts', fields: { content } });
    expect(made).not.toHaveProperty('not_as_asked');
    const own = { panel: 'posts', id: made.id };
    expect((await blog.stored(own)).content.raw).toBe(theirs);
    const edits = [{ find: '<!-- wp:archives /-->', replace: '<!-- wp:archives { "showPostCounts": true } /-->' }];
    expect(await blog.auto.call('edit_text', { ...own, field: 'content', edits })).not.toHaveProperty('not_as_asked');
  });

  it('are not made of what an undo puts back', async () => {
    const old = `## Not Markdown\n\n${block('heading', '<h3>Invalid</h3>')}`;
    const made = await blog.make('posts', { content: old });
    await blog.undo(await blog.apply('save_record', { ...made, fields: { content: '**New**' } }));
    expect((await blog.stored(made)).content.raw).toBe(old);
    expect((await blog.queued.fail('save_record', { ...post, fields: { content: BROKEN[0]![0] } })).code).toBe(
      'invalid_blocks',
    );
  });
});
