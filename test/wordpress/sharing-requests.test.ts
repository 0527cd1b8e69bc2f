import { createHash } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { type Driver, drive } from './driver.ts';

describe.skipIf(lacksWordPress)('sparing WordPress requests', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let admin: Driver;
  const connect = (notes?: Map<string, unknown>) => drive(wp.siteFile('admin', { url: proxy.url }), notes);
  const addPost = async (title: string, more = {}) => (await wp.rest('POST', '/wp/v2/posts', { title, ...more })).id;

  async function colleaguesPhoto(seed: number) {
    const content = await photo(seed);
    const sha256 = createHash('sha256').update(content).digest('hex');
    const { id, source_url: url } = await wp.upload(`photo-${seed}.jpg`, content);
    return { id, url, file: { name: 'mine.jpg', mimeType: 'image/jpeg', bytes: content.length, sha256 } };
  }

  /** Documents that stand between the photos, since only a list of several pages can be cut short. */
  const addDocuments = (count: number) =>
    wp.sql(
      `INSERT INTO wp_posts (post_type, post_status, post_mime_type, guid, post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT 'attachment', 'inherit', 'application/pdf', CONCAT('${proxy.url}/', seq, '.pdf'), '', '', '', '', '', '' FROM seq_1_to_${count}`,
    );
  const listings = () => proxy.requests.filter(({ url }) => url.includes('orderby=id')).length;

  beforeAll(async () => {
    wp = await startWordPress();
    proxy = await startFaultProxy(wp.url);
    admin = connect();
    await admin.open('posts');
  });
  beforeEach(() => proxy.reset());
  afterAll(async () => {
    await admin.site.close();
    await proxy.stop();
    await wp.close();
  });

  it('reads records that are wanted at once in one request, and gives each caller its own', async () => {
    const ids = [await addPost('One'), await addPost('Two')];
    const records = await Promise.all([...ids, 999_999, ids[0]].map((id) => admin.read('posts', id)));
    expect(records.map((record) => record?.title)).toEqual(['One', 'Two', undefined, 'One']);
    // The missing one is asked for at its own address.
    expect(proxy.requests.map(({ url }) => url.includes('posts/999999'))).toEqual([false, true]);
  });

  it('never answers from a request that left before the question', async () => {
    const id = await addPost('Before');
    const held = proxy.hold('after');
    const earlier = admin.read('posts', id);
    await held.reached;
    await wp.rest('POST', `/wp/v2/posts/${id}`, { title: 'After' });
    const later = admin.read('posts', id);
    held.release();
    expect([(await earlier).title, (await later).title]).toEqual(['Before', 'After']);
  });

  it('fails only the record that breaks the site', async () => {
    const [good, bad] = [await addPost('Good'), await addPost('Bad')];
    const when = ({ url }: { url: string }) =>
      new URL(url, proxy.url).searchParams.get('include')!.split(',').includes(String(bad));
    proxy.inject(faults.page(500, 'Fatal error'), { when });
    expect(await Promise.allSettled([admin.read('posts', good), admin.read('posts', bad)])).toMatchObject([
      { value: { title: 'Good' } },
      { reason: { code: 'site_error' } },
    ]);
  });

  it('searches the site once for files that are asked about together, in small panels and large', async () => {
    const [shown, featured, unused] = [await colleaguesPhoto(1), await colleaguesPhoto(2), await colleaguesPhoto(3)];
    const id = await addPost('Both', { content: `<img src="${shown.url}">`, featured_media: featured.id });
    const use = (field: string) => ({ complete: true, uses: [{ panel: 'posts', id, title: 'Both', field }] });
    const none = { complete: true, uses: [] };
    const findAll = () =>
      Promise.all([shown.id, featured.id, unused.id, 999_999].map((file) => admin.site.media.findUses(file)));
    expect(await findAll()).toEqual([use('content'), use('featured_media'), none, none]);
    expect(proxy.requests.filter(({ url }) => url.includes('site_logo'))).toHaveLength(1);
    expect(proxy.requests.some(({ url }) => url.includes('search='))).toBe(false);

    await wp.sql(`INSERT INTO wp_posts (post_title, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
      SELECT seq, '', '', '', '', '' FROM seq_1_to_600`);
    expect(await findAll()).toEqual([use('content'), use('featured_media'), none, none]);
    expect(proxy.requests.some(({ url }) => url.includes('search='))).toBe(true);
  });

  it('lists a library once, and after a restart only what has been added', async () => {
    const notes = new Map();
    const afterRestart = async ({ file }: { file: any }) => {
      const { site } = connect(notes);
      proxy.requests.length = 0;
      return (await site.media.findByContent([file]).finally(() => site.close()))[0]?.id;
    };
    const old = await colleaguesPhoto(4);
    await addDocuments(350);
    expect([await afterRestart(old), listings()]).toEqual([old.id, 4]);
    expect([await afterRestart(old), listings()]).toEqual([old.id, 1]);

    const buried = await colleaguesPhoto(5);
    await addDocuments(120);
    proxy.inject(faults.page(500, 'Fatal error'), { when: ({ url }) => url.includes('&page=2'), times: 1 });
    await expect(afterRestart(buried)).rejects.toMatchObject({ code: 'site_error' });
    expect([await afterRestart(buried), listings()]).toEqual([buried.id, 2]);

    // As after restoring a backup: the ids are given out again.
    await wp.sql('DELETE FROM wp_posts WHERE ID >= ?; DELETE FROM wp_postmeta WHERE post_id >= ?', [old.id, old.id]);
    await wp.sql('ALTER TABLE wp_posts AUTO_INCREMENT = 1');
    const reborn = await colleaguesPhoto(6);
    expect(reborn.id).toBeLessThan(buried.id);
    expect(await afterRestart(reborn)).toBe(reborn.id);
  });
});
