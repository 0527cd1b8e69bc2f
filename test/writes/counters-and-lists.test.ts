import { beforeAll, describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from './wordpress-desk.ts';

const COUNTERS = `add_action('init', function () {
  $shown = ['show_in_rest' => true, 'single' => true];
  register_post_meta('post', 'tally', $shown + ['type' => 'integer']);
  register_post_meta('post', 'seen_by', $shown + ['type' => 'string']);
});
// Every look at a post counts, so they tick between any two requests.
add_filter('rest_prepare_post', function ($response, $post) {
  foreach (['tally', 'seen_by'] as $key) update_post_meta($post->ID, $key, (int) get_post_meta($post->ID, $key, true) + 1);
  return $response;
}, 10, 2);`;

describe.skipIf(lacksWordPress)('on WordPress', () => {
  const blog = useBlog();
  beforeAll(async () => {
    blog.wp.addPlugin(COUNTERS);
    await blog.auto.call('panel_schema', { panel: 'posts', refresh: true });
  });
  const counts = async (post) => blog.stored(post).then(({ meta }) => [meta.tally, Number(meta.seen_by)]);
  const changeOf = async ({ approval_id }) => (await blog.desk.changesOf(approval_id))[0];

  it.each([
    ['form_action', { action: 'Switch to draft' }, 'publish', 'draft'],
    ['form_action', { action: 'Publish' }, 'draft', 'publish'],
    ['save_record', { fields: { status: 'publish' } }, 'draft', 'publish'],
    ['delete_record', {}, 'publish', 'trash'],
  ])(
    'a counter that ticks holds up no %s %j, is no damage, and is not put back by undo',
    async (tool, input, from, to) => {
      const post = await blog.make('posts', { status: from });
      expect((await blog.queued.call('get_record', post)).fields).toHaveProperty(['meta.tally']);
      const { write } = await blog.apply(tool, { ...post, ...input });
      const { status, result } = await changeOf({ approval_id: write });
      expect([status, result.discrepancies, (await blog.stored(post)).status]).toEqual(['applied', undefined, to]);

      const before = await counts(post);
      expect(await blog.undo({ write })).toMatchObject([{ status: 'applied' }]);
      expect((await blog.stored(post)).status).toBe(from);
      expect((await counts(post)).map((count, at) => count > before[at])).toEqual([true, true]);
    },
  );

  it("a colleague's words in a custom field still stop publishing, which then goes on top whatever ticks", async () => {
    const post = await blog.make('posts', { meta: { subtitle: 'Checked' } });
    const queued = await blog.queued.call('form_action', { ...post, action: 'Publish' });
    await blog.wp.rest('POST', `/wp/v2/posts/${post.id}`, { meta: { subtitle: 'Unchecked' } });
    await blog.desk.approve(queued.approval_id);
    const { id: change, result } = await changeOf(queued);
    expect(result.present).toEqual({ 'meta.subtitle': 'Unchecked' });
    const { fingerprint } = await blog.desk.api.approvals.previewOnPresent.query({ change });
    await blog.desk.api.approvals.applyOnPresent.mutate({ change, fingerprint });
    expect((await blog.stored(post)).status).toBe('publish');
  });

  it('a title or a position that rises is no counter, nor is one that the write sets', async () => {
    const [post, page] = [await blog.make('posts', { title: '2026' }), await blog.make('pages', { menu_order: 1 })];
    const queued = [
      await blog.queued.call('form_action', { ...post, action: 'Publish' }),
      await blog.queued.call('form_action', { ...page, action: 'Publish' }),
      await blog.queued.call('save_record', { ...(await blog.make('posts')), fields: { 'meta.tally': 0 } }),
    ];
    await blog.wp.rest('POST', `/wp/v2/posts/${post.id}`, { title: '2027' });
    await blog.wp.rest('POST', `/wp/v2/pages/${page.id}`, { menu_order: 2 });
    const decided = await blog.desk.approve(...queued.map(({ approval_id }) => approval_id));
    expect(decided.map(({ status }) => status)).toEqual(['stale', 'stale', 'stale']);
  });

  it('a list is added to as it stands at sending, and undo takes back only that', async () => {
    const [old, ours, theirs, later] = await Promise.all(
      ['Old', 'Ours', 'Theirs', 'Later'].map(async (name) => (await blog.make('tags', { name })).id),
    );
    const post = await blog.make('posts', { tags: [old] });
    const tags = async () => new Set((await blog.stored(post)).tags);
    const queued = await blog.queued.call('save_record', { ...post, fields: { tags: { add: [ours], remove: [old] } } });
    await blog.wp.rest('POST', `/wp/v2/posts/${post.id}`, { tags: [old, theirs] });
    await blog.desk.approve(queued.approval_id);
    expect(await tags()).toEqual(new Set([ours, theirs]));
    await blog.wp.rest('POST', `/wp/v2/posts/${post.id}`, { tags: [ours, theirs, later] });
    await blog.undo({ write: queued.approval_id });
    expect(await tags()).toEqual(new Set([old, theirs, later]));
  });

  it('set_field edits the list of each record as it stands at sending, and a whole list waits for a person', async () => {
    const [old, ours, theirs] = await Promise.all(
      ['Winter', 'Spring', 'Summer'].map(async (name) => (await blog.make('tags', { name })).id),
    );
    const posts = await Promise.all([[old], [], [old]].map((tags) => blog.make('posts', { tags })));
    const tags = () => Promise.all(posts.map(async (post) => new Set((await blog.stored(post)).tags)));
    const colleagueTags = (at, list) => blog.wp.rest('POST', `/wp/v2/posts/${posts[at].id}`, { tags: list });
    const set = async (value) =>
      (await blog.queued.call('set_field', { panel: 'posts', field: 'tags', ids: posts.map(({ id }) => id), value }))
        .approval_id;

    const edit = await set({ add: [ours], remove: [old] });
    await colleagueTags(0, [old, theirs]);
    await colleagueTags(1, [ours]);
    await blog.desk.approve(edit);
    expect(await tags()).toEqual([new Set([ours, theirs]), new Set([ours]), new Set([ours])]);
    await blog.undo({ write: edit });
    // The second had its tag from the colleague, so the write gave it nothing to take back.
    expect(await tags()).toEqual([new Set([old, theirs]), new Set([ours]), new Set([old])]);

    const whole = await set([theirs]);
    await colleagueTags(2, [old, ours]);
    await blog.desk.approve(whole);
    expect((await blog.desk.changesOf(whole)).map(({ status }) => status)).toEqual(['applied', 'applied', 'stale']);
    expect(await tags()).toEqual([new Set([theirs]), new Set([theirs]), new Set([old, ours])]);
  });

  it('cautions follow a corrected value, and go when the correction is dropped', async () => {
    const long = `<p>${'Many words. '.repeat(300)}</p>`;
    const post = await blog.make('posts', { content: long });
    const queued = await blog.queued.call('save_record', {
      ...post,
      fields: { content: `${long}<p>More.</p>`, status: 'publish' },
    });
    const { id: change, fingerprint } = await changeOf(queued);
    const codes = async () => (await changeOf(queued)).plan.cautions.map(({ code }) => code);
    const { saveCorrection } = blog.desk.api.approvals;
    expect(await codes()).toEqual(['publishes']);
    await saveCorrection.mutate({ change, correction: { fields: { status: 'draft', content: '<p>Few.</p>' } } });
    expect(await codes()).toEqual(['shrinks']);
    await saveCorrection.mutate({ change });
    expect(await changeOf(queued)).toMatchObject({ fingerprint, corrected: false, status: 'pending' });
  });
});
