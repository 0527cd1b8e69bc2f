import type { SeenRequest } from '../support/fault-proxy.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { startWordPress } from '../support/wordpress.ts';

type Part = 'title' | 'summary' | 'body';

/** A site for the newsroom, with a way round Paneldesk to its articles. */
export interface Paper {
  url: string;
  file: object;
  panel: string;
  names: Record<Part, string>;
  /** What an insert needs beside its texts. */
  required: object;
  /** Leaves only these articles, each a title, a summary and a body. */
  reset(articles: string[][]): Promise<void>;
  /** Those that are not deleted or in the trash. */
  articles(): Promise<Map<number, Record<Part, string>>>;
  /** With `after`, the mark is put in behind that text; otherwise it is the whole value. */
  colleagueWrites(id: number, part: Part, mark: string, after?: string): Promise<unknown>;
  /** The records that a write is about; undefined for a new one. */
  idsIn(write: SeenRequest): (number | undefined)[];
  close(): Promise<void>;
}

const byId = (rows: any[]) => new Map(rows.map(({ id, ...parts }) => [Number(id), parts]));
const newValue = (column: string, mark: string, after?: string) =>
  after ? `REPLACE(${column}, '${after}', '${after} ${mark}')` : `'${mark}'`;

export async function standInPaper(): Promise<Paper> {
  const site = await startTestStandIn();
  return {
    url: site.url,
    file: site.tokenFile(),
    panel: 'articles',
    names: { title: 'title', summary: 'summary', body: 'body' },
    required: { category_id: 1 },
    async reset(articles) {
      await site.sql('DELETE FROM CRM_articles');
      for (const texts of articles)
        await site.sql(
          "INSERT INTO CRM_articles (title, summary, body, category_id, tags) VALUES (?, ?, ?, 1, '[]')",
          texts,
        );
    },
    articles: async () => byId(await site.sql('SELECT id, title, summary, body FROM CRM_articles ORDER BY id')),
    colleagueWrites: (id, part, ...text) =>
      site.sql(`UPDATE CRM_articles SET ${part} = ${newValue(part, ...text)} WHERE id = ?`, [id]),
    idsIn: ({ body }) => [Number(JSON.parse(String(body)).params.arguments.id) || undefined],
    close: () => site.close(),
  };
}

/** Its theme forces every list of posts to two a page. */
export async function wordPressPaper(): Promise<Paper> {
  const site = await startWordPress();
  site.addPlugin("add_action('pre_get_posts', fn($query) => $query->set('posts_per_page', 2));");
  const columns = { title: 'post_title', summary: 'post_excerpt', body: 'post_content' };
  const idIn = (route: string) => Number(/\/wp\/v2\/posts\/(\d+)/.exec(decodeURIComponent(route))?.[1]) || undefined;
  return {
    url: site.url,
    file: site.siteFile(),
    panel: 'posts',
    names: { title: 'title', summary: 'excerpt', body: 'content' },
    required: {},
    async reset(articles) {
      await site.sql("DELETE FROM wp_posts WHERE post_type IN ('post', 'revision')");
      for (const [title, excerpt, content] of articles)
        await site.rest('POST', '/wp/v2/posts', { title, excerpt, content, status: 'publish' });
    },
    articles: async () =>
      byId(
        await site.sql(`SELECT ID AS id, post_title AS title, post_excerpt AS summary, post_content AS body FROM wp_posts
        WHERE post_type = 'post' AND post_status <> 'trash' ORDER BY ID`),
      ),
    colleagueWrites: (id, part, ...text) =>
      site.sql(
        `UPDATE wp_posts SET ${columns[part]} = ${newValue(columns[part], ...text)} WHERE ID = ? AND post_status <> 'trash'`,
        [id],
      ),
    idsIn: ({ url, body }) => JSON.parse(String(body)).requests?.map(({ path }: any) => idIn(path)) ?? [idIn(url)],
    close: () => site.close(),
  };
}
