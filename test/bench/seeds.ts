import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Events } from '../../server/common/events.ts';
import { Store } from '../../server/store/store.ts';
import { WriteStore } from '../../server/writes/store/write-store.ts';
import { locatedPhoto, photo, writeFiles } from '../support/photos.ts';
import type { Site } from './bench.ts';

export const FIRST_POST = 1001;
export const FIRST_MEDIA = 100_001;

/** Block markup of about so many bytes, in which each paragraph starts with its own number. */
export function article(bytes: number) {
  const sentences = 'The path widens beside the old boatyard, where <b>benches</b> stand in the shade. '.repeat(4);
  const paragraph = (number: number) => `<!-- wp:paragraph -->\n<p>${number}. ${sentences}</p>\n<!-- /wp:paragraph -->`;
  return Array.from({ length: Math.ceil(bytes / paragraph(0).length) }, (_, at) => paragraph(at + 1)).join('\n\n');
}

export const POST_COLUMNS = `ID, post_author, post_date, post_date_gmt, post_modified, post_modified_gmt, post_type, post_status,
  post_title, post_name, post_content, post_mime_type, post_excerpt, to_ping, pinged, post_content_filtered`;
const DATES = Array(4).fill("'2020-01-01' + INTERVAL seq * 10 MINUTE").join();

/** Published articles of 3 KB, with ids from `FIRST_POST`. */
export async function addPosts(site: Site, count: number) {
  const ids = `seq_${FIRST_POST}_to_${FIRST_POST + count - 1}`;
  await site.sql(
    `INSERT INTO wp_posts (${POST_COLUMNS}) SELECT seq, 1, ${DATES}, 'post', 'publish',
       CONCAT('The council approves plan ', seq), CONCAT('plan-', seq), ?, '', '', '', '', '' FROM ${ids};
     INSERT INTO wp_term_relationships SELECT seq, 1, 0 FROM ${ids}`,
    [article(3000)],
  );
  return Array.from({ length: count }, (_, at) => FIRST_POST + at);
}

/** With the time of change, by which a sync finds the edit. */
export function setContent(site: Site, ids: number[], content: string) {
  const [local, utc] = ['Asia/Jerusalem', 'UTC'].map((timeZone) => new Date().toLocaleString('sv', { timeZone }));
  const sql = 'UPDATE wp_posts SET post_content = ?, post_modified = ?, post_modified_gmt = ? WHERE ID IN (?)';
  return site.sql(sql, [content, local, utc, ids]);
}

/** Library items with ids from `FIRST_MEDIA`, each with a size of its own on record. The first ten have files. */
export async function addMedia(site: Site, count: number) {
  const ids = `seq_${FIRST_MEDIA}_to_${FIRST_MEDIA + count - 1}`;
  const name = "CONCAT('photo-', seq, '.jpg')";
  await site.sql(
    `INSERT INTO wp_posts (${POST_COLUMNS}) SELECT seq, 1, ${DATES}, 'attachment', 'inherit',
       CONCAT('Harbour ', seq), CONCAT('photo-', seq), '', 'image/jpeg', '', '', '', '' FROM ${ids};
     INSERT INTO wp_postmeta (post_id, meta_key, meta_value) SELECT seq, '_wp_attached_file', ${name} FROM ${ids};
     INSERT INTO wp_postmeta (post_id, meta_key, meta_value) SELECT seq, '_wp_attachment_metadata',
       CONCAT('a:5:{s:5:"width";i:96;s:6:"height";i:64;s:4:"file";s:16:"', ${name}, '";s:8:"filesize";i:', seq * 7, ';s:5:"sizes";a:0:{}}')
       FROM ${ids};
     ANALYZE TABLE wp_posts, wp_postmeta`,
  );
  mkdirSync(site.uploadsFolder, { recursive: true });
  for (let id = FIRST_MEDIA; id < FIRST_MEDIA + 10; id++)
    writeFileSync(join(site.uploadsFolder, `photo-${id}.jpg`), await photo(id));
}

let photosMade = 0;

/** By a comment in it. Real photos differ in size, and those of one size would be fetched from the site to be compared. */
function lengthened(jpeg: Buffer, bytes: number) {
  const comment = Buffer.alloc(4 + bytes, ' ');
  comment.writeUInt16BE(2 + bytes, comment.writeUInt16BE(0xfffe));
  return Buffer.concat([jpeg.subarray(0, 2), comment, jpeg.subarray(2)]);
}

/** A new folder of different photos, each with a location to remove, of the widths in turn. */
export async function addPhotos(parent: string, count: number, ...widths: number[]) {
  const folder = join(parent, `photos-${photosMade}`);
  const bases = await Promise.all(
    widths.map((width, at) => locatedPhoto(photosMade + at + 1, undefined, width, (width * 3) / 4)),
  );
  const files = Array.from({ length: count }, (_, at) => {
    const name = `IMG_${++photosMade}.jpg`;
    writeFiles(folder, { [name]: lengthened(bases[at % bases.length]!, photosMade) });
    return join(folder, name);
  });
  return { folder, files };
}

/** Stores copies of a queued write, and logged calls of its agent, straight into a data folder. */
export function fillStore(home: string, writeId: number, { pending = 10_000, calls = 1_000_000 } = {}) {
  const store = new Store(home);
  const stored = new WriteStore(store, new Events(), () => {});
  const { siteId, agentId, runId, tool } = stored.write(writeId);
  const { plan, recordKey } = stored.changesOf(writeId)[0]!;
  store.transaction(() => {
    for (let number = 1; number < pending; number++) {
      const title = `${plan.title} ${number}`;
      const reason = `Reason ${Math.floor(number / 100)}`;
      const id = stored.addWrite({ siteId, agentId: agentId!, runId: runId!, tool, title, reason });
      stored.addChanges(id, [{ plan: { ...plan, title }, recordKey: `${recordKey} ${number}`, needs: [] }]);
    }
    store.run(
      `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < @calls)
       INSERT INTO calls (at, agent_id, tool, outcome, milliseconds, address, arguments)
       SELECT @now - @calls + n, @agentId, iif(n % 3, 'get_record', 'list_rows'), iif(n % 50, 'ok', 'error'), 42,
         '127.0.0.1', json_object('panel', 'posts', 'id', n) FROM numbers`,
      { calls, now: Date.now(), agentId },
    );
  });
  store.database.pragma('main.wal_checkpoint(TRUNCATE)');
  store.close();
}
