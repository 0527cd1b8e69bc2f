import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('undoing a deletion that WordPress carried into other records', () => {
  const blog = useBlog();
  const DEFAULT = 1;
  let made = 0;
  const term = (panel: string, fields = {}) => blog.make(panel, { name: `Term ${++made}`, ...fields });
  const link = (title: string, fields = {}) => blog.make('menu-items', { title, url: 'tel:1', ...fields });
  const edit = ({ panel, id }: any, fields: object) => blog.wp.rest('POST', `/wp/v2/${panel}/${id}`, fields);
  const categoriesOf = async (post: any) => new Set((await blog.stored(post)).categories);
  const parentOf = async (record: any) => (await blog.stored(record)).parent;
  const past = ({ write }: { write: number }) => blog.desk.api.history.row.query({ write });

  /** Answers the id of the first record that it made again. */
  async function undoWhole(...applied: { write: number }[]) {
    const changes = await blog.undo(...applied);
    expect(changes.map(({ status, result }) => [status, result.problem, result.discrepancies])).toEqual(
      changes.map(() => ['applied', undefined, undefined]),
    );
    const ids = changes.filter(({ plan }) => plan.operation.kind === 'insert').map(({ result }) => result.id);
    return { write: changes[0]!.writeId, id: ids[0] as number, ids };
  }

  /** Each item as its title, target and parent's title, in the menu's order. */
  async function outline(menu: number) {
    const items: any[] = await blog.wp.rest('GET', `/wp/v2/menu-items?menus=${menu}&context=edit`);
    const titleOf = (id: number) => items.find((item) => item.id === id)?.title.rendered;
    return items.map((item) => [
      item.title.rendered,
      item.url.replace(/\d+$/, ''),
      item.parent && titleOf(item.parent),
    ]);
  }

  it('files posts again beside what they hold by then, and takes away only a default that the deletion gave', async () => {
    const [news, sport, later] = [await term('categories'), await term('categories'), await term('categories')];
    const post = (categories: number[], status = 'publish') => blog.make('posts', { categories, status });
    const only = await post([news.id]);
    const both = await post([news.id, sport.id], 'draft');
    const withDefault = await post([news.id, DEFAULT], 'private');
    const [refiled, trashed] = [await post([news.id]), await post([news.id])];
    await blog.wp.rest('DELETE', `/wp/v2/posts/${trashed.id}`);
    const deletion = await blog.apply('delete_record', news);
    await edit(refiled, { categories: [DEFAULT, later.id] });

    const { id } = await undoWhole(deletion);
    expect(await Promise.all([only, both, withDefault, refiled, trashed].map(categoriesOf))).toEqual(
      [[id], [id, sport.id], [id, DEFAULT], [id, later.id], [id]].map((ids) => new Set(ids)),
    );
    expect((await blog.stored(trashed)).status).toBe('trash');
    expect(await past(deletion)).toMatchObject({ undo: 'undone', gist: { count: 1, kinds: ['delete'] } });
  });

  it('files more posts than a list gives at once', async () => {
    const tag = await term('tags');
    await blog.wp.sql(
      `INSERT INTO wp_posts (post_title, post_status, post_date, post_date_gmt, post_modified, post_modified_gmt,
         post_content, post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT 'Tagged', 'publish', NOW() - INTERVAL 1 DAY, NOW() - INTERVAL 1 DAY, NOW(), NOW(), '', '', '', '', '' FROM seq_1_to_105`,
    );
    await blog.wp.sql("INSERT INTO wp_term_relationships SELECT ID, ?, 0 FROM wp_posts WHERE post_title = 'Tagged'", [
      tag.id,
    ]);
    const [remade] = await blog.undo(await blog.apply('delete_record', tag));
    expect((await blog.stored({ panel: 'tags', id: remade!.result.id as number })).count).toBe(105);
  });

  it("files the records of a custom type under its own taxonomy's term", async () => {
    const genre = await term('genres');
    const book = await blog.make('books', { genres: [genre.id] });
    const { id } = await undoWhole(await blog.apply('delete_record', genre));
    expect((await blog.stored(book)).genres).toEqual([id]);
  });

  it('puts sub-categories back, and leaves to a person one that a colleague has moved since', async () => {
    const [top, other] = [await term('categories'), await term('categories')];
    const middle = await term('categories', { parent: top.id });
    const [kept, moved] = [
      await term('categories', { parent: middle.id }),
      await term('categories', { parent: middle.id }),
    ];
    const deletion = await blog.apply('delete_record', middle);
    await edit(moved, { parent: other.id });
    const changes = await blog.undo(deletion);
    expect(changes.map(({ status }) => status)).toEqual(['applied', 'stale', 'applied']);
    expect([await parentOf(kept), await parentOf(moved)]).toEqual([changes[0]!.result.id, other.id]);
    expect((await past(deletion)).undo).toBe('partly_undone');
  });

  it.each(['together', 'one by one'])('rebuilds a tree that was deleted from below, undone %s', async (way) => {
    const top = await term('categories');
    const middle = await term('categories', { parent: top.id });
    const leaf = await term('categories', { parent: middle.id });
    const post = await blog.make('posts', { categories: [top.id, middle.id] });
    const [first, second] = [await blog.apply('delete_record', middle), await blog.apply('delete_record', top)];
    const ids =
      way === 'together'
        ? (await undoWhole(first, second)).ids
        : [(await undoWhole(second)).id, (await undoWhole(first)).id];
    expect([await parentOf({ panel: 'categories', id: ids[1] }), await parentOf(leaf)]).toEqual(ids);
    expect(await categoriesOf(post)).toEqual(new Set(ids));
  });

  it('leaves nothing of a run that made a category, filed a post and deleted the category', async () => {
    const post = await blog.make('posts');
    const creation = await blog.apply('save_record', { panel: 'categories', fields: { name: 'Passing' } });
    const filing = await blog.apply('save_record', { ...post, fields: { categories: [creation.id] } });
    await undoWhole(creation, filing, await blog.apply('delete_record', { panel: 'categories', id: creation.id }));
    expect(await categoriesOf(post)).toEqual(new Set([DEFAULT]));
    expect(await blog.wp.rest('GET', '/wp/v2/categories?search=Passing')).toEqual([]);
  });

  it('brings back the menu item that led to a category, with its sub-items, also after a redo', async () => {
    const [menu, category] = [await term('menus'), await term('categories')];
    const post = await blog.make('posts', { categories: [category.id] });
    const target = { type: 'taxonomy', object: 'category', object_id: category.id };
    const item = await blog.make('menu-items', { menus: menu.id, title: 'Section', ...target });
    await link('Below', { menus: menu.id, parent: item.id, menu_order: 2 });
    const before = await outline(menu.id);
    const deletion = await blog.apply('delete_record', category);
    const undoing = await undoWhole(deletion);
    expect(await outline(menu.id)).toEqual(before);

    await undoWhole(undoing);
    expect([await categoriesOf(post), (await outline(menu.id)).length]).toEqual([new Set([DEFAULT]), 1]);
    const { id } = await undoWhole(deletion);
    expect([await categoriesOf(post), await outline(menu.id)]).toEqual([new Set([id]), before]);
  });

  it("puts a menu item's sub-items back under it, and has warned of no loss", async () => {
    const menu = await term('menus');
    const about = await link('About', { menus: menu.id });
    const team = await link('Team', { menus: menu.id, parent: about.id, menu_order: 2 });
    await link('Dana', { menus: menu.id, parent: team.id, menu_order: 3 });
    const before = await outline(menu.id);
    const deletions = [await blog.apply('delete_record', about), await blog.apply('delete_record', team)];
    const [{ plan }] = (await blog.desk.changesOf(deletions[0]!.write)) as any;
    expect(plan.cautions.map(({ code }: any) => code)).not.toContain('partly_undoable');
    await undoWhole(...deletions);
    expect(await outline(menu.id)).toEqual(before);
  });

  it('makes a menu again with its items', async () => {
    const [menu, page] = [await term('menus'), await blog.make('pages', { status: 'publish' })];
    const about = await blog.make('menu-items', {
      menus: menu.id,
      title: '',
      type: 'post_type',
      object: 'page',
      object_id: page.id,
    });
    await link('Team', { menus: menu.id, parent: about.id, menu_order: 2 });
    const before = await outline(menu.id);
    const { id } = await undoWhole(await blog.apply('delete_record', menu));
    expect(await outline(id)).toEqual(before);
  });

  it.each([0, 1])('takes back the whole deletion when its change %i is chosen alone', async (position) => {
    const tag = await term('tags');
    const post = await blog.make('posts', { tags: [tag.id] });
    const { id } = (await blog.desk.changesOf((await blog.apply('delete_record', tag)).write))[position]!;
    const { writes } = await blog.desk.api.history.undo.mutate({ changes: [{ id }] });
    const [remade] = await blog.desk.changesOf(writes[0]!.id);
    expect((await blog.stored(post)).tags).toEqual([remade!.result.id]);
  });

  describe("as an editor, over a line that loses the deletion's answer", () => {
    let proxy: FaultProxy;
    beforeAll(async () => {
      proxy = await startFaultProxy(blog.wp.url);
      await blog.desk.addSite(blog.wp.siteFile('editor', { name: 'far', url: proxy.url }));
    });
    beforeEach(() => proxy.reset());
    afterAll(() => proxy.stop());

    it('files the posts again, and keeps a category that a colleague chose meanwhile', async () => {
      const [gone, chosen] = [await term('categories'), await term('categories')];
      const [left, refiled] = [
        await blog.make('posts', { categories: [gone.id] }),
        await blog.make('posts', { categories: [gone.id] }),
      ];
      await blog.wp.sql("UPDATE wp_posts SET post_modified = '2020-01-01' WHERE ID = ?", [refiled.id]);
      const { approval_id: write } = await (await blog.desk.addAgent('far')).call('delete_record', gone);
      const isDeletion = ({ method }: { method: string }) => method === 'POST';
      proxy.inject(faults.cutAfter(), { when: isDeletion, times: 1 });
      proxy.inject(
        async (_seen, forward) => {
          const answer = await forward();
          await edit(refiled, { categories: [chosen.id] });
          return answer;
        },
        { when: isDeletion, times: 1 },
      );
      await blog.desk.approve(write);
      await expect.poll(async () => (await blog.desk.changesOf(write))[0]!.status, { timeout: 60_000 }).toBe('applied');
      const { id } = await undoWhole({ write });
      expect([await categoriesOf(left), await categoriesOf(refiled)]).toEqual([
        new Set([id]),
        new Set([id, chosen.id]),
      ]);
    });

    it('warns only where a menu item would go that this login cannot make again', async () => {
      const [menu, linked, other] = [await term('menus'), await term('categories'), await term('categories')];
      await blog.make('menu-items', { menus: menu.id, type: 'taxonomy', object: 'category', object_id: linked.id });
      const agent = await blog.desk.addAgent('far');
      expect((await agent.call('delete_record', linked)).cautions.join()).toContain('menu items that lead to it');
      expect((await agent.call('delete_record', other)).cautions.join()).not.toContain('menu items');
    });
  });
});
