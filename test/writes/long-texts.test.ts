import { hash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from './wordpress-desk.ts';

const STORED_BYTES = `SELECT (SELECT total(octet_length(plan)) FROM change_plans)
  + (SELECT total(octet_length(result) + coalesce(octet_length(intent), 0)) FROM change_results)
  + (SELECT total(octet_length(body)) FROM text_pieces) AS bytes`;

describe.skipIf(lacksWordPress)('the history of a long text', () => {
  const blog = useBlog();
  const storedBytes = () => blog.desk.core.store.get(STORED_BYTES).bytes;

  it('holds it once, then only what each edit changes, and nothing when it is pruned', async () => {
    const line = (at: number) => `<p>פסקה ${at} 😀 ${hash('md5', String(at))} of a long report about the harbour.</p>`;
    const content = Array.from({ length: 10_000 }, (_, at) => line(at)).join('\n');
    const post = await blog.make('posts', { content });
    const edit = (at: number) =>
      blog.apply('edit_text', { ...post, field: 'content', edits: [{ find: `פסקה ${at} `, replace: `סעיף ${at} ` }] });
    const first = await edit(20);
    const afterOne = storedBytes();
    const second = await edit(5000);
    expect((await blog.stored(post)).content.raw.match(/סעיף \d+/g)).toEqual(['סעיף 20', 'סעיף 5000']);
    expect(afterOne).toBeLessThan(Buffer.byteLength(content) / 2);
    expect(storedBytes() - afterOne).toBeLessThan(Buffer.byteLength(content) / 25);

    await blog.desk.restart();
    await blog.undo(first, second);
    expect((await blog.stored(post)).content.raw === content).toBe(true);
    blog.desk.core.store.run('DELETE FROM writes');
    expect(storedBytes()).toBe(0);
  });

  it('leaves a text that looks like a list of pieces as it is', async () => {
    const excerpt = '\uFDD0pieces 1';
    const queued = await blog.queued.call('save_record', { ...(await blog.make('posts')), fields: { excerpt } });
    expect((await blog.desk.changesOf(queued.approval_id))[0].plan.after).toEqual({ excerpt });
  });
});
