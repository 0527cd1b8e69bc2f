import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';
import { drive } from './driver.ts';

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

  it('follow the note that format 1 kept', async () => {
    const { post, comments, statuses } = await discussedPost();
    await blog.wp.rest('DELETE', `/wp/v2/posts/${post.id}`);
    const noted = Object.fromEntries(comments.map(({ id }, at) => [id, STATUSES[at]]));
    const driver = drive(blog.wp.siteFile(), new Map([[`comments of ${post.id}`, noted]]));
    await driver.act('posts', post.id, 'Restore').finally(() => driver.site.close());
    expect(await statuses()).toEqual(STATUSES);
  });

  it('await moderation, with a word, where a colleague trashed the post', async () => {
    const { post, statuses } = await discussedPost();
    await blog.wp.rest('DELETE', `/wp/v2/posts/${post.id}`);
    const answer = await blog.auto.call('form_action', { ...post, action: 'Restore' });
    expect(JSON.stringify(answer)).toContain('3 of its comments now await moderation');
    expect(await statuses()).toEqual(['hold', 'hold', 'hold']);
  });
});
