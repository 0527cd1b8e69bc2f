import { expect, it } from 'vitest';
import { photo } from '../../support/photos.ts';
import type { Login, TestSite } from '../plugin-site.ts';
import { freshWord, publish, warningsOf } from './visitors.ts';

export const LAYOUT = 'meta._elementor_data';

export const widget = (id: string, widgetType: string, settings: object) => ({
  id,
  elType: 'widget',
  settings,
  elements: [],
  widgetType,
});
export const container = (id: string, ...elements: object[]) => ({
  id,
  elType: 'container',
  settings: [],
  elements,
  isInner: false,
});

export const layoutWith = (word: string) => [
  container(
    'c100001',
    widget('a100001', 'heading', { title: 'ברוכים הבאים', title_color: '#112233', header_size: 'h1' }),
    widget('a100002', 'text-editor', { editor: `<p>Call ${word} today</p>` }),
    widget('a100003', 'image', { image: { url: '/old.jpg', id: '' } }),
  ),
  container(
    'c100002',
    widget('a100004', 'button', { text: 'Book' }),
    widget('a100005', 'heading', { title: 'Footnote' }),
  ),
];

export function elementorBehaviours(site: TestSite, login: Login) {
  const isAdmin = login === 'administrator';
  const built = (word = freshWord()) =>
    publish(site, 'pages', {
      content: `<p>Call ${word} today</p>`,
      meta: { _elementor_edit_mode: 'builder', _elementor_data: JSON.stringify(layoutWith(word)) },
    });
  const editing = (record: object, ...edits: object[]) => ({ ...record, fields: { [LAYOUT]: { edits } } });
  /** What an editor has to ask an administrator for. */
  async function clearedFor({ id }: { id: number }) {
    if (isAdmin) return;
    await site.rest('DELETE', '/elementor/v1/cache');
    await site.rest('POST', `/wp/v2/pages/${id}`, {});
  }

  it('gives an outline without styling or bookkeeping, and the stored JSON when asked', async () => {
    const { record } = await built('us');
    const { fields } = await site.agent.call('get_record', record);
    expect(fields[LAYOUT].outline[0].inside).toEqual([
      { element: 'a100001', type: 'heading', settings: { title: 'ברוכים הבאים' } },
      { element: 'a100002', type: 'text-editor', settings: { editor: '<p>Call us today</p>' } },
      { element: 'a100003', type: 'image', settings: { image: { url: '/old.jpg' } } },
    ]);
    expect(Object.keys(fields).join()).not.toMatch(/edit_mode|template_type/);
    expect(JSON.parse((await site.agent.call('get_record', { ...record, fields: [LAYOUT] })).fields[LAYOUT])).toEqual(
      layoutWith('us'),
    );
  });

  it('edits texts, links and pictures, duplicates, moves and removes, and undoes it all', async () => {
    const { record, html } = await built();
    const name = freshWord();
    const picture = await site.rest(
      'POST',
      '/wp/v2/media',
      new File([new Uint8Array(await photo(1))], `${name}.jpg`, { type: 'image/jpeg' }),
    );
    const edit = await site.apply(
      'save_record',
      editing(
        record,
        { element: 'a100001', set: { title: 'שלום "עולם"' } },
        { element: 'a100003', set: { image: picture.id, link: 'https://example.com/big' } },
        { element: 'a100004', duplicate: true, set: { text: 'Order', 'link.url': '/order/' } },
        { element: 'c100002', before: 'c100001' },
        { element: 'a100005', remove: true },
      ),
    );
    expect(edit.changes[0]!.result.discrepancies).toBeUndefined();
    await clearedFor(record);
    const page = (await html()).split('<body')[1]!;
    expect(page).toMatch(
      new RegExp(`>Book<.*href="/order/".*>Order<.*שלום .*href="https://example.com/big".*${name}`, 's'),
    );
    expect(page).not.toContain('Footnote');

    await site.undo(edit);
    await clearedFor(record);
    expect(await html()).toMatch(/ברוכים הבאים.*Footnote/s);
  });

  it.runIf(isAdmin)('leaves another page, which a page cache holds, its style sheets', async () => {
    const other = await built();
    const sheets = (await other.html()).match(/http[^'"]*uploads\/elementor\/css\/[^'"]*/g)!;
    await site.apply('save_record', editing((await built()).record, { element: 'a100005', remove: true }));
    const statuses = () => Promise.all(sheets.map(async (sheet) => (await site.visit(sheet)).status));
    await expect.poll(statuses, { interval: 1000, timeout: 90_000 }).toEqual(sheets.map(() => 200));
  });

  it("keeps a colleague's edit of another widget", async () => {
    const { record } = await built('us');
    const { approval_id } = await site.agent.call(
      'save_record',
      editing(record, { element: 'a100004', set: { text: 'Order' } }),
    );
    await site.rest('POST', `/wp/v2/pages/${record.id}`, {
      meta: { _elementor_data: JSON.stringify(layoutWith('them')) },
    });
    await site.desk.approve(approval_id);
    expect(JSON.stringify((await site.agent.call('get_record', record)).fields[LAYOUT])).toMatch(/Call them.*Order/);
  });

  it('replaces a text in the layout and its copy, and says so if visitors will not see that yet', async () => {
    const word = freshWord();
    const { html } = await built(word);
    const { changes } = await site.apply('replace_text', { find: word, replace: 'Dana' });
    const { plan, result } = changes[0]!;
    expect(Object.keys(plan.after).sort()).toEqual(['content', LAYOUT]);
    expect((await html()).split('<body')[1]).toContain(`Call ${isAdmin ? 'Dana' : word} today`);
    expect(plan.cautions.map(({ code }) => code)).toEqual(isAdmin ? [] : ['shows_late']);
    expect(JSON.stringify(result.data ?? 'No warning')).toContain(isAdmin ? 'No warning' : 'old page');
    expect((await warningsOf(site)).includes('plugin_cache_closed')).toBe(!isAdmin);
  });

  it('refuses what visitors would not see, and what would empty the page', async () => {
    const { record } = await built();
    const plain = await publish(site, 'pages', { content: 'Plain' });
    const refusal = async (at: object, fields: object) =>
      (await site.agent.fail('save_record', { ...at, fields })).code;
    expect(await refusal(record, { content: 'Unseen' })).toBe('not_shown');
    expect(await refusal(record, { [LAYOUT]: '[{"id":' })).toBe('invalid_layout');
    expect(await refusal(plain.record, { [LAYOUT]: JSON.stringify(layoutWith('us')) })).toBe('not_shown');
  });

  it('makes a page from the layout of another', async () => {
    const { id } = await site.apply('save_record', {
      panel: 'pages',
      fields: { title: 'Copy', status: 'publish', [LAYOUT]: JSON.stringify(layoutWith('us')) },
    });
    expect((await site.visit((await site.rest('GET', `/wp/v2/pages/${id}`)).link)).html).toContain('Footnote');
  });
}
