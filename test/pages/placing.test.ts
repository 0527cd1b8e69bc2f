import { describe, expect, it } from 'vitest';
import { draw } from '../../server/pages/drawing/draw.ts';
import { seal } from '../../server/pages/drawing/seal.ts';
import { isOnPage, signsOf } from '../../server/pages/sightings/signs.ts';
import type { Fields, PanelSchema } from '../../server/sites/contract/panel.ts';

const address = 'https://news.test/story/';
const schema: PanelSchema = {
  collection: 'posts',
  table: null,
  pageFields: { title: 'title', body: 'content', picture: 'picture', printing: 'wordpress' },
  form: {
    actions: [],
    fields: [
      { name: 'title', label: '', type: 'text', role: 'document' },
      { name: 'content', label: '', type: 'html', role: 'document' },
      { name: 'subtitle', label: '', type: 'text', role: 'prose' },
      { name: 'picture', label: '', type: 'file', role: 'file' },
      { name: 'gallery', label: '', type: 'gallery', role: 'file' },
    ],
  },
};
const block = (name: string, html: string, settings = '') =>
  `<!-- wp:${name} ${settings}-->${html}<!-- /wp:${name} -->`;
const p = (words: string) => block('paragraph', `<p>${words}</p>`);

/** The `main` of the page afterwards, with each marked tag starred. */
function drawn(main: string, before: Fields, change: Fields, around = '') {
  const drawing = draw({
    site: 'https://news.test',
    schema,
    page: { address, html: `${around}<main>${main}</main>`, values: before },
    isBorrowed: false,
    before,
    after: { ...before, ...change },
    pictureOf: (id) => ({ name: `p${id as number}.jpg`, address: `https://news.test/p${id as number}.jpg` }),
    nameOf: () => undefined,
  })!;
  const html = seal(drawing.after, address, { sheet: () => undefined, file: (named) => named.split('/').at(-1) })
    .replaceAll(' data-paneldesk-change="here"', '*')
    .replaceAll(/ (data-paneldesk-\w+|class|style)="[^"]*"/g, '');
  return { html: /<main>(.*)<\/main>/s.exec(html)![1], unplaced: drawing.unplaced, undrawn: drawing.undrawn };
}

describe('placing a change on a page', () => {
  it.each([
    [
      'past an advert',
      '<p>One</p><div>Advert</div><p>Two</p>',
      p('One') + p('Two'),
      p('One') + p('2'),
      '<p>One</p><div>Advert</div><p*>2</p>',
    ],
    [
      'in the second of two like paragraphs',
      '<p>Same</p><p>And</p><p>Same</p>',
      p('Same') + p('And') + p('Same'),
      p('Same') + p('And') + p('Other'),
      '<p>Same</p><p>And</p><p*>Other</p>',
    ],
    ['at the start', '<p>One</p>', p('One'), p('Zero') + p('One'), '<p*>Zero</p><p>One</p>'],
    ['by taking a paragraph out', '<p>One</p><p>Two</p>', p('One') + p('Two'), p('One'), '<p>One</p>'],
    [
      'in one cell',
      '<table><tbody><tr><td>A</td><td>5</td></tr></tbody></table>',
      '<table><tr><td>A</td><td>5</td></tr></table>',
      '<table><tr><td>A</td><td>6</td></tr></table>',
      '<table><tbody><tr><td>A</td><td*>6</td></tr></tbody></table>',
    ],
    [
      'beside a shortcode',
      '<p>One</p><form>Write to us</form>',
      'One\n\n[form id="3"]',
      'Uno\n\n[form id="3"]',
      '<p*>Uno</p><form>Write to us</form>',
    ],
    [
      'in a group that the site has added to',
      '<div class="wp-block-group"><div><p>One</p><ul><li>Latest</li></ul></div></div>',
      block('group', `<div class="wp-block-group">${p('One')}<!-- wp:latest-posts /--></div>`),
      block('group', `<div class="wp-block-group">${p('Uno')}<!-- wp:latest-posts /--></div>`),
      '<div><div><p*>Uno</p><ul><li>Latest</li></ul></div></div>',
    ],
    [
      'beside a picture that loads late',
      '<p><img src="data:," data-src="/a-300x200.jpg"></p>',
      '<img src="/a.jpg">',
      '<img src="/a.jpg">\n\nNew',
      '<p><img src="a-300x200.jpg"></p><p*>New</p>',
    ],
  ])('works %s', (_name, page, before, after, html) => {
    expect(drawn(page, { content: before }, { content: after })).toMatchObject({ html, unplaced: [] });
  });

  it.each([
    [
      'the page shows another text',
      '<p>Older</p><p>Two</p>',
      { content: p('One') + p('Two') },
      { content: p('Uno') + p('Two') },
    ],
    [
      "only a block's settings change",
      '<p>One</p>',
      { content: p('One') },
      { content: block('paragraph', '<p>One</p>', '{"dropCap":true} ') },
    ],
    [
      "a shortcode's settings change",
      '<p>One</p><form></form>',
      { content: 'One\n\n[form id="3"]' },
      { content: 'One\n\n[form id="4"]' },
    ],
    ['a word stands twice', '<p>Sale</p><b>Sale</b>', { subtitle: 'Sale' }, { subtitle: 'Sold' }],
    ['the title is only in a menu', '<a href="/x/">About</a>', { title: 'About' }, { title: 'Us' }],
    [
      'the main picture shows only inside the text',
      '<p><img src="/p1.jpg"></p>',
      { picture: 1, content: '<img src="/p1.jpg">' },
      { picture: 2 },
    ],
  ])('says that it cannot where %s', (_name, page, before, change) => {
    const { html, unplaced } = drawn(page, before, change);
    expect([unplaced, html]).toEqual([Object.keys(change), expect.not.stringContaining('*')]);
  });

  it('draws a box for what only the site can make', () => {
    const { html, undrawn } = drawn(
      '<p>One</p>',
      { content: p('One') },
      { content: `${p('One')}<!-- wp:latest-posts /-->` },
    );
    expect([html, undrawn]).toEqual(['<p>One</p><div*>[latest-posts]</div>', ['latest-posts']]);
  });

  it('rearranges a gallery', () => {
    const item = (id: number, mark = '') => `<li${mark}><img src="p${id}.jpg"></li>`;
    expect(drawn(`<ul>${item(1)}${item(2)}</ul>`, { gallery: [1, 2] }, { gallery: [1, 3, 2] }).html).toBe(
      `<ul>${item(1)}${item(3, '*')}${item(2, '*')}</ul>`,
    );
  });

  it('leaves quotes straight on a Hebrew site that does', () => {
    expect(drawn('<p>אחת</p>', { content: p('אחת') }, { content: p('צה"ל') }, '<html lang="he-IL">').html).toBe(
      '<p*>צה"ל</p>',
    );
  });
});

describe('looking for a change on a page', () => {
  it.each([
    ['curled quotes', { content: p('Old') }, { content: p(`It's "new" -- 3x4`) }, '<p>It’s “new” — 3×4</p>', true],
    [
      'a text that is only in a script',
      { content: p('Old') },
      { content: p('Brand new') },
      '<script>"Brand new"</script><p>Old</p>',
      false,
    ],
    ['a change of letter case', { title: 'big sale' }, { title: 'Big Sale' }, '<h1>big sale</h1>', false],
    [
      'a text that was cut short',
      { content: p('Open daily at nine') },
      { content: p('Open daily') },
      '<p>Open daily at nine</p>',
      false,
    ],
    [
      'a text that was added to',
      { content: p('Open daily') },
      { content: p('Open daily at nine') },
      '<p>Open daily at nine</p>',
      true,
    ],
    [
      'a paragraph that should be gone',
      { content: p('One') + p('Closed on Friday') },
      { content: p('One') },
      '<p>One</p><p>Closed on Friday</p>',
      false,
    ],
    [
      'a paragraph that is gone',
      { content: p('One') + p('Closed on Friday') },
      { content: p('One') },
      '<p>One</p>',
      true,
    ],
    [
      'a link that still leads to the old place',
      { content: p('<a href="/old/">Go</a>') },
      { content: p('<a href="/new/">Go</a>') },
      '<a href="/old/">Go</a>',
      false,
    ],
    ['a smaller copy of the new picture', { picture: 1 }, { picture: 2 }, '<img src="/p2-300x200.jpg">', true],
    [
      'a field that the theme leaves out',
      { subtitle: 'The old words' },
      { subtitle: 'The new words' },
      '<p>Other</p>',
      undefined,
    ],
  ])('judges %s', (_name, before, after, html, verdict) => {
    const signs = signsOf(schema, { before, after, present: after }, (id) => `p${id as number}.jpg`);
    expect(isOnPage(signs, { html, address })).toBe(verdict);
  });

  it('does not look for what a later save has changed again', () => {
    const sides = {
      before: { title: 'First title' },
      after: { title: 'Second title' },
      present: { title: 'First title' },
    };
    expect(signsOf(schema, sides, () => undefined)).toEqual([]);
  });
});
