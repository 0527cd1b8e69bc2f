import { hash } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { copiesOf } from '../../server/mirror/files/copies-of.ts';
import { type Desk, startDesk } from '../support/desk.ts';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';

describe.skipIf(lacksWordPress)('finding files on WordPress by their content', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let desk: Desk;
  const staged = (content: Buffer) => ({
    name: 'mine.jpg',
    mimeType: 'image/jpeg',
    bytes: content.length,
    sha256: hash('sha256', content),
  });
  const idsOf = async (...contents: Buffer[]) =>
    (await copiesOf(desk.core.mirrors, 1, contents.map(staged))).map((copies) => copies.map(({ id }) => id));
  const upload = async (content: Buffer) => (await wp.upload('theirs.jpg', content)).id;
  const downloads = () => proxy.requests.filter(({ method, url }) => method === 'GET' && url.includes('/uploads/'));
  const listings = () => proxy.requests.filter(({ url }) => url.includes('/wp/v2/media') && !url.includes('include='));
  /** Documents that stand between the photos, since only a list of several pages can be cut short. */
  const addDocuments = (count: number) =>
    wp.sql(
      `INSERT INTO wp_posts (post_type, post_status, post_mime_type, guid, post_modified, post_modified_gmt, post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT 'attachment', 'inherit', 'application/pdf', CONCAT('${proxy.url}/', seq, '.pdf'), '2020-01-01', '2020-01-01', '', '', '', '', '', '' FROM seq_1_to_${count}`,
    );

  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    proxy = await startFaultProxy(wp.url);
    await desk.addSite(wp.siteFile('admin', { url: proxy.url }));
  });
  beforeEach(() => proxy.reset());
  afterAll(async () => {
    await desk.close();
    await Promise.all([proxy.stop(), wp.close()]);
  });

  it("finds a colleague's uploads, scaled ones too, fetching only files of the same size and only once", async () => {
    const [small, wide, other] = [await photo(1), await photo(2, 2700, 100), await photo(3, 200, 100)];
    expect(await idsOf(small)).toEqual([[]]);
    const ids = [await upload(small), await upload(wide), await upload(small)];
    await upload(await photo(4, 90, 90));
    expect(await idsOf(small, wide, other)).toEqual([[ids[0], ids[2]], [ids[1]], []]);
    await wp.rest('DELETE', `/wp/v2/media/${ids[0]}?force=true`);
    expect(await idsOf(small)).toEqual([[ids[2]]]);
    expect(downloads()).toHaveLength(3);
  });

  it('lists a library once, and after a restart only the latest', async () => {
    const old = await photo(5);
    const id = await upload(old);
    await addDocuments(350);
    expect(await idsOf(old)).toEqual([[id]]);
    await desk.restart();
    proxy.reset();
    expect([await idsOf(old), downloads()]).toEqual([[[id]], []]);
    expect(listings().map(({ url }) => url)).toEqual([expect.stringContaining('orderby=modified')]);
  });

  it('finds a file under many newer ones, and says nothing of it while the listing fails', async () => {
    const buried = await photo(6);
    const id = await upload(buried);
    await wp.sql("UPDATE wp_posts SET post_modified = '2019-01-01', post_modified_gmt = '2019-01-01' WHERE ID = ?", [
      id,
    ]);
    await addDocuments(120);
    proxy.inject(faults.page(500, 'Fatal error'), { when: ({ url }) => url.includes('orderby=id'), times: 1 });
    await expect(idsOf(buried)).rejects.toMatchObject({ code: 'site_error' });
    expect(await idsOf(buried)).toEqual([[id]]);
  });

  it('is not misled by a site that was restored from a backup, and gives its ids out again', async () => {
    const [lost, reborn] = [await photo(7), await photo(8)];
    await upload(await photo(9));
    const id = await upload(lost);
    expect(await idsOf(lost)).toEqual([[id]]);
    await wp.sql('DELETE FROM wp_posts WHERE ID >= ?; DELETE FROM wp_postmeta WHERE post_id >= ?', [id, id]);
    await wp.sql('ALTER TABLE wp_posts AUTO_INCREMENT = 1');
    expect(await upload(reborn)).toBe(id);
    expect(await idsOf(lost, reborn)).toEqual([[], [id]]);
  });
});
