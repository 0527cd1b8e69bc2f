import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { faults } from '../support/fault-proxy.ts';
import { locatedPhoto, numbered, photo, picture, windows1255, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { MEDIA_SITES, type MediaSite, wordPressSite } from './sites.ts';

const scratch = scratchFolder('importing');
afterAll(scratch.remove);
let seed = 0;
const folderOf = (files: Record<string, Uint8Array | string>) =>
  writeFiles(join(scratch.path, `folder ${++seed}`), files);
const photos = async (count: number) =>
  Object.fromEntries(
    await Promise.all(Array.from({ length: count }, async (_, at) => [`${at}.jpg`, await photo(++seed)])),
  );

function importing(start: () => Promise<MediaSite>) {
  const given = {} as { desk: Desk; site: MediaSite; siteId: number };
  beforeAll(async () => {
    [given.desk, given.site] = await Promise.all([startDesk(), start()]);
    given.siteId = (await given.desk.addSite(given.site.file)).id;
  });
  afterEach(() => given.site.proxy.reset());
  afterAll(() => given.desk.close().then(() => given.site.close()));

  const get = (id: number) => given.desk.api.imports.get.query({ id });
  const filesOf = async (id: number) => (await given.desk.api.imports.files.query({ id })).files;
  async function preview(folder: string, choices = {}) {
    const { id } = await given.desk.api.imports.create.mutate({ siteId: given.siteId, paths: [folder], choices });
    await expect.poll(async () => (await get(id)).counts.unexamined).toBe(0);
    return get(id);
  }
  async function finished(id: number) {
    await expect.poll(() => get(id), { timeout: 90_000 }).toMatchObject({ state: 'finished' });
    return { ...(await get(id)), files: await filesOf(id) };
  }
  async function run(folder: string, choices = {}) {
    const { id } = await given.desk.api.imports.start.mutate(await preview(folder, choices));
    return finished(id);
  }
  return { given, get, filesOf, preview, finished, run };
}

describe.each(MEDIA_SITES)('on %s', (_name, start) => {
  const { given, get, filesOf, preview, finished, run } = importing(start);

  test('a preview says what is new, known or skipped, with thumbnails, and sends nothing', async () => {
    const { desk, site } = given;
    const [known, fresh] = [await photo(++seed), await locatedPhoto(++seed)];
    await run(folderOf({ 'a.jpg': known }));
    site.proxy.reset();
    const view = await preview(
      folderOf({ 'b.jpg': known, 'c.jpg': fresh, 'd.jpg': fresh, '.DS_Store': 'x', 'e.jpg': '' }),
    );
    const files = await filesOf(view.id);
    expect(files.map(({ status, sameAs, problem }) => sameAs ?? problem?.code ?? status)).toEqual([
      'system_file',
      'duplicate',
      'new',
      'c.jpg',
      'file_empty',
    ]);
    expect(await desk.api.library.stagedThumbnail.query({ sha256: files[2]!.sha256! })).toMatch(
      /^data:image\/jpeg;base64,\/9j/,
    );
    expect(site.proxy.requests.filter(site.isUpload)).toEqual([]);
  });

  test('a file that changed after the preview, or was deleted on the site, is sent as it now is', async () => {
    const { desk, site } = given;
    const [gone, edited] = [await photo(++seed), await photo(++seed)];
    const first = await run(folderOf({ 'gone.jpg': gone }));
    const folder = folderOf({ 'gone.jpg': gone, 'edited.jpg': await photo(++seed) });
    const { id } = await preview(folder);
    await site.remove(Number(first.files[0]!.storageId));
    writeFileSync(join(folder, 'edited.jpg'), edited);
    await desk.api.imports.start.mutate({ id });
    expect((await finished(id)).counts).toMatchObject({ imported: 2, duplicates: 0 });
    expect(await site.contents()).toEqual(expect.arrayContaining([gone, edited]));
  });

  test('in a folder imported again, other bytes under the same name, size and time are a new file', async () => {
    const base = await locatedPhoto(++seed);
    const folder = folderOf({ 'a.jpg': numbered(base, 1), 'b.jpg': numbered(base, 2) });
    const swapped = join(folder, 'b.jpg');
    utimesSync(swapped, 1e9, 1e9);
    await run(folder);
    writeFileSync(swapped, numbered(base, 3));
    utimesSync(swapped, 1e9, 1e9);
    expect((await run(folder)).files).toMatchObject([
      { status: 'duplicate', adjustments: ['location_removed'] },
      { status: 'imported' },
    ]);
    const kept = await preview(folder, { keepLocation: true });
    expect((await filesOf(kept.id)).map(({ adjustments }) => adjustments)).toEqual([[], []]);
  });

  test('a sheet captions and attaches, a gallery is made once, and undo takes it all back', async () => {
    const { desk, site, siteId } = given;
    const record = await site.newRecord();
    const before = { ids: await site.ids(), attached: await site.attached(record) };
    const sheet = `שם קובץ,תיאור,תגיות,פאנל,רשומה\r\n2.JPG,=שלג בירושלים,חורף,${site.panel},${record}\r\n0,חיפה,,,\r\nאין.jpg,x,,,\r\n`;
    const folder = folderOf({ ...(await photos(3)), 'list.csv': windows1255(sheet) });
    const choices = {
      sheet: { path: join(folder, 'list.csv') },
      gallery: { panel: site.panel, title: 'חורף 2026', values: site.values },
    };
    const view = await run(folder, choices);
    expect((await desk.api.imports.notes.query(view)).notPlaced).toEqual([]);
    expect(view).toMatchObject({
      unmatchedRows: 1,
      filesWithoutRow: 1,
      placed: 2,
      counts: { imported: 3, skipped: 1 },
    });
    const [first, second, third] = view.files.map((file) => file.storageId);
    expect(await site.attached(record)).toBe(third);
    for (const text of ['ירושלים', 'חורף']) {
      expect((await desk.api.library.search.query({ siteId, text })).items.map(({ id }) => id)).toContain(third);
    }
    const report: any[] = parse(await desk.api.imports.report.query(view), { bom: true, columns: true });
    expect(report.find((row) => row['File name'] === '2.jpg')).toMatchObject({
      Result: 'imported',
      Description: "'=שלג בירושלים",
    });

    const again = await run(folder, choices);
    expect([again.counts.duplicates, again.writeId]).toEqual([3, undefined]);
    expect(await site.galleries('חורף 2026')).toEqual([[third, first, second]]);

    await desk.api.imports.undo.mutate(view);
    const { undoWriteId } = await get(view.id);
    await desk.core.writes.settled([undoWriteId!]);
    expect((await desk.changesOf(undoWriteId!)).flatMap(({ result }) => result.problem ?? [])).toEqual([]);
    expect((await get(view.id)).undo).toEqual({ applied: 5 });
    expect({ ids: await site.ids(), attached: await site.attached(record) }).toEqual(before);
    expect(await site.galleries('חורף 2026')).toEqual([]);
    expect((await desk.api.library.search.query({ siteId, text: 'שלג בירושלים' })).items).toEqual([]);
  });

  test('without a sheet a gallery follows capture time, and grows by what is new', async () => {
    const gallery = { panel: given.site.panel, title: 'By time', values: given.site.values };
    const files = {
      'a.jpg': await locatedPhoto(++seed, '2026:05:02 08:00:00'),
      'b.jpg': await locatedPhoto(++seed, '2026:05:01 23:00:00'),
    };
    await run(folderOf(files), { gallery });
    const [a, b, c] = (await run(folderOf({ ...files, 'c.jpg': await photo(++seed) }), { gallery })).files.map(
      (file) => file.storageId,
    );
    expect(await given.site.galleries('By time')).toEqual([[b, a, c]]);
  });

  test('a wrong sheet or gallery is said before anything is sent', async () => {
    const folder = folderOf({ ...(await photos(1)), 'list.csv': 'Datei,Text\n0.jpg,Hallo' });
    const { id, obstacle } = await preview(folder, { sheet: { path: join(folder, 'list.csv') } });
    expect(obstacle?.code).toBe('sheet_without_file_column');
    await expect(given.desk.api.imports.start.mutate({ id })).rejects.toThrow(/File name/);
    const choices = {
      sheet: { path: join(folder, 'list.csv'), columns: { file: 0, description: 1 } },
      gallery: { panel: 'nowhere', title: 'x' },
    };
    expect((await given.desk.api.imports.configure.mutate({ id, choices })).obstacle?.code).toBe('unknown_panel');
    expect((await filesOf(id))[0]!.caption).toEqual({ description: 'Hallo' });
  });

  test('pausing stops the uploads, and a lost network or lost answers leave no duplicate and no gap', async () => {
    const { desk, site } = given;
    const before = (await site.ids()).length;
    const { id } = await preview(folderOf(await photos(30)));
    const held = site.proxy.hold('after', site.isUpload);
    site.proxy.delayMs = 30;
    await desk.api.imports.start.mutate({ id });
    await held.reached;
    expect(await desk.api.imports.running.query()).toBe(true);
    await desk.api.imports.pause.mutate({ id });
    held.release();
    site.proxy.delayMs = 0;
    await expect.poll(async () => (await get(id)).counts.sending).toBe(0);
    const { counts } = await get(id);
    expect([counts.imported < 30, await desk.api.imports.running.query()]).toEqual([true, false]);
    expect(await site.ids()).toHaveLength(before + counts.imported);

    await site.proxy.stop();
    await desk.api.imports.start.mutate({ id });
    await expect.poll(async () => (await get(id)).problem).toBeDefined();
    site.proxy.inject(faults.cutAfter(), { when: site.isUpload, times: 2 });
    await site.proxy.start();
    expect((await finished(id)).counts).toMatchObject({ imported: 30, failed: 0 });
    expect(await site.ids()).toHaveLength(before + 30);
    expect(readdirSync(join(desk.home, 'imports'))).not.toContain(String(id));
  });

  test('two imports of one folder at once upload it once', async () => {
    const folder = folderOf(await photos(6));
    const drafts = [await preview(folder), await preview(folder)];
    await Promise.all(drafts.map((draft) => given.desk.api.imports.start.mutate(draft)));
    const views = [await finished(drafts[0]!.id), await finished(drafts[1]!.id)];
    expect(views[0]!.counts.imported + views[1]!.counts.imported).toBe(6);
  });

  test('the library follows the site, and still answers and shows pictures offline', async () => {
    const { desk, site, siteId } = given;
    const [kept, removed] = (await run(folderOf(await photos(2)))).files.map((file) => Number(file.storageId));
    await site.describe(kept!, 'נמל יפו');
    await site.remove(removed!);
    const coverage = await desk.api.library.refresh.mutate({ siteId });
    expect(coverage).toMatchObject({ complete: true, indexed: coverage.total });
    await site.proxy.stop();
    const ids = async (text: string) =>
      (await desk.api.library.search.query({ siteId, text })).items.map(({ id }) => id);
    expect(await ids('יָפוֹ')).toContain(kept);
    expect(await ids('')).not.toContain(removed);
    expect(await desk.api.library.thumbnail.query({ siteId, id: kept! })).toMatch(/^data:image/);
    expect((await desk.api.library.refresh.mutate({ siteId })).problem).toBeDefined();
    await site.proxy.start();
  });

  test("a browser's files are streamed in, behind the secret and inside their own folder", async () => {
    const { desk } = given;
    const put = (name: string, body: Buffer, secret = desk.secret) =>
      fetch(`${desk.origin}/api/dropped/first-drop?name=${encodeURIComponent(name)}`, {
        method: 'PUT',
        body: new Uint8Array(body),
        headers: { authorization: `Bearer ${secret}` },
      });
    const bytes = await photo(++seed);
    expect([(await put('a.jpg', bytes, 'wrong')).status, (await put('../a.jpg', bytes)).status]).toEqual([401, 400]);
    await put('טיול/a.jpg', bytes);
    const { folder } = await (await put('טיול/a.jpg', await photo(++seed))).json();
    expect((await run(folder)).counts.imported).toBe(2);
  });
});

describe.skipIf(lacksWordPress)('on WordPress with a small upload limit', () => {
  const { given, preview, finished, run } = importing(() => wordPressSite({ uploadMax: '300K', postMax: '400K' }));
  const large = () => picture(++seed, 4000, 1000).jpeg({ quality: 100, chromaSubsampling: '4:4:4' }).toBuffer();

  test('a large photo fails alone, arrives at web size, and the next preview knows the limit', async () => {
    const bytes = await large();
    const view = await run(folderOf({ 'large.jpg': bytes, ...(await photos(1)) }));
    expect(view).toMatchObject({ needWebSize: 1, counts: { imported: 1, failed: 1 } });
    await given.desk.api.imports.retry.mutate({ id: view.id, webSize: 'oversized' });
    expect((await finished(view.id)).counts).toMatchObject({ imported: 2, failed: 0 });
    const next = await preview(folderOf({ 'same.jpg': bytes, 'other.jpg': numbered(bytes, 2) }));
    expect(next).toMatchObject({ needWebSize: 1, counts: { duplicates: 1, new: 1 } });
  });

  test("a colleague's upload of the original is a duplicate, though ours would lose its location", async () => {
    const original = await locatedPhoto(++seed);
    await (given.site as Awaited<ReturnType<typeof wordPressSite>>).upload('theirs.jpg', original);
    expect((await preview(folderOf({ 'ours.jpg': original }))).counts.duplicates).toBe(1);
  });
});
