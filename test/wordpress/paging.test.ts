import { describe, expect, it } from 'vitest';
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

  it('puts every file in the library', async () => {
    await add('attachment', 'inherit', 3000, 900);
    const coverage = await blog.desk.api.library.refresh.mutate({ siteId: 1 });
    expect(coverage).toMatchObject({ indexed: 900, total: 900, complete: true });
  });
});
