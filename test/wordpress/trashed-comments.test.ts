import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('the comments of a WordPress post that comes out of the trash', () => {
  const blog = useBlog();
  const STATUSES = ['approved', 'hold', 'spam'];
  async function discussedPost() {
    const post = await blog.make('posts', { status: 'publish' });
    const comments: { panel: string; id: number }[] = [];
    for (const status of STATUSES)
      comments.push(await blog.make('comments', { post: post.id, content: status, status }));
    const statuses = async () => (await Promise.all(comments.map(blog.stored))).map(({ status }) => status);
    return { post, comments, statuses };
  }

  it('are as they were after the login has been saved again', async () => {
    const { post, statuses } = await discussedPost();
    const deletion = await blog.apply('delete_record', post);
    await blog.desk.api.sites.add.mutate({ file: blog.wp.siteFile('editor'), replacing: 'blog' });
    await blog.undo(deletion);
    expect(await statuses()).toEqual(STATUSES);
  });

  it('are as they were after the Restore button', async () => {
    const { post, statuses } = await discussedPost();
    await blog.apply('delete_record', post);
    await blog.apply('form_action', { ...post, action: 'Restore' });
    expect(await statuses()).toEqual(STATUSES);
  });

  it('follow the note that format 1 kept, once that can be unsealed', async () => {
    const { post, comments, statuses } = await discussedPost();
    const deletion = await blog.apply('delete_record', post);
    const noted = Object.fromEntries(comments.map(({ id }, at) => [id, STATUSES[at]]));
    const { store, secrets, sites } = blog.desk.core;
    store.run("UPDATE change_results SET result = json_remove(result, '$.undoData')");
    const note = [sites.named('blog').id, `comments of ${post.id}`];
    store.run('INSERT INTO driver_notes VALUES (?, ?, ?)', ...note, 'sealed with a key that is not at hand');
    const readable = secrets.seal(JSON.stringify(noted));
    await blog.desk.restart();

    const { core } = blog.desk;
    core.store.run('UPDATE driver_notes SET sealed_value = ? WHERE site_id = ? AND key = ?', readable, ...note);
    core.events.changed('sites');
    expect(core.store.all('SELECT 1 FROM driver_notes WHERE site_id = ? AND key = ?', ...note)).toEqual([]);
    await blog.undo(deletion);
    expect(await statuses()).toEqual(STATUSES);
  });

  it("include the editors' notes", async () => {
    const { post } = await discussedPost();
    const note = await blog.make('comments', {
      post: post.id,
      content: 'Check this',
      type: 'note',
      status: 'approved',
    });
    await blog.undo(await blog.apply('delete_record', post));
    expect((await blog.stored(note)).status).toBe('approved');
  });

  it('are approved again where a colleague trashed a post that had no others', async () => {
    const post = await blog.make('posts', { status: 'publish' });
    const comments = [];
    for (const content of ['Yes', 'No'])
      comments.push(await blog.make('comments', { post: post.id, content, status: 'approved' }));
    await blog.wp.rest('DELETE', `/wp/v2/posts/${post.id}`);
    expect((await blog.auto.call('form_action', { ...post, action: 'Restore' })).site_warning).toBeUndefined();
    expect(await Promise.all(comments.map(blog.stored))).toMatchObject([
      { status: 'approved' },
      { status: 'approved' },
    ]);
  });

  it('await moderation, with a word, where a colleague trashed a post that had unapproved ones too', async () => {
    const { post, statuses } = await discussedPost();
    await blog.wp.rest('DELETE', `/wp/v2/posts/${post.id}`);
    const answer = await blog.auto.call('form_action', { ...post, action: 'Restore' });
    expect(JSON.stringify(answer)).toContain('3 of its comments now await moderation');
    expect(await statuses()).toEqual(['hold', 'hold', 'hold']);
  });
});
