import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { faults } from '../support/fault-proxy.ts';
import { locatedPhoto, numbered, photo, windows1255 } from '../support/photos.ts';
import { folderOf, importing, importTwice, nextSeed, photos } from './import-steps.ts';
import { MEDIA_SITES } from './sites.ts';

describe.each(MEDIA_SITES)('on %s', (_name, start) => {
  const { given, get, filesOf, preview, finished, run } = importing(start);

  test("a forgotten sheet's words wait to be confirmed, and undo then spares the photo that has them", async () => {
    const { desk, site } = given;
    const folder = folderOf({ 'told.jpg': await photo(nextSeed()), 'untold.jpg': await photo(nextSeed()) });
    const first = await run(folder);
    const path = join(folderOf({ 'late.csv': 'File,Caption\ntold,Told late\n' }), 'late.csv');
    const { captionWriteId } = await run(folder, { sheet: { path } });
    expect(await site.descriptions()).not.toContain('Told late');
    await desk.approve(captionWriteId!);
    const { undoWriteId } = await desk.api.imports.undo.mutate(first);
    await desk.core.writes.waitForSending([undoWriteId!]);
    expect((await get(first.id)).undo).toEqual({ applied: 1, stale: 1 });
    expect(await site.descriptions()).toContain('Told late');
  });

  test('a gallery is offered only where one can go', async () => {
    const { desk, site, siteId } = given;
    const panels = await desk.api.imports.panels.query({ siteId, galleryOnly: true });
    expect(panels.map(({ name }) => name)).toEqual('rest' in site ? ['posts', 'pages', 'books'] : ['articles']);
  });

  test('a preview says what is new, known or skipped, with thumbnails, and sends nothing', async () => {
    const { desk, site } = given;
    const [known, fresh] = [await photo(nextSeed()), await locatedPhoto(nextSeed())];
    await run(folderOf({ 'a.jpg': known }));
    site.proxy.reset();
    const view = await preview(
      folderOf({ 'b.jpg': known, 'c.jpg': fresh, 'd.jpg': fresh, '.DS_Store': 'x', '.f.jpg.icloud': 'x', 'e.jpg': '' }),
    );
    const files = await filesOf(view.id);
    expect(files.map(({ status, sameAs, problem }) => sameAs ?? problem?.code ?? status)).toEqual([
      'system_file',
      'file_in_cloud',
      'duplicate',
      'new',
      'c.jpg',
      'file_empty',
    ]);
    expect(await desk.api.library.stagedThumbnail.query({ sha256: files[3]!.sha256! })).toMatch(
      /^data:image\/jpeg;base64,\/9j/,
    );
    expect(site.proxy.requests.filter(site.isUpload)).toEqual([]);
  });

  test('a file that changed after the preview, or was deleted on the site, is sent as it now is', async () => {
    const { desk, site } = given;
    const [gone, edited] = [await photo(nextSeed()), await photo(nextSeed())];
    const first = await run(folderOf({ 'gone.jpg': gone }));
    const folder = folderOf({ 'gone.jpg': gone, 'edited.jpg': await photo(nextSeed()) });
    const { id } = await preview(folder);
    await site.remove(Number(first.files[0]!.storageId));
    writeFileSync(join(folder, 'edited.jpg'), edited);
    await desk.api.imports.start.mutate({ id });
    expect((await finished(id)).counts).toMatchObject({ imported: 2, duplicates: 0 });
    expect(await site.contents()).toEqual(expect.arrayContaining([gone, edited]));
  });

  test('in a folder imported again, other bytes under the same name, size and time are a new file', async () => {
    const base = await locatedPhoto(nextSeed());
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
    await desk.core.writes.waitForSending([undoWriteId!]);
    expect((await desk.changesOf(undoWriteId!)).flatMap(({ result }) => result.problem ?? [])).toEqual([]);
    expect((await get(view.id)).undo).toEqual({ applied: 5 });
    expect({ ids: await site.ids(), attached: await site.attached(record) }).toEqual(before);
    expect(await site.galleries('חורף 2026')).toEqual([]);
    expect((await desk.api.library.search.query({ siteId, text: 'שלג בירושלים' })).items).toEqual([]);
  });

  test('without a sheet a gallery follows capture time, and grows by what is new', async () => {
    const gallery = { panel: given.site.panel, title: 'By time', values: given.site.values };
    const files = {
      'a.jpg': await locatedPhoto(nextSeed(), '2026:05:02 08:00:00'),
      'b.jpg': await locatedPhoto(nextSeed(), '2026:05:01 23:00:00'),
    };
    await run(folderOf(files), { gallery });
    const [a, b, c] = (await run(folderOf({ ...files, 'c.jpg': await photo(nextSeed()) }), { gallery })).files.map(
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

  test('an upload stored after its repeat is listed as a twin, which goes only when a person approves, and can come back', async () => {
    const { desk } = given;
    const { folder, kept, late, added } = await importTwice(given.desk, given.site, given.siteId);
    await desk.restart();
    const view = await run(folder);
    expect(view).toMatchObject({ suspectedTwins: 1, files: [{ status: 'duplicate', storageId: kept }] });
    expect(parse(await desk.api.imports.report.query(view), { bom: true, columns: true }).at(-1)).toMatchObject({
      'File name': '0.jpg',
      Result: 'suspected twin',
      'Storage id': String(late),
    });
    const { writeId } = await desk.api.imports.queueTwinRemoval.mutate(view);
    expect(await desk.api.imports.queueTwinRemoval.mutate(view)).toEqual({ writeId, inUse: [] });
    expect(await added()).toEqual([kept, late]);
    await desk.approve(writeId!);
    expect([await added(), await desk.api.imports.lookForTwins.mutate(view)]).toEqual([[kept], []]);
    await desk.api.history.undo.mutate({ writes: [writeId!] });
    await expect.poll(added).toHaveLength(2);
  });

  test('a twin is not offered for removal if it is in use, or the only copy left', async () => {
    const { desk, site } = given;
    const { id, kept, late } = await importTwice(given.desk, given.site, given.siteId);
    const agent = await desk.addAgent(site.file, { mode: 'auto' });
    const fields = { [site.fileField]: late };
    await agent.call('save_record', { panel: site.panel, id: await site.newRecord(), fields });
    expect(await desk.api.imports.queueTwinRemoval.mutate({ id })).toEqual({ inUse: [expect.stringMatching(/^0/)] });
    expect((await get(id)).suspectedTwins).toBe(1);
    await site.remove(kept);
    expect(await desk.api.imports.lookForTwins.mutate({ id })).toEqual([]);
  });

  test("a web server's refusal of a large request is read as the site's limit", async () => {
    const { site } = given;
    site.proxy.inject(faults.page(413, 'Request Entity Too Large'), { when: site.isUpload, times: 1 });
    const bytes = await photo(nextSeed(), 640, 480);
    const view = await run(folderOf({ 'large.jpg': bytes }));
    expect(view).toMatchObject({ needWebSize: 1, maxUploadBytes: bytes.length - 1 });
    await given.desk.api.imports.retry.mutate(view);
    expect(await finished(view.id)).toMatchObject({ needWebSize: 0, maxUploadBytes: null });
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
    const bytes = await photo(nextSeed());
    expect([(await put('a.jpg', bytes, 'wrong')).status, (await put('../a.jpg', bytes)).status]).toEqual([401, 400]);
    await put('טיול/a.jpg', bytes);
    const { folder } = await (await put('טיול/a.jpg', await photo(nextSeed()))).json();
    expect((await run(folder)).counts.imported).toBe(2);
  });
});
