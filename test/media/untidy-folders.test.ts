import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, onTestFinished, test } from 'vitest';
import { damagedPhoto, photo, picture } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { importingIntoArticles } from './gallery-site.ts';
import { folderOf, nextSeed } from './import-steps.ts';

const fresh = () => photo(nextSeed());
const sheetOf = (text: string) => ({ path: join(folderOf({ 'captions.csv': text }), 'captions.csv') });
const grain = (width: number, height: number) =>
  sharp(randomBytes(width * height * 3), { raw: { width, height, channels: 3 } });

describe.skipIf(lacksWordPress)('untidy folders, as a visitor of WordPress sees the result', () => {
  const { given, get, filesOf, preview, finished, run, site, article, visit, shown } = importingIntoArticles({
    uploadMax: '1M',
  });
  const api = () => given.desk.api;
  const media = (id: unknown) => site().rest('GET', `/wp/v2/media/${Number(id)}?context=edit`);
  const reportOf = async (id: number) => (await api().imports.report.query({ id })).split(/\r?\n/);

  test('a Classic article keeps its paragraphs, and its gallery shows captions and credit', async () => {
    const gallery = await article('First **paragraph**.\n\nSecond one,\n- with a break.');
    const paragraphs = async () => (await visit(gallery)).html.match(/<p>(First|Second)[^]*?<\/p>/g);
    const before = await paragraphs();
    expect(before).toHaveLength(2);
    const sheet = sheetOf('File,Caption,Credit\nquay.jpg,The quay,Photo Desk\nnets.jpg,Nets,\n');
    const view = await run(folderOf({ 'nets.jpg': await fresh(), 'quay.jpg': await fresh() }), { gallery, sheet });
    expect(await paragraphs()).toEqual(before);
    expect(await shown(gallery)).toEqual([
      ['quay', 'The quay | Photo Desk'],
      ['nets', 'Nets'],
    ]);
    expect(view.gallery).toMatchObject({ article: { id: gallery.id, isDraft: false }, link: expect.any(String) });
  });

  test.each(['IMG_0070.jpg', 'IMG_0071 (1).jpg'])(
    'of two copies, one is uploaded, with the row of %s',
    async (name) => {
      const [gallery, bytes, stem] = [await article(), await fresh(), name.slice(0, 8)];
      const folder = folderOf({ [`${stem}.jpg`]: bytes, [`${stem} (1).jpg`]: bytes });
      const view = await run(folder, { gallery, sheet: sheetOf(`File,Caption\n${name},At dawn\n`) });
      expect(view.counts).toMatchObject({ imported: 1, duplicates: 1 });
      expect(await shown(gallery)).toEqual([[expect.stringContaining(stem), 'At dawn']]);
    },
  );

  test("a corrected sheet waits as changes to confirm, which never replace a colleague's words unasked", async () => {
    const [gallery, folder] = [await article(), folderOf({ 'one.jpg': await fresh(), 'two.jpg': await fresh() })];
    const { files } = await run(folder, { gallery });
    await site().rest('POST', `/wp/v2/media/${files[1]!.storageId}`, { caption: 'By a colleague' });
    await run(folder, { gallery, sheet: sheetOf('File,Caption\none,Frist\ntwo,Second\n') });
    const view = await run(folder, { gallery, sheet: sheetOf('File,Caption,Alt\none,First,A boat\ntwo,Second,\n') });
    expect(view.files).toMatchObject([{ awaitsConfirming: true, notStored: ['description', 'alt'] }, {}]);
    expect(await api().approvals.list.query({ status: 'pending' })).toMatchObject({
      writes: [{ id: view.captionWriteId }],
    });
    expect((await media(files[1]!.storageId)).caption.raw).toBe('By a colleague');
    expect((await visit(gallery)).pictures.map(({ caption }) => caption)).toEqual(['', '']);

    await given.desk.approve(view.captionWriteId!);
    expect((await visit(gallery)).pictures).toEqual([
      { name: 'one', caption: 'First', alt: 'A boat' },
      { name: 'two', caption: 'Second', alt: '' },
    ]);
    expect((await media(files[0]!.storageId)).caption.raw).toBe('First');
    expect((await filesOf(view.id))[0]!.notStored).toEqual([]);
  });

  test('a corrected caption reaches a gallery that the second import does not name, and keeps its credit', async () => {
    const [gallery, folder] = [await article(), folderOf({ 'buoy.jpg': await fresh() })];
    await run(folder, { gallery, sheet: sheetOf('File,Caption,Credit\nbuoy,A boy,Desk\n') });
    const view = await run(folder, { sheet: sheetOf('File,Caption,Credit\nbuoy,A buoy,Desk\n') });
    await given.desk.approve(view.captionWriteId!);
    expect(await shown(gallery)).toEqual([['buoy', 'A buoy | Desk']]);
  });

  test('words under an unknown heading, under none, or in a second row are asked about', async () => {
    const folder = folderOf({ 'mast.jpg': await fresh(), 'sail.jpg': await fresh() });
    const unknown = await preview(folder, { sheet: sheetOf('File,What we see\nmast,A mast\n') });
    await expect(api().imports.start.mutate(unknown)).rejects.toThrow('What we see');
    const partly = await preview(folder, { sheet: sheetOf('File,What we see,Credit\nmast,A mast,Desk\n') });
    expect(partly.sheet?.unusedColumns).toEqual(['What we see']);

    const [gallery, sheet] = [await article(), sheetOf('mast.jpg,A mast\nsail.jpg,A sail\nmast.jpg,A pole\n')];
    expect((await preview(folder, { sheet })).obstacle?.code).toBe('sheet_columns_unknown');
    const { id } = await run(folder, { gallery, sheet: { ...sheet, columns: { file: 0, description: 1 } } });
    expect(await shown(gallery)).toEqual([
      ['mast', 'A mast'],
      ['sail', 'A sail'],
    ]);
    expect((await api().imports.notes.query({ id })).unmatchedRows).toMatchObject([
      { row: 3, problem: { code: 'row_repeated' } },
    ]);
  });

  test('a JPEG that is damaged in the middle is shown with a warning, and goes only if it is included', async () => {
    const gallery = await article();
    const folder = folderOf({ 'grey.jpg': await damagedPhoto(nextSeed()), 'sound.jpg': await fresh() });
    const [grey] = (await run(folder, { gallery })).files;
    expect(grey).toMatchObject({ status: 'skipped', problem: { code: 'looks_damaged' } });
    expect(await api().library.stagedThumbnail.query({ sha256: grey!.sha256! })).toMatch(/^data:image/);
    expect(await shown(gallery)).toEqual([['sound', '']]);

    const draft = await preview(folder, { gallery });
    await api().imports.include.mutate({ id: draft.id, files: [(await filesOf(draft.id))[0]!.id], isIncluded: true });
    await finished((await api().imports.start.mutate(draft)).id);
    expect((await shown(gallery)).map(([name]) => name)).toEqual(['grey', 'sound']);
  });

  test.each([
    ['block', (image: string) => `<!-- wp:image -->\n<div>${image}</div>\n<!-- /wp:image -->`],
    ['classic', (image: string) => `Text.\n\n${image}`],
  ])('a %s gallery is one, whole and in order, after a retry at web size', async (kind, around) => {
    given.desk.core.sites.get(given.siteId).setPreferences({ uploadLimit: undefined });
    const known = await fresh();
    const { id, source_url: url } = await site().upload(`${kind}-a.jpg`, known);
    const gallery = await article(around(`<img src="${url}" class="wp-image-${id}" />`));
    const heavy = await grain(1000, 500).png().toBuffer();
    const files = { [`${kind}-a.jpg`]: known, [`${kind}-b.png`]: heavy, [`${kind}-c.jpg`]: await fresh() };
    const view = await run(folderOf(files), { gallery });
    expect(view.needWebSize).toBe(1);
    await api().imports.retry.mutate({ id: view.id, webSize: 'oversized' });
    expect((await finished(view.id)).counts.failed).toBe(0);
    const { galleries, pictures } = await visit(gallery);
    expect([galleries, ...pictures.map(({ name }) => name)]).toEqual([1, `${kind}-a`, `${kind}-b`, `${kind}-c`]);
  });

  test("a camera's filler becomes no caption and no title, and a file is listed under the site's name for it", async () => {
    const gallery = await article('Classic.');
    const camera = picture(nextSeed()).withExif({ IFD0: { ImageDescription: 'OLYMPUS DIGITAL CAMERA' } });
    await site().upload('P10-01.jpg', await fresh());
    const [file] = (await run(folderOf({ 'P10 01.jpg': await camera.jpeg().toBuffer() }), { gallery })).files;
    expect((await visit(gallery)).html).not.toContain('OLYMPUS');
    expect(await media(file!.storageId)).toMatchObject({
      title: { raw: expect.stringMatching(/^P10.01/) },
      caption: { raw: '' },
    });
    expect(file!.uploadName).toBe('P10-01-1.jpg');
  });

  test('undo spares a photo that a colleague has captioned, and the list says what went and what stayed', async () => {
    const sheet = sheetOf('File,Caption,Title\nwent,"Boats & ""nets"" <here>",It\'s -- 1x2...\n');
    const view = await run(folderOf({ 'stays.jpg': await fresh(), 'went.jpg': await fresh() }), { sheet });
    const [stays, went] = view.files.map(({ storageId }) => storageId);
    await site().rest('POST', `/wp/v2/media/${stays}`, { caption: 'By a colleague' });
    const { undoWriteId } = await api().imports.undo.mutate(view);
    await given.desk.core.writes.waitForSending([undoWriteId!]);
    expect((await site().ids()).filter((id) => id === stays || id === went)).toEqual([stays]);
    expect((await get(view.id)).removed).toBe(1);
    expect((await reportOf(view.id)).slice(1, 3)).toEqual([
      expect.stringMatching(/stays.jpg"?,"?still on the site/),
      expect.stringMatching(/went.jpg"?,"?removed/),
    ]);
  });

  test('Start may be pressed twice, and an import that waits for another says so', async () => {
    const [first, second] = [
      await preview(folderOf({ 'x.jpg': await fresh() })),
      await preview(folderOf({ 'y.jpg': await fresh() })),
    ];
    const held = site().proxy.hold('before', site().isUpload);
    onTestFinished(() => held.release());
    const press = async () => api().imports.start.mutate(await api().imports.configure.mutate(first));
    await press();
    await press();
    await held.reached;
    expect((await api().imports.start.mutate(second)).waitsFor).toBe('other_import');
    held.release();
    await finished(second.id);
    expect(await press()).toMatchObject({ state: 'finished', counts: { imported: 1 } });
  });
});
