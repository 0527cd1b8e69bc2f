import { createHash, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { MediaStore } from '../../server/sites/contract/media-store.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { scratchFolder } from '../support/scratch.ts';
import { type WordPress, lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { type Driver, drive } from './driver.ts';

describe.skipIf(lacksWordPress)("WordPress's media library", () => {
  const scratch = scratchFolder();
  let wp: WordPress;
  let proxy: FaultProxy;
  let admin: Driver;
  let media: MediaStore;

  function staged(name: string, content: Buffer, mimeType = 'image/jpeg') {
    const sha256 = createHash('sha256').update(content).digest('hex');
    writeFileSync(join(scratch.path, sha256), content);
    return { name, mimeType, bytes: content.length, sha256, path: join(scratch.path, sha256), content };
  }
  const photo = async (name: string, width = 40) =>
    staged(
      name,
      await sharp(randomBytes(width * 30 * 3), { raw: { width, height: 30, channels: 3 } })
        .jpeg()
        .toBuffer(),
    );
  const upload = (...given: Parameters<MediaStore['upload']>): Promise<any> => media.upload(...given);

  beforeAll(async () => {
    wp = await startWordPress({ uploadMax: '1M', postMax: '2M' });
    proxy = await startFaultProxy(wp.url);
    admin = drive(wp.siteFile('admin', { url: proxy.url }));
    media = admin.site.media;
  });
  afterAll(async () => {
    await admin.site.close();
    await proxy.stop();
    await wp.close();
    scratch.remove();
  });

  it('keeps a Hebrew name and the caption, however long', async () => {
    for (const description of ['תיאור & "ציטוט"', 'ארוך '.repeat(900)]) {
      const caption = { title: 'בירושלים', alt: 'חומה', description };
      const { id } = await upload(await photo('תמונה; "א".JPG'), caption);
      expect(await media.read([id, 99_999])).toMatchObject([
        { ...caption, name: expect.stringMatching(/^תמונה-א.*\.jpg$/) },
      ]);
    }
    expect(await media.search({ text: 'ירושלים', extension: 'JPG', limit: 10 })).toHaveLength(2);
    expect(await media.search({ extension: 'png', limit: 10 })).toEqual([]);
    const asAuthor = drive(wp.siteFile('author')).site.media;
    expect(await asAuthor.search({ limit: 10 })).toMatchObject([{ title: 'בירושלים' }, {}]);
  });

  it("shows visitors the description as text, in place of the photo's own, and finds a caption beside a description", async () => {
    const inside = sharp({ create: { width: 8, height: 8, channels: 3, background: 'red' } });
    const content = await inside
      .withExif({ IFD0: { ImageDescription: 'An old caption' } })
      .jpeg()
      .toBuffer();
    const description = 'Boats <script>alert(1)</script> & nets';
    const { id, data } = await upload(staged('boats.jpg', content), { title: '<b>Boats', description });
    expect(data).toMatchObject({ title: '<b>Boats', description });
    const shown = await wp.rest('GET', `/wp/v2/media/${id}`);
    expect(shown.caption.rendered).toMatch(/^<p>Boats &lt;script/);
    expect(shown.title.rendered + shown.description.rendered).not.toMatch(/<script|<b>/);
    await wp.rest('POST', `/wp/v2/media/${id}`, { caption: 'Short', description: 'Long' });
    expect(await media.read([id])).toMatchObject([{ description: 'Short\nLong' }]);
  });

  it('stores files with one name intact, one after the other, and others side by side', async () => {
    const files = await Promise.all(['a b.jpg', 'a-b.jpg', 'A b.JPG', 'a-b-1.jpg'].map((name) => photo(name)));
    proxy.reset();
    proxy.delayMs = 100;
    const outcomes = await Promise.all(files.map((file) => upload(file, {})));
    expect(proxy.mostAtOnce).toBe(1);
    await Promise.all(
      (await Promise.all(['p-1.jpg', 'p-10.jpg'].map((name) => photo(name)))).map((file) => upload(file, {})),
    );
    expect(proxy.mostAtOnce).toBe(2);
    proxy.delayMs = 0;
    const stored = await Promise.all(outcomes.map(async ({ data }) => buffer(await media.download(data, 'original'))));
    expect(stored).toEqual(files.map(({ content }) => content));
  });

  it('gives the real reason for a file that is too large or of a forbidden type', async () => {
    for (const bytes of [1_500_000, 2_500_000]) {
      const large = staged('large.pdf', Buffer.alloc(bytes, '%PDF-1.4\n'), 'application/pdf');
      expect(await upload(large, {})).toMatchObject({ state: 'refused', problem: { code: 'too_large_for_site' } });
    }
    const program = await upload(staged('a.xyz', Buffer.from('text'), 'application/octet-stream'), {});
    expect([program.state, program.problem.message]).toEqual(['refused', expect.stringContaining('file type')]);
  });

  it("stores, once, an upload that lost the race to make the month's folder", async () => {
    const removePlugin = wp.addPlugin(`add_filter('wp_handle_upload_prefilter', fn($file) =>
      add_option('lost_the_race', 1) ? ['error' => 'Unable to create directory.'] + $file : $file);`);
    expect(await upload(await photo('loser.jpg'), {}).finally(removePlugin)).toMatchObject({ state: 'done' });
    expect(await media.search({ text: 'loser', limit: 10 })).toHaveLength(1);
  });

  it('writes a gallery block that an author can save unchanged, and that WordPress renders', async () => {
    const { data } = await upload(await photo('wall.jpg', 2700), { alt: `צה"ל & it's` });
    const content = await media.textGalleries!.write('', [data.id], (item) => item);
    const saved = await wp.rest('POST', '/wp/v2/posts', { content }, 'author');
    expect(saved.content.raw).toBe(content);
    expect(content).toMatch(/src="[^"]*wall-1024x\d+.jpg"/);
    expect(saved.content.rendered).toMatch(new RegExp(`wp-block-gallery.*data-id="${data.id}"`, 's'));
  });

  it("takes a picture off a record, and edits a file's own words", async () => {
    const { id } = await upload(await photo('שער.jpg'), {});
    const featured = await admin.insert('books', { title: 'Cover', featured_media: id });
    expect(await admin.update('books', featured.id, { featured_media: null })).toMatchObject({
      record: { values: { featured_media: null } },
    });
    expect(await admin.update('media', id, { alt_text: 'שער', caption: 'C' })).toMatchObject({
      record: { values: { alt_text: 'שער', caption: 'C' } },
    });
  });
});
