import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { Files, type LibraryQuery } from '../../server/mirror/files/files.ts';
import { foldLoosely } from '../../server/common/loose-fold.ts';
import { FileNotes } from '../../server/mirror/files/notes.ts';
import { MirrorFile } from '../../server/mirror/store/mirror-file.ts';
import { Sources } from '../../server/mirror/store/sources.ts';
import { Store } from '../../server/store/store.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('searching');
const store = new Store(scratch.path);
const opened: MirrorFile[] = [];
afterAll(() => {
  for (const file of [store, ...opened]) file.close();
  scratch.remove();
});

let sites = 0;
function newIndex() {
  const sql = "INSERT INTO sites (name, kind, url, sealed_file, created_at) VALUES (?, 'wordpress', '', '', 0)";
  const siteId = store.run(sql, `site ${++sites}`).id;
  const file = new MirrorFile(join(scratch.path, `${siteId}.db`), '');
  opened.push(file);
  const index = new Files(file, new Sources(file), new FileNotes(store, siteId));
  const ids = (text: string, more: Partial<LibraryQuery> = {}) =>
    index.search({ text, limit: 50, ...more }).items.map(({ id }) => id);
  return { index, ids };
}

test('any part of a word matches, whatever its case, niqqud or quotation marks', () => {
  const { index, ids } = newIndex();
  index.keep([
    { id: 1, name: 'snow.jpeg', description: 'שֶׁלֶג בִּירוּשָׁלַיִם', copyright: 'דובר צה״ל' },
    { id: 2, name: 'Café_100%.PNG', tags: ['Москва', '東京タワー'] },
    { id: 3, name: 'talk.mp3', mimeType: 'audio/mpeg', title: 'ירושלמים' },
  ]);
  const expected = {
    ירושלים: [1],
    יְרוּשָׁל: [3, 1],
    ג: [1],
    'צה"ל': [1],
    CAFE: [2],
    '%': [2],
    _1: [2],
    мОск: [2],
    京: [2],
    'snow שלג': [1],
    'snow talk': [],
    '" OR *': [],
    '': [3, 2, 1],
  };
  expect(Object.fromEntries(Object.keys(expected).map((text) => [text, ids(text)]))).toEqual(expected);
  expect([ids('', { extension: '.JPG' }), ids('ירוש', { kind: 'audio' })]).toEqual([[1], [3]]);
});

test("pages follow each other, and one site never sees another's files", () => {
  const [first, second] = [newIndex(), newIndex()];
  first.index.keep([1, 2, 3].map((id) => ({ id, name: 'a.jpg' })));
  second.index.keep([{ id: 9, name: 'a.jpg' }]);
  const { nextCursor } = first.index.search({ text: 'a', limit: 2 });
  expect(first.index.search({ text: 'a', limit: 2, cursor: nextCursor })).toMatchObject({
    items: [{ id: 1 }],
    nextCursor: undefined,
  });
  expect([first.ids('a'), second.ids('a')]).toEqual([[3, 2, 1], [9]]);
});

test('an edit on the site replaces the old words, and keeps what only Paneldesk holds', () => {
  const { index, ids } = newIndex();
  index.keep([{ id: 1, name: 'a.jpg', title: 'before' }], { tags: ['harbour'] });
  index.keep([{ id: 1, name: 'a.jpg', title: 'after' }]);
  expect([ids('before'), ids('after'), ids('harb')]).toEqual([[], [1], [1]]);
});

test('a search finds exactly what reading every item would', async () => {
  const { index, ids } = newIndex();
  const text = (maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...'abAéמם"*-( \0'.split(''), '😀', 'ָ'), maxLength });
  await fc.assert(
    fc.property(fc.array(text(12), { minLength: 8, maxLength: 8 }), text(5), (names, query) => {
      index.keep(names.map((name, at) => ({ id: at + 1, name })));
      const fold = (typed: string) => foldLoosely(typed).replaceAll('"', '');
      const words = fold(query).split(' ');
      const expected = names.flatMap((name, at) => (words.every((word) => fold(name).includes(word)) ? [at + 1] : []));
      expect(ids(query)).toEqual(expected.reverse());
    }),
    { seed: 6, numRuns: 300 },
  );
});
