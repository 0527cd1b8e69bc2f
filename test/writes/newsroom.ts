import { afterAll, beforeAll } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

/** Paneldesk on the stand-in site, for the whole of a test file. */
export function useNewsroom() {
  let articles = 0;
  const room = {
    desk: undefined as unknown as Desk,
    site: undefined as unknown as TestStandIn,
    agent: (options?: Record<string, unknown>) => room.desk.addAgent('news', options),
    /** A new draft, made behind Paneldesk's back. */
    async article(body = '<p>First.</p>\n<p>Second.</p>') {
      // With room between them for the articles that agents insert.
      const id = 1000 + 100 * ++articles;
      await room.site.sql(
        'INSERT INTO CRM_articles (id, title, slug, summary, body, category_id, is_active) VALUES (?, ?, ?, ?, ?, 1, 0)',
        [id, `Story ${id}`, `story-${id}`, 'Summary', body],
      );
      return { panel: 'articles', id };
    },
    stored: async ({ id }: { id: number }) => (await room.site.row('articles', id))!,
    colleagueSets: ({ id }: { id: number }, column: string, value: string) =>
      room.site.sql(`UPDATE CRM_articles SET ${column} = ? WHERE id = ?`, [value, id]),
    change: async ({ approval_id }: { approval_id: number }) => (await room.desk.changesOf(approval_id))[0]!,
    statuses: (...answers: { approval_id: number }[]) =>
      Promise.all(answers.map(async (answer) => (await room.change(answer)).status)),
  };
  beforeAll(async () => {
    [room.desk, room.site] = await Promise.all([startDesk(), startTestStandIn()]);
    await room.desk.addSite(room.site.tokenFile());
  });
  afterAll(async () => {
    await room.desk.close();
    await room.site.close();
  });
  return room;
}
