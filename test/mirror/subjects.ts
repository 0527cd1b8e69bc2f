import type { Core } from '../../server/core.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';

export const FIRST_SEEDED = 1000;

/** A site with many records in one panel, and what a colleague does to them there. */
export interface Newsroom {
  url: string;
  file(more?: object): object;
  panel: string;
  /** As the database has them: the title by id, and whether each is in the trash. */
  stored(): Promise<Map<number, { title: string; trashed: boolean }>>;
  add(title: string): Promise<unknown>;
  edit(id: number, title: string): Promise<unknown>;
  /** Moves it out of sight, or back. */
  trash(id: number, isTrashed: boolean): Promise<unknown>;
  /** Answers how to put the row back as it was. */
  delete(id: number): Promise<() => Promise<unknown>>;
  /** Leaves the time of change as it is. */
  editUnseen(id: number, title: string): Promise<unknown>;
  close(): Promise<void>;
}

/** Old posts, whose ids start at `FIRST_SEEDED`. */
export function seedPosts(wp: WordPress, count: number, content = "CONCAT('<p>Body ', seq, '</p>')") {
  return wp.sql(
    `INSERT INTO wp_posts (ID, post_author, post_title, post_name, post_content, post_date, post_date_gmt, post_modified,
       post_modified_gmt, post_excerpt, to_ping, pinged, post_content_filtered)
     SELECT ${FIRST_SEEDED - 1} + seq, 1, CONCAT('כתבה ', seq), CONCAT('story-', seq), ${content}, '2020-01-01 12:00',
       '2020-01-01 10:00', '2020-01-01 12:00', '2020-01-01 10:00', '', '', '', '' FROM seq_1_to_${count}`,
  );
}

async function wordpress(count: number): Promise<Newsroom> {
  const wp = await startWordPress();
  await seedPosts(wp, count);
  return {
    url: wp.url,
    file: (more) => wp.siteFile('admin', more),
    panel: 'posts',
    async stored() {
      const rows = await wp.sql("SELECT ID, post_title, post_status FROM wp_posts WHERE post_type = 'post'");
      return new Map(rows.map((row: any) => [row.ID, { title: row.post_title, trashed: row.post_status === 'trash' }]));
    },
    add: (title) => wp.rest('POST', '/wp/v2/posts', { title }),
    edit: (id, title) => wp.rest('POST', `/wp/v2/posts/${id}`, { title }),
    trash: (id, isTrashed) =>
      isTrashed ? wp.rest('DELETE', `/wp/v2/posts/${id}`) : wp.rest('POST', `/wp/v2/posts/${id}`, { status: 'draft' }),
    async delete(id) {
      await wp.sql('CREATE TABLE IF NOT EXISTS backup LIKE wp_posts');
      await wp.sql('REPLACE INTO backup SELECT * FROM wp_posts WHERE ID = ?', [id]);
      await wp.rest('DELETE', `/wp/v2/posts/${id}?force=true`);
      // As an importer or a backup plugin does: the row, and then a save.
      return async () => {
        await wp.sql('INSERT INTO wp_posts SELECT * FROM backup WHERE ID = ?', [id]);
        await wp.rest('POST', `/wp/v2/posts/${id}`, {});
      };
    },
    editUnseen: (id, title) => wp.sql('UPDATE wp_posts SET post_title = ? WHERE ID = ?', [title, id]),
    close: () => wp.close(),
  };
}

async function standIn(way: 'token' | 'panels', count: number): Promise<Newsroom> {
  const site = await startTestStandIn({ mariadb: way === 'panels' });
  const insert = (rows: Record<string, any>[]) => {
    const names = Object.keys(rows[0]!);
    const places = rows.map(() => `(${names.map(() => '?').join()})`).join();
    return site.sql(`INSERT INTO CRM_articles (${names.join()}) VALUES ${places}`, rows.flatMap(Object.values));
  };
  const model = { ...(await site.row('articles', 1))!, body: '<p>Body</p>' };
  const article = (id: number, title: string) => ({ ...model, id, title, slug: `story-${id}` });
  let nextId = FIRST_SEEDED + count;
  await insert(Array.from({ length: count }, (_, at) => article(FIRST_SEEDED + at, `כתבה ${at + 1}`)));
  const edit = (id: number, title: string) => site.sql('UPDATE CRM_articles SET title = ? WHERE id = ?', [title, id]);
  return {
    url: site.url,
    file: (more) => ({ ...(way === 'token' ? site.tokenFile() : site.panelsFile()), ...more }),
    panel: 'articles',
    async stored() {
      const rows = await site.sql('SELECT id, title FROM CRM_articles');
      return new Map(rows.map((row) => [Number(row.id), { title: row.title!, trashed: false }]));
    },
    add: (title) => insert([article(nextId++, title)]),
    edit,
    // It has no trash, so this is the nearest: off the public site, and back.
    trash: (id) => site.sql('UPDATE CRM_articles SET is_active = 1 - is_active WHERE id = ?', [id]),
    async delete(id) {
      const row = (await site.row('articles', id))!;
      await site.sql('DELETE FROM CRM_articles WHERE id = ?', [id]);
      return () => insert([row]);
    },
    editUnseen: edit,
    close: () => site.close(),
  };
}

export const NEWSROOMS = [
  { name: 'WordPress', skipped: lacksWordPress, start: (count = 450) => wordpress(count) },
  { name: 'the stand-in by token', skipped: false, start: (count = 300) => standIn('token', count) },
  { name: 'the stand-in by panels', skipped: lacksMariaDb, start: (count = 300) => standIn('panels', count) },
];

export async function heldIn(core: Core, panel: string, siteId = 1) {
  return Array.fromAsync(core.mirrors.of(siteId).records.all(panel));
}

export function syncWhole(core: Core, more: object = {}, siteId = 1) {
  return core.mirrors.ask(siteId, { files: true, whole: true, ...more }, (mirror) => mirror.status());
}
