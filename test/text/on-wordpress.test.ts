import { beforeAll, describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('finding and changing text on WordPress', () => {
  const blog = useBlog();
  const page = (content: string, meta = {}) => blog.make('pages', { content, meta, status: 'publish' });
  const shown = async (record: any) => (await fetch((await blog.stored(record)).link)).text();
  const bodyOf = async (record: any) => (await blog.stored(record)).content.raw;
  const layoutOf = async (record: any) => JSON.parse((await blog.stored(record)).meta._elementor_data);
  const layoutWith = (settings: object) => [
    {
      id: '1a2b',
      elType: 'section',
      settings: {},
      elements: [{ id: '3c4d', elType: 'widget', widgetType: 'button', settings }],
    },
  ];
  const elementorPage = (settings: object) =>
    page('', { _elementor_data: JSON.stringify(layoutWith(settings)).replaceAll('/', '\\/') });

  beforeAll(async () => {
    blog.wp.addPlugin(`add_action('init', function () {
      foreach (['_elementor_data', '_mode', 'packed'] as $key)
        register_post_meta('page', $key, ['type' => 'string', 'single' => true, 'show_in_rest' => true, 'auth_callback' => '__return_true']);
      register_post_meta('page', 'offer', ['type' => 'object', 'single' => true,
        'show_in_rest' => ['schema' => ['type' => 'object', 'additionalProperties' => true]]]);
    });`);
    await blog.auto.call('panel_schema', { panel: 'pages', refresh: true });
  });

  it("changes a menu item's words, and not what it points at", async () => {
    const menu = await blog.make('menus', { name: 'Main' });
    const fields = {
      title: 'Our category',
      menus: menu.id,
      type: 'taxonomy',
      object: 'category',
      object_id: 1,
      classes: ['category'],
    };
    const item = await blog.make('menu-items', fields);
    await blog.auto.call('replace_text', { find: 'category', replace: 'topic' });
    expect(await blog.stored(item)).toMatchObject({ ...fields, title: { raw: 'Our topic' } });
  });

  it("changes an Elementor page's words, and not its types or classes", async () => {
    const settings = {
      text: 'The sale section',
      _css_classes: 'sale-button',
      button_type: 'sale',
      ribbon: 'sale',
      link: { url: '/sale' },
    };
    const record = await elementorPage(settings);
    await blog.auto.call('replace_text', { find: 'section', replace: 'desk' });
    const answer = await blog.auto.call('replace_text', { find: 'sale', replace: '"fair"' });
    expect(await layoutOf(record)).toEqual(layoutWith({ ...settings, text: 'The "fair" desk' }));
    expect(answer).toMatchObject({ matches: 1, left_alone: [{ ...record, field: 'meta._elementor_data' }] });
    expect(answer.left_alone[0].why).toMatch(
      /^1 in a field or setting that is not known .*; 1 in an address; 2 in a class/,
    );
  });

  it('escapes what edit_text puts into JSON, and refuses what would break it', async () => {
    const record = await elementorPage({ text: 'Opening times' });
    const edit = (find: string, replace: string) => ({
      ...record,
      field: 'meta._elementor_data',
      edits: [{ find, replace }],
    });
    await blog.auto.call('edit_text', edit('Opening times', 'Our "summer" hours'));
    expect(await blog.auto.fail('edit_text', edit('hours"', 'days'))).toMatchObject({ code: 'breaks_document' });
    expect(await layoutOf(record)).toEqual(layoutWith({ text: 'Our "summer" hours' }));
  });

  it("changes the words in a custom field's data, and lists a field of unknown role", async () => {
    const record = await page('', { _mode: 'Clearance', offer: { title: 'Clearance today', kind: 'Clearance' } });
    const answer = await blog.auto.call('replace_text', { find: 'Clearance', replace: 'Bargains' });
    await blog.auto.call('edit_text', { ...record, field: 'meta.offer', edits: [{ find: 'today', replace: '"now"' }] });
    expect((await blog.stored(record)).meta).toMatchObject({
      _mode: 'Clearance',
      offer: { title: 'Bargains "now"', kind: 'Clearance' },
    });
    expect(answer.left_alone.map(({ field }: any) => field)).toEqual(['meta._mode', 'meta.offer']);
  });

  it("keeps serialised data valid beside a colleague's edit of the same string, and through undo", async () => {
    const packed = (text: string) => `a:1:{s:4:"text";s:${Buffer.byteLength(text)}:"${text}";}`;
    const record = await page('', { packed: packed('Kiosk open.\nCome at noon.') });
    const { approval_id } = await blog.queued.call('replace_text', { find: 'Kiosk', replace: 'מזנון' });
    await blog.wp.rest('POST', `/wp/v2/pages/${record.id}`, {
      meta: { packed: packed('Kiosk open.\nCome at half past.') },
    });
    await blog.desk.approve(approval_id);
    expect((await blog.stored(record)).meta.packed).toBe(packed('מזנון open.\nCome at half past.'));
    await blog.undo({ write: approval_id });
    expect((await blog.stored(record)).meta.packed).toBe(packed('Kiosk open.\nCome at half past.'));
  });

  it("changes a host in both a Cover block's setting and its style", async () => {
    const cover = (host: string) =>
      `<!-- wp:cover {"url":"https://${host}/a.jpg","hasParallax":true} -->\n<div class="wp-block-cover has-parallax"><div class="wp-block-cover__image-background has-parallax" style="background-position:50% 50%;background-image:url(https://${host}/a.jpg)"></div></div>\n<!-- /wp:cover -->`;
    const record = await page(cover('cover.example'));
    const answer = await blog.auto.call('replace_text', { find: 'cover.example', replace: 'cdn.example' });
    expect([answer.matches, answer.left_alone]).toEqual([2, undefined]);
    expect(await bodyOf(record)).toBe(cover('cdn.example'));
    expect(await shown(record)).toContain('url(https://cdn.example/a.jpg)');
  });

  it.each([
    ['O’Hara', ['O&#8217;Hara', 'O&rsquo;Hara', "O'Hara", 'O’Hara']],
    ['Renée', ['Ren&eacute;e', 'Ren&#233;e', 'Ren&#xE9;e']],
    ['9–5', ['9&ndash;5', '9&#8211;5', '9--5']],
    ['the “quiet” room', ['the "quiet" room', 'the &quot;quiet&quot; room']],
    ['a "loud" hall', ['a “loud” hall', 'a &#8220;loud&#8221; hall']],
    ['דובר צה"ל', ['דובר צה״ל', 'דובר צה&quot;ל']],
    ['ג׳ירפה', ["ג'ירפה", 'ג&#8217;ירפה']],
  ])('finds and replaces %s however it is stored', async (text, spellings) => {
    const record = await page(spellings.map((spelling) => `<p>(${spelling})</p>`).join(''));
    const { matches } = await blog.auto.call('find_text', { text });
    expect(matches).toMatchObject([{ ...record, field: 'content', count: spellings.length }]);
    expect(matches[0].snippets[0]).toContain(spellings[0]);
    await blog.auto.call('replace_text', { find: text, replace: 'Gone' });
    expect(await bodyOf(record)).toBe('<p>(Gone)</p>'.repeat(spellings.length));
  });

  it('finds a text across markup, and replaces it only where that is unambiguous', async () => {
    const record = await page('<p>The harbour <strong>never</strong> closes</p>');
    const find = 'harbour never closes';
    expect((await blog.auto.call('find_text', { text: find })).matches).toMatchObject([record]);
    expect(await blog.auto.fail('replace_text', { find, replace: 'port is open' })).toMatchObject({
      code: 'text_not_found',
      extra: { left_alone: [{ ...record, why: expect.stringContaining('1 across markup') }] },
    });
    await blog.auto.call('replace_text', { find, replace: 'port never sleeps' });
    expect(await shown(record)).toContain('The port <strong>never</strong> sleeps');
  });

  it('finds an address that is percent-encoded, and names where it is in base64', async () => {
    const button = (address: string) => `[vc_btn link="url:${encodeURIComponent(address)}|title:Go"]`;
    const raw = `[vc_raw_html]${btoa(encodeURIComponent('<a href="https://shop.example/a">Go</a>'))}[/vc_raw_html]`;
    const [encoded, sealed] = [await page(button('https://shop.example/a')), await page(raw)];
    const { matches } = await blog.auto.call('find_text', { text: 'https://shop.example/a' });
    expect(matches).toMatchObject([{ ...sealed, in_base64: 1 }, encoded]);
    const answer = await blog.auto.call('replace_text', {
      find: 'https://shop.example/a',
      replace: 'https://store.example/b',
    });
    expect(answer.left_alone).toMatchObject([{ ...sealed, why: expect.stringContaining('1 in base64') }]);
    expect([await bodyOf(encoded), await bodyOf(sealed)]).toEqual([button('https://store.example/b'), raw]);
  });
});
