import { describe, expect, it } from 'vitest';
import { readList, walkList } from '../../server/sites/wordpress/rest/paging.ts';
import { RestApi } from '../../server/sites/wordpress/rest/rest-api.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('paging through WordPress records that were made in the same second', () => {
  const blog = useBlog();

  /** Seven to a second, and then fifty in one. Answers their ids, oldest first. */
  async function add(type: string, status: string, first: number, count: number) {
    const date = `'2020-01-01' + INTERVAL LEAST(seq - ${first}, ${count - 50}) DIV 7 SECOND`;
    await blog.wp.sql(
      `INSERT INTO wp_posts (ID, post_type, post_status, post_title, post_date, post_modified, post_mime_type, post_content,
         post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT seq, ?, ?, seq, ${date}, ${date}, 'image/jpeg', '', '', '', '', '' FROM seq_${first}_to_${first + count - 1}`,
      [type, status],
    );
    return Array.from({ length: count }, (_, at) => first + at);
  }

  async function allRows(input: Record<string, unknown>) {
    const rows: { id: number; date: string }[] = [];
    for (let pgnm = 1, hasMore = true; hasMore; pgnm++) {
      const page = await blog.auto.call('list_rows', { ...input, pgnm });
      rows.push(...page.rows);
      hasMore = page.paging.has_more;
    }
    return rows;
  }
  const idsOf = (rows: { id: number }[]) => rows.map(({ id }) => id).sort((a, b) => a - b);

  it('lists each post once, in the order of their dates', async () => {
    const ids = await add('post', 'publish', 1000, 130);
    const filters = { date: ['2020-01-01', '2020-12-31'] };
    for (const order_dir of ['asc', undefined]) {
      const rows = await allRows({ panel: 'posts', filters, order_dir });
      const dates = rows.map(({ date }) => date);
      expect(idsOf(rows)).toEqual(ids);
      expect(order_dir ? dates : dates.toReversed()).toEqual(dates.toSorted());
    }
  });

  it('repeats no row where WordPress leaves one out of a page', async () => {
    const ids = await add('page', 'publish', 1500, 60);
    await blog.wp.sql("UPDATE wp_posts SET post_date = '2020-01-01' + INTERVAL ID HOUR WHERE ID IN (?)", [ids]);
    const remove = blog.wp.addPlugin(
      "add_filter('map_meta_cap', fn($caps, $cap, $user, $args) => ($args[0] ?? 0) === 1550 ? ['do_not_allow'] : $caps, 10, 4);",
    );
    const rows = await allRows({ panel: 'pages', filters: { date: ['2020-01-01', '2020-12-31'] } }).finally(remove);
    expect(idsOf(rows)).toEqual(ids.filter((id) => id !== 1550));
  });

  it('lists each item of all the menus once', async () => {
    const ids = await add('nav_menu_item', 'publish', 2000, 90);
    expect(idsOf(await allRows({ panel: 'menu-items' }))).toEqual(ids);
  });

  const onQueries = (code: string) =>
    blog.wp.addPlugin(`add_action('pre_get_posts', function ($query) { if (!is_admin()) { ${code} } });`);
  const year = { date: ['2020-01-01', '2020-12-31'] };
  const POSTS = Array.from({ length: 130 }, (_, at) => 1000 + at);

  it.each([
    ['12 to a page', "$query->set('posts_per_page', 12);"],
    ['50 to a page', "$query->set('posts_per_page', 50);"],
    ['no paging', "$query->set('nopaging', true);"],
    ['pages among the posts', "if ($query->get('post_type') === 'post') $query->set('post_type', ['post', 'page']);"],
  ])('lists each post once where the theme forces %s', async (_name, code) => {
    const remove = onQueries(code);
    expect(idsOf(await allRows({ panel: 'posts', filters: year }).finally(remove))).toEqual(POSTS);
  });

  it.each([
    ['12 to a page', "$query->set('posts_per_page', 12);", true],
    ['no count', "$query->set('no_found_rows', true); $query->set('posts_per_page', 25);", true],
    ['its own offset', "$query->set('offset', 1);", false],
    ['another type', "$query->set('post_type', 'page');", false],
  ])('reads a whole list, or says that it could not, where the theme forces %s', async (_name, code, complete) => {
    const remove = onQueries(code);
    const api = new RestApi(blog.wp.siteFile());
    const list = { route: '/wp/v2/posts', paging: 'offset', mark: { type: 'post' } } as const;
    const read = await readList(api, list, { _fields: 'id', before: '2021-01-01T00:00:00' }).finally(remove);
    await api.http.close();
    expect(read).toMatchObject(complete ? { complete, total: 130, items: POSTS.map((id) => ({ id })) } : { complete });
  });

  it('pages to the end where the theme has switched counting off', async () => {
    const remove = onQueries("$query->set('no_found_rows', true);");
    expect(idsOf(await allRows({ panel: 'posts', filters: year, order_by: 'id' }).finally(remove))).toEqual(POSTS);
  });

  it('gives no post for a page, and says so, where the theme forces the type', async () => {
    const remove = onQueries("if ($query->get('post_type') === 'page') $query->set('post_type', 'post');");
    const answer = await blog.auto.call('list_rows', { panel: 'pages' }).finally(remove);
    expect(answer).toMatchObject({ rows: [], warning: expect.stringContaining('does not give') });
  });

  it('replaces a text in every post and page where the theme forces 12 a page and searches only posts', async () => {
    const ids = [...(await add('post', 'draft', 5000, 120)), ...(await add('page', 'draft', 5200, 50))];
    await blog.wp.sql("UPDATE wp_posts SET post_date = '2019-01-01', post_content = 'By Aurora' WHERE ID IN (?)", [
      ids,
    ]);
    const remove = onQueries(
      "$query->set('posts_per_page', 12); if ($query->is_search) $query->set('post_type', 'post');",
    );
    await blog.apply('replace_text', { find: 'Aurora', replace: 'Borealis' }).finally(remove);
    expect(
      await blog.wp.sql("SELECT ID FROM wp_posts WHERE post_content = 'By Borealis' AND ID IN (?)", [ids]),
    ).toHaveLength(170);
  }, 120_000);

  it('misses no row when one that was read already is deleted meanwhile', async () => {
    const ids = await add('book', 'publish', 1700, 60);
    const api = new RestApi(blog.wp.siteFile());
    const seen: unknown[] = [];
    const take = async (rows: { id?: unknown }[]) => {
      seen.push(...rows.map(({ id }) => id));
      await blog.wp.sql('DELETE FROM wp_posts WHERE ID = 1700');
    };
    const tally = await walkList(api, { route: '/wp/v2/books', paging: 'offset' }, { _fields: 'id' }, take, {
      size: 20,
    });
    await api.http.close();
    expect([tally.complete, new Set(seen), seen.length]).toEqual([true, new Set(ids), 60]);
  });

  it('lists each category once where a plugin shortens their pages', async () => {
    await blog.wp.sql(`INSERT INTO wp_terms (term_id, name, slug) SELECT seq, seq, seq FROM seq_100_to_144`);
    await blog.wp.sql(
      `INSERT INTO wp_term_taxonomy (term_id, taxonomy, description) SELECT seq, 'category', '' FROM seq_100_to_144`,
    );
    const remove = blog.wp.addPlugin(
      "add_filter('get_terms_args', fn($args) => $args['number'] > 7 ? ['number' => 7] + $args : $args);",
    );
    const rows = await allRows({ panel: 'categories' }).finally(remove);
    expect(idsOf(rows)).toEqual([1, ...Array.from({ length: 45 }, (_, at) => 100 + at)]);
  });

  it.each([
    ['forces 12 to a page', "$query->set('posts_per_page', 12);"],
    ['hides them from every list', "if ($query->get('post_type') === 'post') $query->set('author', 999);"],
  ])('applies 60 approved edits where the theme %s', async (name, code) => {
    const ids = POSTS.slice(0, 60);
    const writes: number[] = [];
    for (const half of [ids.slice(0, 30), ids.slice(30)]) {
      const records = half.map((id) => ({ id, value: name }));
      writes.push((await blog.queued.call('set_field', { panel: 'posts', field: 'excerpt', records })).approval_id);
    }
    const remove = onQueries(code);
    expect(await blog.desk.approve(...writes).finally(remove)).toMatchObject([
      { status: 'applied' },
      { status: 'applied' },
    ]);
    const changed = await blog.wp.sql("SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_excerpt = ?", [name]);
    expect(changed).toHaveLength(60);
  });

  it('finds a page, and no post, where the theme searches only posts', async () => {
    await blog.make('posts', { title: 'Zenith news' });
    const pages = [await blog.make('pages', { content: 'Zenith' }), await blog.make('pages', { content: 'Nadir' })];
    const remove = onQueries("if ($query->is_search) $query->set('post_type', 'post');");
    const found = await Promise.all(['zenith', 'nadir'].map((q) => allRows({ panel: 'pages', q }))).finally(remove);
    expect(found.map(idsOf)).toEqual(pages.map(({ id }) => [id]));
  });

  it('puts every file in the library', async () => {
    await add('attachment', 'inherit', 3000, 900);
    const coverage = await blog.desk.api.library.refresh.mutate({ siteId: 1 });
    expect(coverage).toMatchObject({ indexed: 900, total: 900, complete: true });
  });
});
