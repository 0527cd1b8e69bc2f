import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('an undo that WordPress does not store as asked', () => {
  const blog = useBlog();
  const told = async ({ write }: { write: number }) =>
    (await blog.queued.call('approval_status', { ids: [write] })).writes[0];

  async function oldDraft() {
    const draft = await blog.make('posts', { title: 'Ferry times', status: 'draft' });
    await blog.wp.backdateDraft(draft.id);
    return draft;
  }
  async function undoWhileForcing(columns: string, applied: { write: number }) {
    const removePlugin = blog.wp.addPlugin(`add_filter('wp_insert_post_data', fn($post) => [${columns}] + $post);`);
    await blog.undo(applied).finally(removePlugin);
  }

  it.each([
    ['date', "'post_date' => '2022-02-03 04:05:06', 'post_date_gmt' => '2022-02-03 02:05:06'"],
    ['slug', "'post_name' => 'another'"],
  ])('took nothing back if the article stays published, though the site gave it a new %s', async (_field, columns) => {
    const draft = await oldDraft();
    const publishing = await blog.apply('form_action', { ...draft, action: 'Publish' });
    await undoWhileForcing(`'post_status' => 'publish', ${columns}`, publishing);
    expect((await blog.stored(draft)).status).toBe('publish');
    expect((await told(publishing)).undo).toBe('not_undone');
  });

  it('took nothing back if only a field that it did not name has changed, and can be tried again', async () => {
    const post = await blog.make('posts', { title: 'Old', status: 'publish' });
    const saving = await blog.apply('save_record', { ...post, fields: { title: 'New' } });
    await undoWhileForcing("'post_title' => 'New', 'post_excerpt' => 'Stamped'", saving);
    expect((await told(saving)).undo).toBe('not_undone');

    await blog.undo(saving);
    expect([(await told(saving)).undone, (await blog.stored(post)).title.raw]).toEqual([true, 'Old']);
  });

  it("took nothing back if a person kept a colleague's words, though the draft's date moved", async () => {
    const draft = await oldDraft();
    const saving = await blog.apply('save_record', { ...draft, fields: { title: 'Bus times' } });
    await blog.wp.rest('POST', `/wp/v2/posts/${draft.id}`, { title: 'Train times' });
    await blog.wp.backdateDraft(draft.id);
    const [change] = await blog.undo(saving);
    await blog.desk.core.writes.review.applyOnPresent(change!.id, undefined, 'app', { keep: 'theirs' });
    await expect.poll(() => blog.desk.statusOf(change!.writeId)).toBe('applied');
    expect([(await told(saving)).undo, (await blog.stored(draft)).title.raw]).toEqual(['not_undone', 'Train times']);
  });

  it.each([
    ['excerpt', 'Daily.'],
    ['slug', 'bus-times'],
    ['date', '2019-05-06T07:08:00'],
  ])('took back a part if the title stays and the %s goes', async (field, value) => {
    const draft = await oldDraft();
    const saving = await blog.apply('save_record', { ...draft, fields: { title: 'Bus times', [field]: value } });
    // The time is fixed, since a draft that is saved on the minute looks like one with a date of its own.
    const savedAt = "'post_date' => '2021-06-07 08:09:10', 'post_modified' => '2021-06-07 08:09:10'";
    await undoWhileForcing(`'post_title' => 'Bus times', ${savedAt}`, saving);
    expect(JSON.stringify((await blog.stored(draft))[field])).not.toContain(value);
    expect((await told(saving)).undo).toBe('partly_undone');
  });
});
