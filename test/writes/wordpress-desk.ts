import { afterAll, beforeAll } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { startWordPress, type WordPress } from '../support/wordpress.ts';

/** Paneldesk on real WordPress, for the whole of a test file, with an agent in `auto` and one that needs approval. */
export function useBlog() {
  const blog = {
    wp: undefined as unknown as WordPress,
    desk: undefined as unknown as Desk,
    auto: undefined as unknown as TestAgent,
    queued: undefined as unknown as TestAgent,
    /** Made behind Paneldesk's back. */
    async make(panel: string, fields: object = {}) {
      const body = { title: 'כתבה', ...fields };
      return { panel, id: (await blog.wp.rest('POST', `/wp/v2/${panel}`, body)).id as number };
    },
    stored: ({ panel, id }: { panel: string; id: number }) => blog.wp.rest('GET', `/wp/v2/${panel}/${id}?context=edit`),
    /** Queues and approves one call, and answers the write's id with the id that it made or changed. */
    async apply(tool: string, input: Record<string, unknown>) {
      const write: number = (await blog.queued.call(tool, input)).approval_id;
      await blog.desk.approve(write);
      return { write, id: (await blog.desk.changesOf(write))[0]!.result.id as number };
    },
    undo: (...applied: { write: number }[]) => blog.desk.undo(...applied.map(({ write }) => write)),
  };
  beforeAll(async () => {
    [blog.wp, blog.desk] = await Promise.all([startWordPress(), startDesk()]);
    await blog.desk.addSite(blog.wp.siteFile());
    blog.auto = await blog.desk.addAgent('blog', { mode: 'auto' });
    blog.queued = await blog.desk.addAgent('blog');
  });
  afterAll(() => Promise.all([blog.desk.close(), blog.wp.close()]));
  return blog;
}
