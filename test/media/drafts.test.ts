import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { photo } from '../support/photos.ts';
import { folderOf, importing, photos } from './import-steps.ts';
import { standInSite } from './sites.ts';

const { given, get, filesOf, preview, finished } = importing(standInSite);

test('a draft that was worked on is taken up again at a start, and an untouched one is forgotten', async () => {
  const { api, core } = given.desk;
  const [worked, untouched] = [await preview(folderOf(await photos(1))), await preview(folderOf(await photos(1)))];
  const files = (await filesOf(worked.id)).map(({ id }) => id);
  await api.imports.caption.mutate({ id: worked.id, files, words: { description: 'An hour of work' } });
  core.media.imports.resumeAll();
  await expect(get(untouched.id)).rejects.toThrow('That import is gone');
  await finished((await api.imports.start.mutate(worked)).id);
  expect(await given.site.descriptions()).toEqual(['An hour of work']);
});

test('a spreadsheet that cannot be read is not published beside photos whose captions it may hold', async () => {
  const mimetype = strToU8('application/vnd.oasis.opendocument.spreadsheet');
  const oldExcel = Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.alloc(600)]);
  const sheets = { 'b.ods': zipSync({ mimetype }, { level: 0 }), 'c.xls': oldExcel };
  const folder = folderOf({ 'a.jpg': await photo(900), ...sheets });
  expect((await preview(folder)).heldBack.unread_sheets).toBe(2);
  expect((await preview(folder, { include: ['unread_sheets'] })).counts.new).toBe(3);
  expect((await preview(folderOf(sheets))).counts.new).toBe(2);
});
