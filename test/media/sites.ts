import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type SeenRequest, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { lacksWordPress, startWordPress, type WordPressOptions } from '../support/wordpress.ts';

export type MediaSite = Awaited<ReturnType<typeof wordPressSite | typeof standInSite>>;

export async function wordPressSite(options?: WordPressOptions) {
  const site = await startWordPress(options);
  const proxy = await startFaultProxy(site.url);
  const folder = site.uploadsFolder;
  return {
    proxy,
    file: site.siteFile('admin', { url: proxy.url }),
    panel: 'posts',
    fileField: 'featured_media',
    values: {},
    isUpload: ({ method, url }: SeenRequest) => method === 'POST' && /media(\?|&|$)/.test(decodeURIComponent(url)),
    ids: async (): Promise<number[]> =>
      (await site.sql("SELECT ID FROM wp_posts WHERE post_type = 'attachment' ORDER BY ID")).map((row: any) => row.ID),
    async contents(): Promise<Buffer[]> {
      const rows = await site.sql("SELECT meta_value AS path FROM wp_postmeta WHERE meta_key = '_wp_attached_file'");
      return rows.map((row: any) => readFileSync(join(folder, row.path)));
    },
    newRecord: async (): Promise<number> => (await site.rest('POST', '/wp/v2/posts', { title: 'A story' })).id,
    attached: async (id: number): Promise<number> => (await site.rest('GET', `/wp/v2/posts/${id}`)).featured_media,
    async galleries(title: string): Promise<number[][]> {
      const rows = await site.sql(
        "SELECT post_content AS html FROM wp_posts WHERE post_title = ? AND post_type = 'post' AND post_status != 'trash'",
        [title],
      );
      return rows.map((row: any) => [...row.html.matchAll(/wp-image-(\d+)/g)].map((match) => Number(match[1])));
    },
    descriptions: async (): Promise<string[]> =>
      (await site.sql("SELECT post_content AS text FROM wp_posts WHERE post_type = 'attachment'")).map(
        (row: any) => row.text,
      ),
    remove: (id: number) => site.rest('DELETE', `/wp/v2/media/${id}?force=true`),
    describe: (id: number, description: string) => site.rest('POST', `/wp/v2/media/${id}`, { description }),
    rest: site.rest,
    url: site.url,
    sql: (statement: string) => site.sql(statement),
    addPlugin: (source: string) => site.addPlugin(source),
    upload: site.upload,
    /** Adds items whose files are not there. */
    pad: (count: number) =>
      site.sql(
        `INSERT INTO wp_posts (post_type, post_status, post_mime_type, guid, post_content, post_title, post_excerpt, to_ping, pinged, post_content_filtered)
         SELECT 'attachment', 'inherit', 'audio/mpeg', CONCAT(?, seq, '.mp3'), '', '', '', '', '', '' FROM seq_1_to_${count}`,
        [`${site.url}/wp-content/uploads/`],
      ),
    close: () => proxy.stop().then(() => site.close()),
  };
}

export async function standInSite() {
  const site = await startTestStandIn();
  const proxy = await startFaultProxy(site.url);
  const seeded = Number((await site.sql('SELECT MAX(id) AS id FROM CRM_storage'))[0]!.id);
  const files = () => site.sql('SELECT id, name, description FROM CRM_storage WHERE id > ? ORDER BY id', [seeded]);
  let articles = 0;
  return {
    proxy,
    file: { ...site.tokenFile(), url: proxy.url },
    panel: 'articles',
    fileField: 'image',
    values: { category_id: 1 },
    isUpload: ({ body }: SeenRequest) => body.subarray(0, 300).includes('"import_media"'),
    ids: async () => (await files()).map((row) => Number(row.id)),
    async contents() {
      const contents: Buffer[] = [];
      for (const { id, name } of await files()) {
        contents.push(
          Buffer.from(await (await fetch(`${site.url}/storage/${id}/${encodeURIComponent(name!)}`)).arrayBuffer()),
        );
      }
      return contents;
    },
    newRecord: async () => ++articles,
    attached: async (id: number) => Number((await site.row('articles', id))!.image),
    async galleries(title: string) {
      const galleries: number[][] = [];
      for (const { id } of await site.sql('SELECT id FROM CRM_articles WHERE title = ?', [title])) {
        const rows = await site.sql('SELECT storage_id FROM CRM_articles_gallery WHERE item_id = ? ORDER BY ord', [
          id!,
        ]);
        galleries.push(rows.map((row) => Number(row.storage_id)));
      }
      return galleries;
    },
    descriptions: async () => (await files()).map((row) => row.description),
    remove: (id: number) => site.sql('DELETE FROM CRM_storage WHERE id = ?', [id]),
    describe: (id: number, description: string) =>
      site.sql('UPDATE CRM_storage SET description = ? WHERE id = ?', [description, id]),
    close: () => proxy.stop().then(() => site.close()),
  };
}

/** Each behind a proxy that can misbehave, and looked at from behind Paneldesk's back. */
export const MEDIA_SITES: [string, () => Promise<MediaSite>][] = [['the stand-in', standInSite]];
if (!lacksWordPress) MEDIA_SITES.push(['WordPress', wordPressSite]);
