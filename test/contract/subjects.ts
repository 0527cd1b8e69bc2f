import type { Release } from '../../scripts/debian-wordpress.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { lacksRelease } from '../support/wordpress-template.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';

/** A running site, with its own names for what the contract needs, and a way round Paneldesk to its database. */
export interface Subject {
  url: string;
  file: object;
  panel: string;
  /** Its article's long text, short text, picture and category fields. */
  names: { body: string; summary: string; image: string; category: string };
  categories: { panel: string; title: string; value(id: number): unknown };
  /** What an insert needs beside a title. */
  required: object;
  /** A field that the site's own hooks change, given this value. */
  altered: Record<string, string>;
  /** An existing category's title, which the site refuses a second time. */
  takenCategory: string;
  stored(id: number): Promise<{ title: string; body: string; summary: string; published: boolean } | undefined>;
  countTitled(title: string): Promise<number>;
  colleagueSets(id: number, part: 'title' | 'body' | 'summary', value: string): Promise<unknown>;
  close(): Promise<void>;
}

async function wordpress(release: Release): Promise<Subject> {
  const site = await startWordPress({ release });
  site.addPlugin(`add_filter('title_save_pre', fn($title) => str_replace('Hooked', 'Changed', $title));`);
  const columns = { title: 'post_title', body: 'post_content', summary: 'post_excerpt' };
  const live = "FROM wp_posts WHERE post_type = 'post' AND post_status <> 'trash'";
  return {
    url: site.url,
    file: site.siteFile(),
    panel: 'posts',
    names: { body: 'content', summary: 'excerpt', image: 'featured_media', category: 'categories' },
    categories: { panel: 'categories', title: 'name', value: (id) => [id] },
    required: {},
    altered: { title: 'Hooked' },
    takenCategory: 'Uncategorized',
    async stored(id) {
      const [row] = await site.sql(`SELECT * ${live} AND ID = ?`, [id]);
      return (
        row && {
          title: row.post_title,
          body: row.post_content,
          summary: row.post_excerpt,
          published: row.post_status === 'publish',
        }
      );
    },
    countTitled: async (title) => (await site.sql(`SELECT ID ${live} AND post_title = ?`, [title])).length,
    colleagueSets: (id, part, value) => site.sql(`UPDATE wp_posts SET ${columns[part]} = ? WHERE ID = ?`, [value, id]),
    close: () => site.close(),
  };
}

async function wizzo(way: 'token' | 'panels'): Promise<Subject> {
  const site = await startTestStandIn({ mariadb: way === 'panels' });
  return {
    url: site.url,
    file: way === 'token' ? site.tokenFile() : site.panelsFile(),
    panel: 'articles',
    names: { body: 'body', summary: 'summary', image: 'image', category: 'category_id' },
    categories: { panel: 'categories', title: 'title', value: (id) => id },
    required: { category_id: 1, tags: ['kept'] },
    altered: { title: '  Padded  ' },
    takenCategory: (await site.row('categories', 1))!.title!,
    async stored(id) {
      const row = await site.row('articles', id);
      return row && { title: row.title!, body: row.body!, summary: row.summary!, published: row.is_active === '1' };
    },
    countTitled: async (title) => (await site.sql('SELECT id FROM CRM_articles WHERE title = ?', [title])).length,
    colleagueSets: (id, part, value) => site.sql(`UPDATE CRM_articles SET ${part} = ? WHERE id = ?`, [value, id]),
    close: () => site.close(),
  };
}

export const OLDEST_WORDPRESS = {
  name: 'WordPress 6.1',
  skipped: lacksWordPress || lacksRelease('oldest'),
  start: () => wordpress('oldest'),
};

export const SUBJECTS = [
  { name: 'WordPress', skipped: lacksWordPress, start: () => wordpress('newest') },
  { name: 'the stand-in by token', skipped: false, start: () => wizzo('token') },
  { name: 'the stand-in by panels', skipped: lacksMariaDb, start: () => wizzo('panels') },
];
