import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { box, photo, workbook, xmpSidecar, zipOf } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { importingIntoArticles } from './gallery-site.ts';
import { folderOf, nextSeed } from './import-steps.ts';

const fresh = () => photo(nextSeed());
const takeout = (description: string, timestamp: number) =>
  JSON.stringify({ title: 'a.jpg', description, photoTakenTime: { timestamp: String(timestamp) } });
const zipFile = (bytes: Uint8Array) => join(folderOf({ 'photos.zip': bytes }), 'photos.zip');
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="4"/></svg>';

function wordDocument(text: string) {
  const type = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
  return zipSync({
    '[Content_Types].xml': strToU8(`<Types><Override PartName="/word/document.xml" ContentType="${type}"/></Types>`),
    '_rels/.rels': strToU8('<Relationships/>'),
    'word/document.xml': strToU8(`<document>${text}</document>`),
  });
}

function filmOf(seconds: number) {
  const header = Buffer.alloc(100);
  header.writeUInt32BE(600, 12);
  header.writeUInt32BE(600 * seconds, 16);
  return Buffer.concat([box('ftyp', 'mp42\0\0\0\0mp42isom'), box('moov', box('mvhd', header)), box('mdat', 'frames')]);
}

describe.skipIf(lacksWordPress)('what people bring to WordPress', () => {
  const { given, filesOf, preview, finished, run, site, article, visit, shown } = importingIntoArticles();
  const api = () => given.desk.api;
  const servedAs = async (id: unknown) => {
    const { source_url: url } = await site().rest('GET', `/wp/v2/media/${Number(id)}`);
    return Buffer.from(await (await fetch(url)).arrayBuffer());
  };

  test('XMP sidecars, named either way, caption their photos, and a broken one is named', async () => {
    const gallery = await article();
    const view = await run(
      folderOf({
        'a.jpg': await fresh(),
        'a.xmp': xmpSidecar('נמל יפו &amp; סירות', 'Photo Desk'),
        'b.JPG': await fresh(),
        'b.JPG.xmp': xmpSidecar('Nets'),
        'c.jpg': await fresh(),
        'c.xmp': xmpSidecar('Cut').slice(0, 250),
      }),
      { gallery },
    );
    expect(await shown(gallery)).toEqual([
      ['a', 'נמל יפו & סירות | Photo Desk'],
      ['b', 'Nets'],
      ['c', ''],
    ]);
    expect(view.files.filter(({ status }) => status === 'failed')).toMatchObject([
      { name: 'c.xmp', problem: { code: 'sidecar_unreadable' } },
    ]);
  });

  test("Google Takeout's files give captions and times, under each of its ways of naming them", async () => {
    const [gallery, long] = [await article(), 'a-very-long-name-that-takeout-cuts-short-at-some-point'];
    const folder = folderOf({
      't.jpg': await fresh(),
      't.jpg.supplemental-metadata.json': takeout('Third', 3000),
      't(1).jpg': await fresh(),
      't.jpg.supplemental-metadata(1).json': takeout('Second', 2000),
      'u.jpg': await fresh(),
      'u.jpg.json': takeout('First', 1000),
      [`${long}.jpg`]: await fresh(),
      [`${long.slice(0, 46)}.json`]: takeout('Fourth', 4000),
      'metadata.json': '{"title": "An album"}',
    });
    expect((await run(folder, { gallery })).counts).toMatchObject({ imported: 4, failed: 0 });
    expect((await shown(gallery)).map(([, caption]) => caption)).toEqual(['First', 'Second', 'Third', 'Fourth']);
  });

  test('a sheet inside the folder is offered as the sheet, and is not published', async () => {
    const gallery = await article();
    const sheet = workbook({
      Day: [
        ['שם קובץ', 'כיתוב'],
        ['dock', 'המזח'],
      ],
    });
    const draft = await preview(folderOf({ 'dock.jpg': await fresh(), 'list.xlsx': sheet }));
    expect(draft.sheetsFound).toMatchObject([{ name: 'list.xlsx' }]);
    await api().imports.configure.mutate({ id: draft.id, choices: { gallery, sheet: draft.sheetsFound![0] } });
    expect((await finished((await api().imports.start.mutate(draft)).id)).counts.imported).toBe(1);
    expect(await shown(gallery)).toEqual([['dock', 'המזח']]);
  });

  test.each([
    ['Windows', 'שקיעה', (name: string) => iconv.encode(name, 'cp862')],
    ['macOS', 'זריחה', (name: string) => Buffer.from(name.normalize('NFD'))],
  ])('a zip from %s keeps its Hebrew names', async (_system, stem, spell) => {
    const gallery = await article();
    const zip = zipOf([
      [spell(`טיול/${stem}.jpg`), await fresh()],
      [spell(`טיול/${stem}.xmp`), xmpSidecar('מעל הים')],
      [spell(`__MACOSX/טיול/._${stem}.jpg`), 'x'],
    ]);
    const { files } = await run(zipFile(zip), { gallery });
    expect(files.map(({ name }) => name)).toEqual([`טיול/${stem}.jpg`, `טיול/${stem}.xmp`]);
    expect(await shown(gallery)).toEqual([[stem, 'מעל הים']]);
  });

  test('the command takes a zip, and names what it held back and the columns that it did not use', async () => {
    const zip = zipFile(
      zipOf([
        [Buffer.from('pier.jpg'), await fresh()],
        [Buffer.from('mark.svg'), SVG],
      ]),
    );
    const home = folderOf({ 'sheet.csv': 'File,Credit,What we see\npier,Desk,A pier\n' });
    const env = { PANELDESK_KEYCHAIN: 'off' };
    await runCli(join(home, 'data'), ['site', 'add', '-'], { env, input: JSON.stringify(site().file) });
    const command = ['import', zip, '--site', site().file.name, '--sheet', join(home, 'sheet.csv'), '--dry-run'];
    const { stdout } = await runCli(join(home, 'data'), command, { env });
    for (const said of ['not used: What we see', '--include svg', 'Would import 1']) expect(stdout).toContain(said);
  });

  test('a zip that is cut short or past the limits is refused, and no name leads out of its folder', async () => {
    const zip = zipOf([[Buffer.from('../../outside.jpg'), await fresh()]]);
    await expect(preview(zipFile(zip.subarray(0, -30)))).rejects.toThrow('damaged or cut short');
    const vast = Buffer.from(zip);
    vast.writeUInt32LE(2 ** 31, vast.lastIndexOf('PK\x01\x02') + 24);
    await expect(preview(zipFile(vast))).rejects.toThrow('hundred times its own size');
    const { id, unpacked } = await preview(zipFile(zip));
    expect(await filesOf(id)).toMatchObject([{ name: 'outside.jpg', status: 'new' }]);
    expect(['.', '../..'].map((folder) => existsSync(join(unpacked!, folder, 'outside.jpg')))).toEqual([true, false]);
  });

  test('a Live Photo is its still, unless the clips are wanted, and a film with a poster is a film', async () => {
    const gallery = await article();
    const folder = folderOf({
      'live.jpg': await fresh(),
      'live.mp4': filmOf(3),
      'talk.jpg': await fresh(),
      'talk.mp4': filmOf(90),
    });
    const uploaded = async (choices: object) =>
      (await run(folder, choices)).files.filter(({ status }) => status === 'imported').map(({ name }) => name);
    expect(await uploaded({ gallery })).toEqual(['live.jpg', 'talk.jpg', 'talk.mp4']);
    expect(await uploaded({ gallery, include: ['live_clips'] })).toEqual(['live.mp4']);
    expect((await shown(gallery)).map(([name]) => name)).toEqual(['live', 'talk']);
  });

  test('Word, Excel and CSV files are served as they were brought, by a person or an agent', async () => {
    const documents = (word: string) => ({
      'a.docx': wordDocument(word),
      'b.xlsx': workbook({ Prices: [[word, 5]] }),
      'c.csv': Buffer.from(`item,price\n${word},5\nrope,7\n`),
    });
    const brought = documents('nets');
    const { files } = await run(folderOf(brought));
    expect(await Promise.all(files.map(({ storageId }) => servedAs(storageId)))).toEqual(
      Object.values(brought).map((bytes) => Buffer.from(bytes)),
    );
    const agent = await given.desk.addAgent(site().file, { mode: 'auto' });
    for (const [filename, content] of Object.entries(documents('oars'))) {
      const bytes = Buffer.from(content);
      const { storage_id } = await agent.call('import_media', { filename, data: bytes.toString('base64') });
      expect(await servedAs(storage_id)).toEqual(bytes);
    }
  });

  test('an SVG goes only where the site takes it, and only with the word of a person', async () => {
    const folder = folderOf({ 'logo.svg': SVG });
    expect((await run(folder)).files).toMatchObject([{ status: 'skipped', problem: { code: 'svg_held_back' } }]);
    expect((await run(folder, { include: ['svg'] })).files).toMatchObject([
      { status: 'failed', problem: { error: expect.stringContaining('not allowed to upload this file type') } },
    ]);
    onTestFinished(site().addPlugin(`add_filter('upload_mimes', fn($types) => $types + ['svg' => 'image/svg+xml']);`));
    const before = await site().ids();
    const agent = await given.desk.addAgent(site().file, { mode: 'auto' });
    const { approval_id } = await agent.call('import_media', { filename: 'logo.svg', data: btoa(SVG) });
    expect(await site().ids()).toEqual(before);
    await given.desk.approve(approval_id);
    expect(String(await servedAs((await site().ids()).at(-1)))).toBe(SVG);
  });

  test('what is typed, left out and moved on the light table is what the article shows', async () => {
    const gallery = await article();
    const files = {
      'k.jpg': await fresh(),
      'k.xmp': xmpSidecar('Old'),
      'l.jpg': await fresh(),
      'm.jpg': await fresh(),
    };
    const { id } = await preview(folderOf(files), { gallery });
    const [k, l, m] = (await api().imports.order.query({ id, onTable: true })) as [number, number, number];
    await api().imports.caption.mutate({ id, files: [k], words: { description: '', alt: 'A "keel" [b]' } });
    await api().imports.caption.mutate({ id, files: [m], words: { description: '<i>Mast</i>', copyright: 'Desk' } });
    await api().imports.include.mutate({ id, files: [l], isIncluded: false });
    await api().imports.move.mutate({ id, files: [m], before: k });
    await api().imports.configure.mutate({ id, choices: { gallery, webSize: 'all' } });
    await finished((await api().imports.start.mutate({ id })).id);
    expect((await visit(gallery)).pictures).toEqual([
      { name: 'm', caption: '<i>Mast</i> | Desk', alt: '' },
      { name: 'k', caption: '', alt: 'A "keel" [b]' },
    ]);
  });

  test("an edit in the library keeps a caption's link, and gives way to a colleague's", async () => {
    const { id, source_url: url } = await site().upload('linked.jpg', await fresh());
    const file = { siteId: given.siteId, id };
    await site().rest('POST', `/wp/v2/media/${id}`, { caption: 'By <a href="/desk?a=1&amp;b=2">the dsek</a>' });
    const gallery = await article(`[gallery ids="${id}"]\n\n<img src="${url}" alt="" id="own" />`);
    const seen = await api().library.words.query(file);
    const description = `${seen.description!.replace('dsek', 'desk')} <b>`;
    await api().library.saveWords.mutate({ ...file, seen, words: { description, alt: 'A desk' } });
    expect((await visit(gallery)).html).toContain('alt="A desk" id="own"');
    expect((await visit(gallery)).html).toContain('By <a href="/desk?a=1&amp;b=2">the desk</a> &lt;b');
    await expect(api().library.saveWords.mutate({ ...file, seen, words: { description: 'Late' } })).rejects.toThrow(
      'Someone has changed these words',
    );
  });

  test('an edit in the library reaches the galleries that showed the old words, and is undone with them', async () => {
    const [plain, own] = [await article(), await article()];
    const folder = folderOf({ 'gull.jpg': await fresh(), 'gull.xmp': xmpSidecar('A gul') });
    const file = { siteId: given.siteId, id: (await run(folder, { gallery: plain })).files[0]!.storageId! };
    const { raw } = (await site().rest('GET', `/wp/v2/posts/${plain.id}?context=edit`)).content;
    await site().rest('POST', `/wp/v2/posts/${own.id}`, { content: raw.replace('A gul', 'Our own words') });
    const captions = async () => [...(await shown(plain)), ...(await shown(own))].map(([, caption]) => caption);
    const seen = await api().library.words.query(file);
    const { writes } = await api().library.saveWords.mutate({ ...file, seen, words: { description: 'A gull' } });
    expect(await captions()).toEqual(['A gull', 'Our own words']);
    await api().history.undo.mutate({ writes: [writes[0]!.id] });
    expect(await captions()).toEqual(['A gul', 'Our own words']);
  });
});
