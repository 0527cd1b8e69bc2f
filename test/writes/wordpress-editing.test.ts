import { describe, expect, it } from 'vitest';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { useBlog } from './wordpress-desk.ts';

describe.skipIf(lacksWordPress)("a newsroom's day on WordPress", () => {
  const blog = useBlog();
  const statusesOf = async (...answers: { approval_id: number }[]) =>
    (await blog.desk.approve(...answers.map((answer) => answer.approval_id))).map((write) => write.status);

  describe('deleting what other records name', () => {
    it('keeps a new category in which a colleague has since filed a draft', async () => {
      const category = await blog.apply('save_record', { panel: 'categories', fields: { name: 'ספורט' } });
      const post = await blog.make('posts', { title: 'גמר הגביע', categories: [category.id] });
      const [undone] = await blog.undo(category);
      expect(undone).toMatchObject({ status: 'stale', result: { problem: { extra: { places: 'גמר הגביע' } } } });
      expect((await blog.stored(post)).categories).toEqual([category.id]);
    });

    it('keeps a new menu to which a colleague has since added an item', async () => {
      const menu = await blog.apply('save_record', { panel: 'menus', fields: { name: 'Main' } });
      const item = await blog.make('menu-items', { menus: menu.id, url: 'https://example.com' });
      expect(await blog.undo(menu)).toMatchObject([{ status: 'stale' }]);
      expect((await blog.stored(item)).menus).toBe(menu.id);
    });

    it('tells the reviewer what is filed under a category, and deletes it if nothing has been added', async () => {
      const category = await blog.make('categories', { name: 'Old' });
      await blog.make('posts', { title: 'Filed', categories: [category.id] });
      const deletion = await blog.queued.call('delete_record', category);
      expect(deletion.cautions).toContain('Other records are filed under it, or link to it: Filed.');
      expect(await statusesOf(deletion)).toEqual(['applied']);
    });

    it.each(['together', 'one by one'])('files a post under a category that undo made again, %s', async (way) => {
      const category = await blog.make('categories', { name: `Merged ${way}` });
      const post = await blog.make('posts', { categories: [category.id] });
      const moved = await blog.apply('save_record', { ...post, fields: { categories: [1] } });
      const renamed = await blog.apply('save_record', { ...category, fields: { name: 'Renamed' } });
      const deleted = await blog.apply('delete_record', category);
      if (way === 'together') await blog.undo(moved, renamed, deleted);
      else for (const write of [deleted, renamed, moved]) await blog.undo(write);
      const [id] = (await blog.stored(post)).categories;
      expect((await blog.stored({ panel: 'categories', id })).name).toBe(`Merged ${way}`);
    });
  });

  describe('dates', () => {
    const schedule = { status: 'future', date: '2099-01-01 09:00' };

    it.each([
      ['form_action', { action: 'Publish' }],
      ['save_record', { fields: schedule }],
      ['delete_record', {}],
    ])('does not backdate an undated draft that is published after an undone %s', async (tool, input) => {
      const post = await blog.make('posts');
      await blog.wp.backdateDraft(post.id);
      const [undone] = await blog.undo(await blog.apply(tool, { ...post, ...input }));
      expect([undone!.status, undone!.result.discrepancies]).toEqual(['applied', undefined]);
      const published = await blog.wp.rest('POST', `/wp/v2/posts/${post.id}`, { status: 'publish' });
      expect(Math.abs(Date.parse(`${published.date_gmt}Z`) - Date.now())).toBeLessThan(3_600_000);
    });

    it('publishes an undated draft whose date merely moved along', async () => {
      const post = await blog.make('posts');
      await blog.wp.backdateDraft(post.id);
      const publishing = await blog.queued.call('form_action', { ...post, action: 'Publish' });
      await blog.wp.backdateDraft(post.id, '2020-05-02 10:00:07');
      expect(await statusesOf(publishing)).toEqual(['applied']);
    });

    it('does not publish at once a draft that is dated ahead, unless the date is dropped', async () => {
      const post = await blog.make('posts', { date: '2099-01-01T09:00:00' });
      expect((await blog.auto.fail('form_action', { ...post, action: 'Publish' })).code).toBe('dated_ahead');
      const answer = await blog.auto.call('save_record', { ...post, fields: { status: 'publish', date: null } });
      expect([answer.warning, (await blog.stored(post)).status]).toEqual([undefined, 'publish']);
    });

    it("gives back a draft's own date", async () => {
      const post = await blog.make('posts', { date: '2020-05-01T10:00:00' });
      await blog.undo(await blog.apply('save_record', { ...post, fields: schedule }));
      expect(await blog.stored(post)).toMatchObject({ status: 'draft', date: '2020-05-01T10:00:00' });
    });

    it("checks a reviewer's date as it would an agent's, and shows the time that will hold", async () => {
      const post = await blog.make('posts');
      const { approval_id: write } = await blog.queued.call('save_record', { ...post, fields: schedule });
      const [change] = await blog.desk.changesOf(write);
      const correct = (date: string) =>
        blog.desk.api.approvals.correct.mutate({ change: change!.id, fields: { date } });
      await expect(correct('tomorrow')).rejects.toThrow(/is not a date/);
      await expect(correct('2020-01-01 10:00')).rejects.toThrow(/has passed/);
      await correct('2098-03-03 10:00');
      expect(await blog.desk.changesOf(write)).toMatchObject([
        {
          status: 'applied',
          plan: { cautions: [{ code: 'scheduled', detail: '2098-03-03 10:00:00 (Asia/Jerusalem)' }] },
        },
      ]);
      expect(await blog.stored(post)).toMatchObject({ status: 'future', date: '2098-03-03T10:00:00' });
    });
  });

  describe('building on queued work', () => {
    async function writeEditPublish(fields: object) {
      const insert = await blog.queued.call('save_record', { panel: 'posts', fields });
      const post = { panel: 'posts', id: insert.id };
      const edits = [{ find: 'שלשום', replace: 'אתמול' }];
      const edit = await blog.queued.call('edit_text', { ...post, field: 'content', edits });
      return statusesOf(insert, edit, await blog.queued.call('form_action', { ...post, action: 'Publish' }));
    }

    it('goes on when WordPress only tidies a title, a slug and a link', async () => {
      const content = '<p>שלשום <a href="https://example.com" target="_blank">דווח</a></p>';
      expect(await writeEditPublish({ title: ' כותרת ', slug: 'Café Noir!', content })).toEqual(
        Array(3).fill('applied'),
      );
    });

    it('does not publish a text that the site cut', async () => {
      const remove = blog.wp.addPlugin(`add_filter('title_save_pre', fn ($title) => substr($title, 0, 5));`);
      const statuses = await writeEditPublish({ title: 'Mayor denies it', content: 'שלשום' }).finally(remove);
      expect(statuses).toEqual(['applied', 'applied', 'stale']);
    });

    it('does not let the id of a queued record reach the site in markup', async () => {
      const { id } = await blog.queued.call('save_record', { panel: 'blocks', fields: { title: 'Box' } });
      const post = await blog.make('posts', { content: '<p>Here</p>' });
      const edits = [{ find: 'Here', replace: `[box id="${id}"]` }];
      const refusals = [
        await blog.queued.fail('save_record', { ...post, fields: { content: `<!-- wp:block {"ref":${id}} /-->` } }),
        await blog.queued.fail('edit_text', { ...post, field: 'content', edits }),
      ];
      expect(refusals.map(({ code }) => code)).toEqual(['unknown_id', 'unknown_id']);
    });

    it('shows an agent the text that its next write will be planned on', async () => {
      const post = await blog.make('posts', { content: '<p>one</p>' });
      await blog.queued.call('edit_text', { ...post, field: 'content', edits: [{ find: 'one', replace: 'two' }] });
      const { fields, once_approved } = await blog.queued.call('get_record', post);
      expect([fields.content, once_approved]).toEqual(['<p>one</p>', { content: '<p>two</p>' }]);
    });

    it('names the tag that exists, rather than queue a twin that would fail', async () => {
      const tag = await blog.make('tags', { name: 'Q&A' });
      const twin = { panel: 'tags', fields: { name: 'q&a' } };
      expect(await blog.queued.fail('save_record', twin)).toMatchObject({
        code: 'exists_already',
        extra: { id: tag.id },
      });
      const deletion = await blog.queued.call('delete_record', tag);
      expect((await blog.queued.call('save_record', twin)).approval_id).toBe(deletion.approval_id + 1);
    });

    it('puts a queued page in a queued menu', async () => {
      const save = (panel: string, fields: object) => blog.queued.call('save_record', { panel, fields });
      const menu = await save('menus', { name: 'Footer' });
      const page = await save('pages', { title: 'About', status: 'publish' });
      const item = await save('menu-items', { menus: menu.id, type: 'post_type', object: 'page', object_id: page.id });
      await statusesOf(menu, page, item);
      const id = (await blog.desk.changesOf(item.approval_id))[0]!.result.id as number;
      expect((await blog.stored({ panel: 'menu-items', id })).url).toBe(`${blog.wp.url}/about/`);
    });
  });

  it('replies to a comment on a page, and finds waiting comments however their status is spelt', async () => {
    const page = await blog.make('pages', { status: 'publish', comment_status: 'open' });
    const comment = await blog.make('comments', { post: page.id, content: 'שאלה', status: 'hold' });
    const fields = { post: page.id, parent: comment.id, content: 'תשובה' };
    const { id } = await blog.auto.call('save_record', { panel: 'comments', fields });
    expect((await blog.stored({ panel: 'comments', id })).post).toBe(page.id);
    const having = (status: string) => ({ panel: 'comments', filters: { status } });
    expect((await blog.auto.call('list_rows', having('pending'))).rows).toMatchObject([{ id: comment.id }]);
    expect((await blog.auto.fail('list_rows', having('unapproved'))).extra.valid).toContain('hold');
  });

  it("neither erases a post's password nor keeps a copy of it", async () => {
    const post = await blog.make('posts', { status: 'publish', password: 'members-only' });
    const refusals = [
      await blog.auto.fail('form_action', { ...post, action: 'Make private' }),
      await blog.auto.fail('save_record', { ...post, fields: { status: 'private' } }),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(['password_at_risk', 'password_at_risk']);
    const { record } = blog.desk.core.mirrors.of(1).records.get('posts', post.id)!;
    expect(JSON.stringify(record)).not.toContain('members-only');
  });

  it('does not take the parts of an unknown field for fields', async () => {
    const post = await blog.make('posts');
    const refusal = await blog.auto.fail('save_record', { ...post, fields: { acf: { title: 'For search engines' } } });
    expect(refusal.extra.unknown_fields).toEqual(['acf.title']);
  });

  it('says so when a post that it is asked to edit is in the trash', async () => {
    const post = await blog.make('posts');
    await blog.wp.rest('DELETE', `/wp/v2/posts/${post.id}`);
    expect((await blog.auto.fail('save_record', { ...post, fields: { title: 'New' } })).code).toBe('in_trash');
    const restore = await blog.queued.call('form_action', { ...post, action: 'Restore' });
    const edit = await blog.queued.call('save_record', { ...post, fields: { title: 'New' } });
    expect(await statusesOf(restore, edit)).toEqual(['applied', 'applied']);
  });

  it('follows a site to a new address, but does not hand its queue to another site', async () => {
    await blog.queued.call('delete_record', await blog.make('posts', { title: 'Only here' }));
    const replaceWith = (file: object) => blog.desk.api.sites.add.mutate({ file, replacing: 'blog' });
    const other = await startWordPress({ mariadb: blog.wp.mariadb, workers: 1 });
    await expect(replaceWith(other.siteFile()).finally(() => other.close())).rejects.toThrow(/another site/);
    const url = blog.wp.url.replace('127.0.0.1', 'localhost');
    expect(await replaceWith(blog.wp.siteFile('admin', { url }))).toMatchObject({ url });
  });
});
