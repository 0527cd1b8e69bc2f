import { describe, expect, it, onTestFinished } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('a WordPress plugin that ends a write after the save', () => {
  const blog = useBlog();
  const plugin = (source: string) => {
    const remove = blog.wp.addPlugin(source);
    onTestFinished(remove);
  };
  const onSave = (code: string) => plugin(`add_action('save_post_post', function ($id, $post) { ${code} }, 10, 2);`);
  const titled = async (pattern: string) =>
    (await blog.wp.sql("SELECT ID FROM wp_posts WHERE post_type = 'post' AND post_title LIKE ?", [pattern])).map(
      ({ ID }) => ID,
    ) as number[];

  async function seed(first: number, count: number) {
    await blog.wp.sql(
      `INSERT INTO wp_posts (ID, post_title, post_name, post_date, post_date_gmt, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT seq, 'Old', seq, '2020-01-01 12:00', '2020-01-01 10:00', '', '', '', '', '' FROM seq_${first}_to_${first + count - 1}`,
    );
    return Array.from({ length: count }, (_, at) => first + at);
  }
  async function retitle(ids: number[], title: string) {
    const records = ids.map((id) => ({ id, value: `${title} ${id}` }));
    const { write } = await blog.apply('set_field', { panel: 'posts', field: 'title', records });
    const changes = await blog.desk.changesOf(write);
    const having = (status: string) => ids.filter((_id, at) => changes[at]!.status === status);
    return { write, having };
  }

  it.each([
    ['wp_die with 403', "wp_die('No licence', '', 403);"],
    ['wp_die with 401', "wp_die('No licence', '', 401);"],
    ['wp_die with 429', "wp_die('No quota', '', 429);"],
    ["wp_die with one of core's codes", "wp_die(new WP_Error('rest_forbidden', 'No', ['status' => 403]));"],
    ['a page of its own', "status_header(403); exit('<h1>Access denied</h1>');"],
    ['a redirect', 'wp_redirect(admin_url()); exit;'],
    ['a fatal error', 'missing_function();'],
    ['no memory', "ini_set('memory_limit', '64M'); str_repeat('x', 1 << 28);"],
  ])('reports an insert that ends in %s as applied, and makes it once', async (title, code) => {
    onSave(code);
    const { write, id } = await blog.apply('save_record', { panel: 'posts', fields: { title, status: 'publish' } });
    expect(await blog.desk.changesOf(write)).toMatchObject([{ status: 'applied' }]);
    expect(await titled(title)).toEqual([id]);
  });

  it('calls applied just the titles that changed, and undoes those', async () => {
    const ids = await seed(1000, 22);
    const remove = blog.wp.addPlugin("add_action('save_post_post', fn() => wp_die('No licence', '', 403));");
    const { write, having } = await retitle(ids, 'Died').finally(remove);
    expect([having('applied'), having('uncertain')]).toEqual([await titled('Died %'), []]);
    expect(having('applied')).not.toEqual([]);
    await blog.undo({ write });
    expect(await titled('Died %')).toEqual([]);
  });

  it('saves no post twice when one among fifty ends its batch halfway', async () => {
    const ids = await seed(2000, 50);
    onSave("add_post_meta($id, 'saved', 1); if ($id === 2030) wp_die('No licence', '', 403);");
    const { having } = await retitle(ids, 'Once');
    const saves = await blog.wp.sql("SELECT post_id FROM wp_postmeta WHERE meta_key = 'saved' ORDER BY post_id");
    expect(saves.map(({ post_id }) => post_id)).toEqual(await titled('Once %'));
    expect([having('applied'), having('uncertain')]).toEqual([await titled('Once %'), []]);
    expect(having('applied')).toContain(2030);
  });

  it('says what was stored when a utf8mb3 table takes the title but not an emoji, and undoes that', async () => {
    await blog.wp.sql('ALTER TABLE wp_postmeta CONVERT TO CHARACTER SET utf8mb3');
    const post = await blog.make('posts', { title: 'Before' });
    const { write } = await blog.apply('save_record', { ...post, fields: { title: 'After', 'meta.subtitle': '😀' } });
    expect(await blog.desk.changesOf(write)).toMatchObject([
      { status: 'applied', result: { discrepancies: [{ field: 'meta.subtitle', kind: 'ignored' }] } },
    ]);
    await blog.undo({ write });
    expect((await blog.stored(post)).title.raw).toBe('Before');
  });

  it("takes a security plugin's ban for a delay, not for the end of a write", async () => {
    const post = await blog.make('posts');
    const { approval_id: write } = await blog.queued.call('save_record', { ...post, fields: { title: 'Waited' } });
    const lift = blog.wp.addPlugin("add_action('init', fn() => wp_die('Locked out', '', 403));");
    await blog.desk.approve(write).finally(lift);
    expect(await blog.desk.changesOf(write)).toMatchObject([{ status: 'approved' }]);
    await blog.desk.api.sites.check.mutate({ site: 'blog' });
    await expect.poll(() => titled('Waited'), { timeout: 60_000, interval: 250 }).toEqual([post.id]);
  }, 90_000);

  it('brings back the comments of a post whose restoring ends in an error', async () => {
    const post = await blog.make('posts', { status: 'publish' });
    const comment = await blog.make('comments', { post: post.id, content: 'Hello', status: 'approved' });
    const deletion = await blog.apply('delete_record', post);
    onSave("wp_die('No licence', '', 403);");
    expect(await blog.undo(deletion)).toMatchObject([{ status: 'applied' }]);
    expect((await blog.stored(comment)).status).toBe('approved');
  });
});
