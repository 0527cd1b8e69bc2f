import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { ALIKE, compareWithSite, picture } from '../pages/likeness.ts';
import { lacksChromium, startBrowser, type TestBrowser } from '../support/browser.ts';
import { freshWord } from './behaviours/visitors.ts';
import { lacksPluginSite, usePluginSite } from './plugin-site.ts';

const LAYOUT = 'meta._elementor_data';
const widget = (widgetType: string, settings: object) => ({
  id: freshWord(),
  elType: 'widget',
  widgetType,
  settings,
  elements: [],
});
const container = (settings: object, ...elements: object[]) => ({
  id: freshWord(),
  elType: 'container',
  settings,
  elements,
  isInner: false,
});

describe.skipIf(lacksPluginSite || lacksChromium)('the Page view beside a page that Elementor builds', () => {
  const site = usePluginSite('administrator', ['elementor']);
  let browser: TestBrowser;
  beforeAll(async () => void (browser = await startBrowser()));
  afterEach(() => browser.finishTest());
  afterAll(() => browser?.close());

  const SHADED = { background_background: 'classic', background_color: '#FFE9B0' };
  const layoutOf = (title: string, text: string, ...more: object[]) => [
    container(
      SHADED,
      widget('heading', { title, title_color: '#8A1C1C' }),
      widget('text-editor', { editor: text }),
      ...more,
    ),
  ];
  async function build(layout: object[]) {
    const meta = {
      _elementor_edit_mode: 'builder',
      _elementor_template_type: 'wp-post',
      _elementor_data: JSON.stringify(layout),
    };
    return site.rest('POST', '/wp/v2/posts', { title: `Built ${freshWord()}`, status: 'publish', meta });
  }
  async function compare(name: string, id: number | undefined, fields: object) {
    const write = (await site.agent.call('save_record', { panel: 'posts', id, fields })).approval_id;
    async function address() {
      const link = (await site.desk.changesOf(write))[0]!.result.link!;
      // Just after Elementor's cache is cleared, a load of the page can lack its global style sheet.
      await site.visit(link);
      return link;
    }
    return compareWithSite(site.desk, browser, { name, writes: [write], address, downToChange: !id });
  }

  it('matches for an edit of a text', async () => {
    const layout = layoutOf('Opening hours', '<p>We open at nine.</p><p>Come early.</p>');
    const edited = JSON.stringify(layout).replace('at nine', "at ten o'clock").replace('Opening', 'Summer');
    expect(await compare('elementor-text', (await build(layout)).id, { [LAYOUT]: edited })).toEqual({
      ...ALIKE,
      notes: '',
    });
  });

  it('matches for a new picture', async () => {
    const layout = layoutOf('The fleet', '<p>Boats leave daily.</p>');
    const { id } = await build(layout);
    const upload = await site.apply('import_media', {
      filename: `${freshWord()}.png`,
      data: (await picture(Date.now() % 360)).toString('base64'),
    });
    const image = { id: upload.id, url: (await site.rest('GET', `/wp/v2/media/${upload.id}`)).source_url };
    layout[0]!.elements.splice(1, 0, widget('image', { image }));
    expect(await compare('elementor-picture', id, { [LAYOUT]: JSON.stringify(layout) })).toMatchObject(ALIKE);
  });

  it('matches for a new article', async () => {
    await build(layoutOf('The pier', '<p>It was built of oak.</p>'));
    const layout = [
      ...layoutOf('The regatta', '<p>It starts on Friday.</p>'),
      container({}, widget('heading', { title: 'What to bring' })),
    ];
    const found = await compare('elementor-new', undefined, {
      title: 'Regatta',
      status: 'publish',
      [LAYOUT]: JSON.stringify(layout),
    });
    expect(found).toEqual({ ...ALIKE, notes: expect.stringContaining('Drawn in the page of') });
  });
});

describe.skipIf(lacksPluginSite).each([
  ['administrator', { visible: true }],
  ['editor', { visible: false, likely_cause: 'builder' }],
] as const)("Elementor's cache and Cache Enabler, as an %s", (login, outcome) => {
  const site = usePluginSite(login, ['elementor', 'cache-enabler']);

  it('tells whether visitors get the edit', async () => {
    site.desk.core.pages.start();
    const layout = JSON.stringify([container({}, widget('heading', { title: 'We open at nine' }))]);
    const meta = { _elementor_edit_mode: 'builder', _elementor_data: layout };
    const { id, link } = await site.rest('POST', '/wp/v2/pages', { title: freshWord(), status: 'publish', meta });
    expect((await site.visit(link)).html).toContain('at nine');
    const { write } = await site.apply('save_record', {
      panel: 'pages',
      id,
      fields: { [LAYOUT]: layout.replace('nine', 'ten') },
    });
    await expect
      .poll(async () => (await site.agent.call('approval_status', { ids: [write] })).writes[0])
      .toMatchObject(outcome);
    expect((await site.visit(link)).html.includes('at ten')).toBe(outcome.visible);
  });
});

describe.skipIf(lacksPluginSite)('Cache Enabler', () => {
  const site = usePluginSite('administrator', ['cache-enabler']);

  it('is caught serving a footer as it was', async () => {
    site.desk.core.pages.start();
    const parts = await site.rest('GET', '/wp/v2/template-parts?context=edit');
    const { id, content } = parts.find(({ slug }: { slug: string }) => slug === 'footer');
    await site.visit('/');
    const words = `Call ${freshWord()}`;
    const fields = { content: `${content.raw}<!-- wp:paragraph --><p>${words}</p><!-- /wp:paragraph -->` };
    const { write } = await site.apply('save_record', { panel: 'template-parts', id, fields });
    await expect
      .poll(async () => (await site.agent.call('approval_status', { ids: [write] })).writes[0])
      .toMatchObject({ visible: false, likely_cause: 'cache' });
    expect((await site.visit('/')).html).not.toContain(words);
  });
});

describe.skipIf(lacksPluginSite)('a page that moves, on a site with Redirection', () => {
  const site = usePluginSite('administrator', ['redirection']);
  const add = (slug: string, parent = 0) =>
    site.rest('POST', '/wp/v2/pages', { title: slug, slug, parent, status: 'publish' });
  const endOf = async (link: string) =>
    fetch(link).then(({ status, url }) => `${status} ${decodeURI(new URL(url).pathname)}`);

  it('stays at its old address with the pages below it, also when it moves back, and after an undo', async () => {
    const [first, second] = [`אודות-${freshWord()}`, `about-${freshWord()}`];
    const page = await add(first);
    const child = await add('team', page.id);
    const rename = (slug: string) => site.apply('save_record', { panel: 'pages', id: page.id, fields: { slug } });
    const moved = await rename(second);
    expect(moved.changes.map(({ status }) => status)).toEqual(['applied', 'applied', 'applied']);
    expect([await endOf(page.link), await endOf(child.link)]).toEqual([`200 /${second}/`, `200 /${second}/team/`]);
    const back = await rename(first);
    expect([await endOf(page.link), await endOf(`${site.url}/${second}/`)]).toEqual([
      `200 /${first}/`,
      `200 /${first}/`,
    ]);
    await site.undo(back);
    expect(await endOf(page.link)).toBe(`200 /${second}/`);
  });

  it('is found under a slug that WordPress respells, and gets no redirect if the move is rejected', async () => {
    const [page, other] = [await add(`old-${freshWord()}`), await add(`other-${freshWord()}`)];
    await site.apply('save_record', { panel: 'pages', id: page.id, fields: { slug: other.slug } });
    expect(await endOf(page.link)).toBe(`200 /${other.slug}-2/`);

    const { approval_id } = await site.agent.call('save_record', {
      panel: 'pages',
      id: other.id,
      fields: { slug: `n${freshWord()}` },
    });
    const [move] = await site.desk.changesOf(approval_id);
    await site.desk.api.approvals.reject.mutate({ changes: [{ id: move!.id }] });
    await site.desk.approve(approval_id).catch(() => undefined);
    expect(await endOf(other.link)).toBe(`200 /${other.slug}/`);
  });
});
