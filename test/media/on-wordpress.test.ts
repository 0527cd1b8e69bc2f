import { hash, randomBytes } from 'node:crypto';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { copiesOf } from '../../server/mirror/files/copies-of.ts';
import { startDesk } from '../support/desk.ts';
import { faults, type SeenRequest } from '../support/fault-proxy.ts';
import { locatedPhoto, numbered, photo } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import { folderOf, importing, nextSeed, photos } from './import-steps.ts';
import { wordPressSite } from './sites.ts';

const MEGABYTE = 2 ** 20;

/** Grain makes it large, as a camera's is: about 0.8 MB for each hundred rows. */
const grainy = (height: number) =>
  sharp(randomBytes(2600 * height * 3), { raw: { width: 2600, height, channels: 3 } })
    .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
    .toBuffer();

describe.skipIf(lacksWordPress)('on WordPress with a limit of two megabytes', () => {
  const { given, get, filesOf, preview, finished, run } = importing(() =>
    wordPressSite({ uploadMax: '2M', postMax: '4M' }),
  );
  const site = () => given.site as Awaited<ReturnType<typeof wordPressSite>>;
  const forgetLimit = () => given.desk.core.sites.get(given.siteId).setPreferences({ uploadLimit: undefined });
  const asData = (bytes: Buffer, filename: string) => ({ data: bytes.toString('base64'), filename });

  const uploads = () => site().proxy.requests.filter(site().isUpload);

  test('a gallery for a page that cannot take it is refused before any upload', async () => {
    onTestFinished(site().addPlugin(standIn('elementor')));
    await given.desk.api.sites.add.mutate({ file: site().file, replacing: site().file.name });
    const layout = JSON.stringify([{ id: 'c100001', elType: 'container', settings: [], elements: [] }]);
    const page = (title: string, meta = {}) => site().rest('POST', '/wp/v2/pages', { title, meta });
    await page('Built', { _elementor_edit_mode: 'builder', _elementor_data: layout });
    const [plain, trashed] = [await page('Plain'), await page('Trashed')];
    await site().rest('DELETE', `/wp/v2/pages/${trashed.id}`);
    const folder = folderOf(await photos(1));
    const into = (gallery: object) => ({ gallery: { panel: 'pages', ...gallery } });

    await expect(run(folder, into({ title: 'Built' }))).rejects.toThrow(/page builder draws "Built"/);
    await expect(run(folder, into({ id: trashed.id }))).rejects.toThrow(/trash/);
    await expect(run(folder, into({ id: 987_654 }))).rejects.toThrow(/987654/);
    expect(uploads()).toEqual([]);
    expect((await preview(folder, into({ id: plain.id }))).obstacle).toBeUndefined();
  });

  test('a preview sends nothing; one refusal spares the other large photos, and web size brings them in', async () => {
    const [fits, over] = [await grainy(200), await grainy(350)];
    expect([fits, over].map(({ length }) => Math.ceil(length / MEGABYTE))).toEqual([2, 3]);
    const draft = await preview(
      folderOf({
        'a.jpg': over,
        'b.jpg': await grainy(370),
        'c.jpg': await grainy(390),
        'd.jpg': await grainy(700),
        'small.jpg': fits,
      }),
    );
    expect([draft.needWebSize, site().proxy.requests.filter(({ method }) => method === 'POST')]).toEqual([0, []]);

    const view = await finished((await given.desk.api.imports.start.mutate(draft)).id);
    expect(view).toMatchObject({ needWebSize: 4, counts: { imported: 1, failed: 4 } });
    expect(uploads()).toHaveLength(2);
    const next = await preview(folderOf({ 'other.jpg': numbered(over, 9) }));
    expect((await filesOf(next.id))[0]!.problem?.code).toBe('needs_web_size');

    await given.desk.api.imports.retry.mutate({ id: view.id, webSize: 'oversized' });
    expect((await finished(view.id)).counts).toMatchObject({ imported: 5, failed: 0 });
    expect(uploads()).toHaveLength(6);
  });

  test('photos of falling size cost two refusals, not one each', async () => {
    forgetLimit();
    const files = {
      'a.jpg': await grainy(420),
      'b.jpg': await grainy(390),
      'c.jpg': await grainy(360),
      'd.jpg': await grainy(330),
    };
    expect((await run(folderOf(files))).needWebSize).toBe(4);
    expect(uploads()).toHaveLength(2);
  });

  test('a first import at web size shrinks only what the site refuses', async () => {
    forgetLimit();
    const folder = folderOf({ 'fits.jpg': await grainy(200), 'over.jpg': await grainy(350) });
    expect((await run(folder, { webSize: 'oversized' })).files).toMatchObject([
      { status: 'imported', adjustments: [] },
      { status: 'imported', adjustments: ['resized'] },
    ]);
  });

  test("an agent's refused picture is shrunk at its next call, and after a day is tried whole again", async () => {
    forgetLimit();
    const agent = await given.desk.addAgent(site().file, { mode: 'auto' });
    const bytes = await grainy(350);
    const file = asData(bytes, 'over.jpg');
    expect(await agent.fail('import_media', file)).toMatchObject({
      code: 'too_large_for_site',
      error: expect.stringContaining('shrunk to web size'),
    });
    expect(await agent.call('import_media', file)).toMatchObject({ prepared: ['resized'], url: expect.any(String) });
    vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true, now: Date.now() + 25 * 3_600_000 });
    onTestFinished(() => void vi.useRealTimers());
    const later = await agent.call('import_media', { ...asData(numbered(bytes, 1), 'later.jpg'), __dry_run: true });
    expect(later.prepared).toBeUndefined();
  });

  test("a colleague's upload of the original is a duplicate, though ours would lose its location", async () => {
    const original = await locatedPhoto(nextSeed());
    await site().upload('theirs.jpg', original);
    expect((await preview(folderOf({ 'ours.jpg': original }))).counts.duplicates).toBe(1);
  });

  test('a gallery does not grow on a second import where a CDN adds a query to its addresses', async () => {
    const query = `add_filter('wp_get_attachment_url', fn($url) => "$url?fit=1&ssl=1");`;
    onTestFinished(site().addPlugin(query));
    const [folder, gallery] = [folderOf(await photos(1)), { panel: site().panel, title: 'By a CDN' }];
    const { files } = await run(folder, { gallery });
    await run(folder, { gallery });
    expect(await site().galleries('By a CDN')).toEqual([[files[0]!.storageId]]);
  });

  test('undoing an import shares its looks at the site among its files, and spares one that has come into use', async () => {
    const { desk } = given;
    const before = await site().ids();
    const view = await run(folderOf(await photos(12)));
    const used = Number(view.files[5]!.storageId);
    await site().rest('POST', '/wp/v2/posts', { title: 'A story', featured_media: used });
    site().proxy.reset();
    const { undoWriteId } = await desk.api.imports.undo.mutate(view);
    await desk.core.writes.waitForSending([undoWriteId!]);
    expect((await get(view.id)).undo).toEqual({ applied: 11, stale: 1 });
    expect((await site().ids()).filter((id) => !before.includes(id))).toEqual([used]);
    // The first look covers all twelve. Another follows only if that check grows too old.
    const asked = site().proxy.requests.map(({ url }) => new URL(url, 'http://site').searchParams);
    const look = asked.find((query) => query.get('_fields')?.startsWith('id,post'));
    expect(look!.get('include')!.split(',')).toHaveLength(12);
    const reads = asked.filter((query) => query.get('_fields')?.includes('media_details') && query.has('include'));
    expect(reads.slice(0, 3).map((query) => query.get('include')!.split(',').length)).toEqual([12, 12, 12]);
  });

  test("undoing a deletion brings back a file's caption and description, each as it was", async () => {
    const words = {
      title: 'Boats &amp; nets',
      caption: 'By <a href="/desk">the desk</a>',
      description: '',
      alt_text: 'A boat',
    };
    const { id } = await site().upload('boat.jpg', await photo(nextSeed()));
    await site().rest('POST', `/wp/v2/media/${id}`, words);
    const agent = await given.desk.addAgent(site().file);
    const { approval_id } = await agent.call('delete_media', { storage_id: id });
    await given.desk.approve(approval_id);
    const { writes } = given.desk.core;
    const { writeId } = await writes.undo({ writes: [approval_id] }, 'api');
    await writes.waitForSending([writeId]);
    const back = await site().rest(
      'GET',
      `/wp/v2/media/${writes.stored.changesOf(writeId)[0]!.result.id}?context=edit`,
    );
    expect([back.title.raw, back.caption.raw, back.description.raw, back.alt_text]).toEqual(Object.values(words));
  });

  test('an agent is answered while a large library is still being learnt, and is told what was not compared', async () => {
    const [named, renamed, unseen] = [await photo(nextSeed()), await photo(nextSeed()), await photo(nextSeed())];
    const ids = [(await site().upload('old harbour.jpg', named)).id, (await site().upload('x.jpg', renamed)).id];
    await site().pad(450);
    const desk = await startDesk();
    onTestFinished(() => desk.close());
    const agent = await desk.addAgent(await desk.addSite(site().file), { mode: 'auto' });
    const isPage = (number: number) => (seen: SeenRequest) =>
      seen.url.includes('media_details') && seen.url.includes(`&offset=${number * 100}&`);
    const held = site().proxy.hold('before', isPage(2));
    site().proxy.inject(faults.maintenance(), { when: isPage(2), times: 1 });
    const [known, fresh] = await Promise.all([
      agent.call('import_media', asData(named, 'old harbour.jpg')),
      agent.call('import_media', asData(unseen, 'new.jpg')),
    ]);
    expect(known).toMatchObject({ storage_id: ids[0], duplicate: true });
    expect(fresh.cautions).toEqual([expect.stringContaining('may have it already')]);

    // The listing breaks off, and goes on where it was.
    held.release();
    const file = {
      name: 'other name.jpg',
      mimeType: 'image/jpeg',
      bytes: renamed.length,
      sha256: hash('sha256', renamed),
    };
    await expect.poll(() => desk.core.sites.get(1).health.state).toBe('offline');
    expect(await copiesOf(desk.core.mirrors, 1, [file])).toMatchObject([[{ id: ids[1] }]]);
    expect([1, 2].map((number) => site().proxy.requests.filter(isPage(number)).length)).toEqual([1, 2]);
  });
});
