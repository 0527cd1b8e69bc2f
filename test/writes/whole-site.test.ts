import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';

const [OLD, NEW] = ['03-555-0100', '077-555-0199'];

describe.skipIf(lacksWordPress)('work across a WordPress site', () => {
  let wp: WordPress;
  let desk: Desk;
  let ids: number[];
  const posts = () =>
    wp.sql(
      `SELECT ID, post_title, post_content, post_name, post_status, post_date,
      (SELECT meta_value FROM wp_postmeta WHERE post_id = ID AND meta_key = '_thumbnail_id') AS picture FROM wp_posts WHERE ID IN (?) ORDER BY ID`,
      [ids],
    );

  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    ids = Array.from({ length: 60 }, (_, index) => 500 + index);
    const body = `<!-- wp:paragraph -->\n<p>התקשרו: <a href="tel:${OLD}">${OLD}</a> \\ "צה"ל" 😀</p>\n<!-- /wp:paragraph -->`;
    const rows = ids.map((id) => [
      id,
      1,
      `כתבה ${id}`,
      body,
      `post-${id}`,
      'publish',
      '2026-01-01 10:00',
      '2026-01-01 10:00',
      '',
      '',
      '',
      '',
    ]);
    await wp.sql(
      'INSERT INTO wp_posts (ID, post_author, post_title, post_content, post_name, post_status, post_date, post_date_gmt, post_excerpt, to_ping, pinged, post_content_filtered) VALUES ?',
      [rows],
    );
    await wp.sql('INSERT INTO wp_term_relationships (object_id, term_taxonomy_id) VALUES ?', [
      ids.map((id) => [id, 1]),
    ]);
    await desk.addSite(wp.siteFile());
  });
  afterAll(() => Promise.all([desk.close(), wp.close()]));

  it('changes a phone number in 60 posts, a widget and a menu with two calls and one review, and undoes it as one', async () => {
    const widget = await wp.rest('POST', '/wp/v2/widgets', {
      id_base: 'block',
      sidebar: 'footer',
      instance: { raw: { content: `<p>${OLD}</p>` } },
    });
    await wp.rest('POST', `/wp/v2/widgets/${widget.id}`, { sidebar: 'footer' });
    const menu = await wp.rest('POST', '/wp/v2/menus', { name: 'Top' });
    const item = await wp.rest('POST', '/wp/v2/menu-items', {
      menus: menu.id,
      title: `Call ${OLD}`,
      url: `tel:${OLD}`,
      status: 'publish',
    });
    const everything = async () => {
      const link = await wp.rest('GET', `/wp/v2/menu-items/${item.id}?context=edit`);
      return JSON.stringify([
        await posts(),
        (await wp.rest('GET', `/wp/v2/widgets/${widget.id}?context=edit`)).instance.raw,
        link.title.raw,
        link.url,
      ]);
    };
    const before = await everything();

    const agent = await desk.addAgent('blog');
    expect((await agent.call('find_text', { text: OLD })).paging).toMatchObject({ total_results: 63, has_more: true });
    const queued = await agent.call('replace_text', { find: OLD, replace: NEW });
    expect(queued).toMatchObject({ queued_for_approval: true, records: 62, matches: 123 });
    expect(await desk.approve(queued.approval_id)).toMatchObject([{ counts: { applied: 62 }, notAsAsked: false }]);
    expect(await everything()).toBe(before.replaceAll(OLD, NEW));

    await desk.api.history.undo.mutate({ writes: [queued.approval_id] });
    expect(await everything()).toBe(before);
    await expect(desk.api.history.undo.mutate({ writes: [queued.approval_id] })).rejects.toThrow('undone already');
  });

  it('undoes a run over 50 records, with the values that revisions miss', async () => {
    const gif = Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=', 'base64');
    const picture = await wp.upload('dot.gif', gif);
    const before = await posts();
    const agent = await desk.addAgent('blog', { mode: 'auto' });
    const changes = {
      title: (id: number) => `New ${id}`,
      slug: (id: number) => `new-${id}`,
      featured_media: () => picture.id,
      status: () => 'draft',
    };
    for (const [field, value] of Object.entries(changes)) {
      const records = ids.slice(0, 50).map((id) => ({ id, value: value(id) }));
      expect(await agent.call('set_field', { panel: 'posts', field, records })).toMatchObject({
        updated: 50,
        failed: 0,
      });
    }
    expect((await posts())[49]).toMatchObject({
      post_title: 'New 549',
      post_name: 'new-549',
      post_status: 'draft',
      picture: String(picture.id),
    });
    const [run] = (await desk.api.agents.details.query({ agent: agent.id })).runs;
    expect((await desk.api.history.undo.mutate({ runs: [run!.id] })).writes).toMatchObject([
      { counts: { applied: 200 } },
    ]);
    expect(await posts()).toEqual(before);
  });

  it("holds an author's edit that would strip an iframe, in auto too", async () => {
    const content = '<iframe src="https://maps.example/a"></iframe>';
    const { id } = await wp.rest('POST', '/wp/v2/posts', { title: 'Map', content, author: wp.users.author.id });
    await desk.addSite(wp.siteFile('author', { name: 'as author' }));
    const agent = await desk.addAgent('as author', { mode: 'auto' });
    const answer = await agent.call('save_record', { panel: 'posts', id, fields: { title: 'A map' } });
    expect(answer).toMatchObject({ queued_for_approval: true, cautions: [expect.stringContaining('content')] });
    expect(await wp.sql('SELECT post_content FROM wp_posts WHERE ID = ?', [id])).toEqual([{ post_content: content }]);
    await desk.approve(answer.approval_id);
    expect((await agent.call('approval_status')).writes[0].not_as_asked).toMatchObject([
      { field: 'content', site: 'cleared' },
    ]);
  });

  it('lists twenty posts in under 4 KB', async () => {
    const { data, text } = await (await desk.addAgent('blog')).attempt('list_rows', { panel: 'posts' });
    expect([data.rows.length, Buffer.byteLength(text) < 4000]).toEqual([20, true]);
  });
});
