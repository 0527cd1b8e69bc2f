import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type WordPress, lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { type Driver, drive } from './driver.ts';

const TITLE = 'צה"ל & "friends" -- it\'s 😀 C:\\new';
const BODY =
  '<!-- wp:paragraph {"a":"\\u003cb\\u003e"} -->\r\n<p>שָׁלוֹם&nbsp; \\n [gallery]</p>\n<!-- /wp:paragraph -->\n\n';
const EMBED = '<p>Watch</p><iframe src="https://video.invalid/1"></iframe>';

describe.skipIf(lacksWordPress)('WordPress records', () => {
  let wp: WordPress;
  let admin: Driver;
  let author: Driver;
  const post = async (fields: object, role?: 'author') => (await wp.rest('POST', '/wp/v2/posts', fields, role)).id;

  beforeAll(async () => {
    wp = await startWordPress();
    admin = drive(wp.siteFile());
    author = drive(wp.siteFile('author'));
  });
  afterAll(async () => {
    await Promise.all([admin.site.close(), author.site.close()]);
    await wp.close();
  });

  it('offers each login the panels that it may edit, and every one opens', async () => {
    const names = async ({ site }: Driver) => (await site.listPanels()).map(({ name }) => name).sort();
    const inEveryVersion = async (driver: Driver) =>
      (await names(driver)).join(' ').replace(' wp_pattern_category', '');
    expect(await inEveryVersion(admin)).toBe(
      'authors blocks books categories comments genres media menu-items menus navigation pages posts settings tags template-parts templates widgets',
    );
    expect(await inEveryVersion(author)).toBe('authors blocks books categories genres media posts settings tags');
    for (const driver of [admin, author]) for (const name of await names(driver)) await driver.rows(name);
    expect((await admin.site.check()).map(({ status }) => status)).toEqual(['passed', 'passed', 'passed', 'passed']);
    expect((await author.site.check()).at(-1)).toMatchObject({ status: 'warning' });
  });

  it('stores and reads text byte for byte, and keeps what an update does not name', async () => {
    const { id, record } = await admin.insert('posts', { title: TITLE, content: BODY, 'meta.subtitle': 'a\\b "c"' });
    expect(record.values).toMatchObject({
      title: TITLE,
      content: BODY,
      'meta.subtitle': 'a\\b "c"',
      featured_media: null,
    });
    await admin.update('posts', id, { excerpt: 'Short' });
    expect(await wp.sql('SELECT post_title, post_content FROM wp_posts WHERE ID = ?', [id])).toEqual([
      { post_title: TITLE, post_content: BODY },
    ]);
  });

  it("never shows a post's password", async () => {
    const id = await post({ title: 'Locked', content: 'Inside', password: 'sesame-77', status: 'publish' });
    const seen = [
      await admin.update('posts', id, { title: 'Still locked' }),
      await admin.rows('posts'),
      (await admin.open('posts')).schema.form,
    ];
    expect(JSON.stringify(seen)).not.toMatch(/sesame|password/);
    expect(await admin.read('posts', id)).toMatchObject({ values: { content: 'Inside' } });
    await expect(admin.update('posts', id, { password: '' })).rejects.toMatchObject({ code: 'unknown_field' });
  });

  it('takes back every value that it read, in each kind of panel', async () => {
    const menu = await admin.insert('menus', { name: 'Main' });
    const made = {
      posts: await admin.insert('posts', { title: TITLE, status: 'publish', slug: 'שלום עולם', sticky: true }),
      pages: await admin.insert('pages', { title: 'About', status: 'private', menu_order: '3' }),
      books: await admin.insert('books', {
        title: 'B',
        status: 'publish',
        'meta.page_count': '12',
        'meta.in_print': 1,
      }),
      categories: await admin.insert('categories', { name: 'Q & A', description: 'על <b>הכול</b>' }),
      comments: await admin.insert('comments', {
        post: 1,
        content: 'Nice',
        author_name: 'Dana',
        author_email: 'dana@example.invalid',
      }),
      menus: menu,
      'menu-items': await admin.insert('menu-items', { title: 'Call', url: 'tel:035550100', menus: menu.id }),
      widgets: await admin.insert('widgets', {
        id_base: 'text',
        sidebar: 'footer',
        'instance.text': 'Hi',
        'instance.title': 'T',
      }),
      'template-parts': await admin.update('template-parts', `${wp.theme}//footer`, { content: BODY }),
    };
    for (const [name, outcome] of Object.entries(made)) {
      expect([name, outcome]).toMatchObject([name, { state: 'done' }]);
      const { values } = await admin.read(name, outcome.id);
      expect(outcome.record.values).toEqual(values);
      const fields = (await admin.open(name)).schema.form!.fields.filter(
        (field) => !field.readOnly && field.name in values,
      );
      const writable = Object.fromEntries(fields.map((field) => [field.name, values[field.name]!]));
      expect([name, await admin.update(name, outcome.id, writable)]).toMatchObject([
        name,
        { record: { values: writable } },
      ]);
    }
  });

  it('forecasts values as WordPress spells them', async () => {
    for (const [name, fields] of [
      ['posts', { title: 5, slug: 'עמוד חדש', date: '2020-07-01T09:00Z', categories: ['1', 1], featured_media: 0 }],
      ['tags', { name: 'R&D' }],
    ] as const) {
      const planned = await admin.plan(name, { kind: 'insert', fields });
      expect(await admin.site.send([planned])).toMatchObject([
        { record: { values: (planned.operation as any).fields } },
      ]);
    }
    await expect(admin.insert('books', { 'meta.page_count': 'many' })).rejects.toMatchObject({
      code: 'validation_failed',
    });
    await expect(admin.insert('posts', { date: '2031-02-30' })).rejects.toMatchObject({ code: 'invalid_date' });
  });

  it('writes in batches, where one refusal leaves the rest applied', async () => {
    const fields = Array.from({ length: 25 }, (_, at) => ({
      title: `כותרת ארוכה למדי של כתבה באתר חדשות ${at}`,
      date: `2019-03-${String(at + 1).padStart(2, '0')}T12:00:00+02:00`,
      ...(at === 24 && { author: 999 }),
    }));
    const plans = await Promise.all(fields.map((one) => admin.plan('posts', { kind: 'insert', fields: one })));
    const outcomes = await admin.site.send(plans);
    expect(outcomes.slice(0, 24)).toMatchObject(fields.slice(0, 24).map((values) => ({ record: { values } })));
    expect(outcomes[24]).toMatchObject({ state: 'refused' });
  });

  it('lists compactly, with filters, and refuses one that it lacks', async () => {
    const march = { date: ['2019-03-01', '2019-03-31'] };
    const page = await admin.rows('posts', { filters: march });
    expect(page.paging).toEqual({ page: 1, total_pages: 2, total_results: 24, per_page: 20, has_more: true });
    expect(Buffer.byteLength(JSON.stringify(page))).toBeLessThan(4000);
    expect((await admin.rows('posts', { filters: { date: '2019-03-02', status: 'Draft' } })).rows).toHaveLength(1);
    expect(await admin.rows('posts', { filters: march, pageNumber: 9 })).toMatchObject({
      rows: [],
      paging: { total_results: 24 },
    });
    await expect(admin.rows('posts', { filters: { colour: 'red' } })).rejects.toThrow('colour');
  });

  it('lists all statuses of their own posts to an author', async () => {
    for (const status of ['draft', 'private', 'publish']) await post({ title: status, status }, 'author');
    const { rows, paging } = await author.rows('posts');
    expect(rows.map(({ cells }) => cells.status).sort((a, b) => (a! < b! ? -1 : 1))).toEqual([
      'Draft',
      'Private',
      'Published',
    ]);
    expect(paging.total_results).toBe(3);
    expect(await author.read('posts', 1)).toBeUndefined();
  });

  it('holds an edit that would cost an embed which it does not even name', async () => {
    const id = await post({ title: 'Video', content: EMBED, author: wp.users.author.id });
    const edit = { kind: 'update', id, fields: { title: 'New' } };
    expect((await admin.plan('posts', edit)).cautions).toEqual([]);
    for (const operation of [edit, { kind: 'action', id, action: 'publish' }, { kind: 'delete', id }]) {
      expect((await author.plan('posts', operation)).cautions.at(-1)).toMatchObject({
        code: 'fields_at_risk',
        fields: ['content'],
      });
    }
  });

  it('predicts just the HTML that WordPress removes', async () => {
    const samples = [
      EMBED,
      '<p style="color:red;margin-top:2px" dir="rtl" data-x="1"><a href="tel:03" title="b">a</a></p>',
      '<p style="color:rgb(1,2,3)">a</p>',
      '<p style="zoom:2">a</p>',
      '<a href="a.pdf" download>a</a>',
      '<a href="a.pdf" download="b.pdf">a</a>',
      '<a href="whatsapp&#58;//send">a</a>',
      '<p>a</p><!-- for later --><!--more-->',
      '<p>a</p><!-- <b>Not for readers</b> -->',
      '<p style="width:calc(1px + 2%)">a</p>',
      '<img src="a.jpg" srcset="a.jpg 2x" />',
      '<a href="whatsapp://send">a</a>',
      '<video controls><source src="a.mp4" /></video>',
      '<p>1 < 2 and 3 > 2</p>',
      '<!-- wp:heading {"level":3} --><h3>a</h3><!-- /wp:heading -->',
    ];
    const plans = await Promise.all(
      samples.map((content) => author.plan('books', { kind: 'insert', fields: { content } })),
    );
    const stored = (await author.site.send(plans)).map((outcome: any) => outcome.record.values.content);
    expect(plans.map(({ cautions }) => cautions.length > 0)).toEqual(samples.map((html, at) => html !== stored[at]));
  });

  it.each([
    ['up to 6.9', '<p style="font-family:&quot;Open Sans&quot;">a</p>', 'style font-family'],
    ['from 7.0', '<!-- wp:spacer {"style":{"css":"color:red"}} /-->', "a block's own CSS"],
  ])('forecasts what WordPress %s removes, on any version', async (_versions, content, lost) => {
    const { cautions } = await author.plan('books', { kind: 'insert', fields: { content } });
    expect(cautions).toMatchObject([{ code: 'fields_at_risk', detail: expect.stringContaining(lost) }]);
  });

  it('knows an administrator whose HTML is filtered all the same', async () => {
    const remove = wp.addPlugin(`define('DISALLOW_UNFILTERED_HTML', true);`);
    const limited = drive(wp.siteFile());
    const { cautions } = await limited.plan('posts', { kind: 'insert', fields: { content: EMBED } }).finally(remove);
    expect(cautions).toMatchObject([{ code: 'fields_at_risk' }]);
  });

  it("schedules in the site's time zone, never into the past, and publishes early on request", async () => {
    const id = await post({ title: 'Later', status: 'publish' });
    const planned = await admin.plan('posts', { kind: 'update', id, fields: { date: '2099-01-01T07:00:00Z' } });
    expect(planned).toMatchObject({
      operation: { fields: { date: '2099-01-01T09:00:00+02:00', status: 'future' } },
      cautions: [{ code: 'scheduled', detail: '2099-01-01 09:00:00 (Asia/Jerusalem)' }],
    });
    await admin.site.send([planned]);
    expect(await wp.rest('GET', `/wp/v2/posts/${id}`)).toMatchObject({
      status: 'future',
      date_gmt: '2099-01-01T07:00:00',
    });
    const soon = new Date(Date.now() + 30_000).toISOString();
    await expect(admin.update('posts', id, { date: soon })).rejects.toMatchObject({ code: 'stale' });
    expect((await admin.plan('posts', { kind: 'action', id, action: 'Publish' })).cautions).toMatchObject([
      { code: 'publishes' },
    ]);
    expect(await admin.act('posts', id, 'PUBLISH')).toMatchObject({ record: { values: { status: 'publish' } } });
  });

  it('brings a post back from the trash with its slug and comments', async () => {
    const id = await post({ title: 'Talked about', slug: 'talked', status: 'publish' });
    for (const status of ['approved', 'spam'])
      await wp.rest('POST', '/wp/v2/comments', { post: id, content: status, status });
    await wp.sql(`UPDATE wp_comments SET comment_author_IP = '192.0.2.1', comment_agent = 'Browser'`);
    const comments = () => wp.sql('SELECT * FROM wp_comments WHERE comment_post_ID = ?', [id]);
    const before = await comments();
    expect(await admin.remove('posts', id)).toMatchObject({ record: { trashed: true } });
    expect(await admin.read('posts', id)).toMatchObject({ trashed: true, actions: ['Restore'] });
    await expect(admin.remove('posts', id)).rejects.toMatchObject({ code: 'already_trashed' });
    const values = { status: 'publish', slug: 'talked' };
    expect(await admin.update('posts', id, values)).toMatchObject({ record: { trashed: false, values } });
    expect(await comments()).toEqual(before);

    const comment = before[0].comment_ID;
    expect(await admin.remove('comments', comment)).toMatchObject({ record: { trashed: true } });
    await admin.update('comments', comment, { status: 'approved' });
    expect(await comments()).toEqual(before);
  });

  it('deletes a term for good, and makes it again from its values', async () => {
    const { id, record } = await admin.insert('genres', { name: 'שירה & פרוזה', description: 'Verse' });
    expect(await admin.remove('genres', id)).toEqual({ state: 'done', id, record: null });
    const { count, ...values } = record.values;
    expect((await admin.insert('genres', values)).record.values).toEqual({ count, ...values });
  });

  it('edits widgets at the same moment without losing a setting', async () => {
    const raw = { title: 'Kept', text: 'Old', filter: true, visual: true };
    const ids: string[] = [];
    for (let n = 0; n < 4; n++)
      ids.push((await admin.insert('widgets', { id_base: 'text', sidebar: 'footer', instance: { raw } })).id);
    await Promise.all(ids.map((id) => admin.update('widgets', id, { 'instance.text': id })));
    for (const id of ids)
      expect((await wp.rest('GET', `/wp/v2/widgets/${id}?context=edit`)).instance.raw).toEqual({ ...raw, text: id });
    expect(await admin.remove('widgets', ids[0]!)).toMatchObject({ record: { trashed: true } });
  });

  it('edits one key of a field that a plugin registers as acf, and keeps the others', async () => {
    const remove = wp.addPlugin(`add_action('rest_api_init', fn() => register_rest_field('page', 'acf', [
      'schema' => ['type' => 'object', 'properties' => ['phone' => ['type' => ['string', 'null']], 'city' => ['type' => 'string']]],
      'get_callback' => fn($page) => get_post_meta($page['id'], 'kept', true) ?: [],
      'update_callback' => fn($sent, $page) => update_post_meta($page->ID, 'kept', $sent + (get_post_meta($page->ID, 'kept', true) ?: [])),
    ]));`);
    const fresh = drive(wp.siteFile());
    const { id } = await fresh.insert('pages', { title: 'Office', 'acf.phone': '1', 'acf.city': 'חיפה' });
    await fresh.update('pages', id, { 'acf.phone': '2' });
    const record = await fresh.read('pages', id).finally(remove);
    expect(record.values).toMatchObject({ 'acf.phone': '2', 'acf.city': 'חיפה' });
  });

  it('does not call a half-saved write refused', async () => {
    const remove = wp.addPlugin(`add_filter('auth_post_meta_subtitle_for_post', '__return_false', 99);`);
    const id = await post({ title: 'Old' });
    const outcome = await admin.update('posts', id, { title: 'New', 'meta.subtitle': 'No' }).finally(remove);
    expect(outcome).toMatchObject({ state: 'errored', problem: { message: expect.stringContaining('subtitle') } });
    expect((await admin.read('posts', id)).values).toMatchObject({ title: 'New', 'meta.subtitle': '' });
  });

  it("warns of a colleague's newer autosave", async () => {
    const ids = [await post({ title: 'Open', status: 'publish' }), await post({ title: 'Closed', status: 'publish' })];
    await wp.rest('POST', `/wp/v2/posts/${ids[0]}/autosaves`, { title: 'Open', content: 'Unsaved' }, 'editor');
    const panel = await admin.open('posts');
    const cautions = await admin.site.inspect(
      (await admin.site.readRecords(panel, ids)).map((record) => ({
        panel,
        record,
        operation: { kind: 'delete', address: panel.address, id: record.id },
      })),
    );
    expect(cautions).toMatchObject([[{ code: 'newer_autosave', fields: ['content'] }], []]);
  });

  it.each([500, 403])(
    'keeps the autosaves that it found when asking about another post fails with %i',
    async (status) => {
      const ids = [await post({ title: 'Open', status: 'publish' }), await post({ title: 'Odd', status: 'publish' })];
      await wp.rest('POST', `/wp/v2/posts/${ids[0]}/autosaves`, { title: 'Open', content: 'Unsaved' }, 'editor');
      const panel = await admin.open('posts');
      const requests = (await admin.site.readRecords(panel, ids)).map((record) => ({
        panel,
        record,
        operation: { kind: 'delete' as const, address: panel.address, id: record.id },
      }));
      const mend = wp.addPlugin(
        `if (str_contains($_SERVER['REQUEST_URI'], '/${ids[1]}/autosaves')) { http_response_code(${status}); exit('No'); }`,
      );
      expect(await admin.site.inspect(requests).finally(mend)).toMatchObject([
        [{ code: 'newer_autosave' }],
        [{ code: 'autosave_unasked' }],
      ]);
    },
  );

  it('finds an autosave on the oldest of more posts than there is time to ask about, and says which it left out', async () => {
    await wp.sql(
      `INSERT INTO wp_posts (ID, post_author, post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered,
         post_date, post_date_gmt, post_modified, post_modified_gmt)
       SELECT 70000 + seq, 1, seq, '', '', '', '', '', '2020-01-01', '2020-01-01', '2020-01-01', '2020-01-01' + INTERVAL seq DAY
       FROM seq_1_to_150`,
    );
    await wp.sql(
      `INSERT INTO wp_posts (post_parent, post_type, post_status, post_title, post_content, post_excerpt, to_ping, pinged,
         post_content_filtered, post_date, post_date_gmt, post_modified, post_modified_gmt)
       SELECT 70000 + seq, 'revision', 'inherit', seq, '', '', '', '', '', '2020-01-01', '2020-01-01', '2020-01-01', '2020-01-01'
       FROM seq_2_to_150`,
    );
    await wp.rest('POST', '/wp/v2/posts/70001/autosaves', { title: '1', content: 'Unsaved' }, 'editor');
    const panel = await admin.open('posts');
    const records = await admin.site.readRecords(
      panel,
      Array.from({ length: 150 }, (_, at) => 70_001 + at),
    );
    const speedUp = wp.addPlugin("if (str_contains($_SERVER['REQUEST_URI'], 'autosaves')) usleep(300000);");
    const cautions = await admin.site
      .inspect(
        records.map((record) => ({
          panel,
          record,
          operation: { kind: 'delete', address: panel.address, id: record.id },
        })),
      )
      .finally(speedUp);
    const cautioned = (code: string) => records.filter((_, at) => cautions[at]!.some((one) => one.code === code));
    expect(cautioned('newer_autosave')).toMatchObject([{ id: 70_001 }]);
    // Four lanes get through 56 posts at most.
    expect(cautioned('autosave_unasked').length).toBeGreaterThan(90);
    expect(cautions.flat().length).toBeLessThan(150);
  });
});
