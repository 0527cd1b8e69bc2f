import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import * as fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { matchRows } from '../../server/media/sheet/match-rows.ts';
import { readSheet, type SheetChoice } from '../../server/media/sheet/read-sheet.ts';
import { windows1255, workbook } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('sheets');
afterAll(scratch.remove);

function read(content: Uint8Array | string, choice: Partial<SheetChoice> = {}) {
  const path = join(scratch.path, 'sheet');
  writeFileSync(path, content);
  return readSheet({ path, ...choice });
}

const captions = async (...input: Parameters<typeof read>) =>
  (await read(...input)).rows.map(({ file, caption }) => ({ file, ...caption }));

const TABLE = [
  ['שם קובץ', 'כותרת', 'תיאור', 'תגיות', 'זכויות יוצרים'],
  ['IMG_1.jpg', 'דובר צה"ל', 'שורה אחת,\nועוד אחת', 'צבא, חדשות', 'המערכת'],
  ['IMG_2', 'חיפה', '', '', ''],
];
const EXPECTED = [
  {
    file: 'IMG_1.jpg',
    title: 'דובר צה"ל',
    description: 'שורה אחת,\nועוד אחת',
    tags: ['צבא', 'חדשות'],
    copyright: 'המערכת',
  },
  { file: 'IMG_2', title: 'חיפה' },
];
const csv = (delimiter = ',') => stringify(TABLE, { delimiter, record_delimiter: '\r\n', quoted_match: /\n/ });

test.each([
  ['CSV UTF-8', `\uFEFF${csv()}`],
  ['CSV from Google Sheets', csv()],
  ['CSV in Windows Hebrew', windows1255(csv())],
  ['CSV with semicolons and a hint', `sep=;\r\n${csv(';')}`],
  ['Unicode text', Buffer.from(`\uFEFF${csv('\t')}`, 'utf16le')],
  ['CSV under a title, with empty rows', `רשימת תמונות,,,,\r\n,,,,\r\n${csv()},,,,\r\n`],
  ['a workbook whose second tab has the captions', workbook({ notes: [['Read me']], list: [['רשימה'], ...TABLE] })],
])('%s gives the same captions', async (_form, content) => {
  expect(await captions(content)).toEqual(EXPECTED);
});

test('every visible tab of captions is read, in order and by its own headings', async () => {
  const tabs = {
    old: [
      ['File', 'Title'],
      ['a.jpg', 'Last year'],
    ],
    monday: [
      ['File', 'Title'],
      ['a.jpg', 'Opening'],
      ['b.jpg', 'Parade'],
    ],
    people: [
      ['Name', 'Phone'],
      ['Dana', '555'],
    ],
    tuesday: [['יום שלישי'], ['כיתוב תמונה', 'שם קובץ'], ['סיום', 'c.jpg']],
  };
  expect((await read(workbook(tabs, { hidden: 'old' }))).rows).toMatchObject([
    { file: 'a.jpg', row: 2, place: 1, caption: { title: 'Opening' } },
    { file: 'b.jpg', row: 3, place: 2 },
    { file: 'c.jpg', row: 3, place: 3, caption: { description: 'סיום' } },
  ]);
});

test('a cell that is merged over several rows belongs to each', async () => {
  const list = [[], ['', 'File', 'Credit'], ['', 'a', 'Desk'], ['', 'b'], ['', 'c'], ['', 'd']];
  const rows = await captions(workbook({ list }, { merged: ['C3:C5'] }));
  expect(rows.map(({ copyright }) => copyright)).toEqual(['Desk', 'Desk', 'Desk', undefined]);
});

test("a formula's error is no caption", async () => {
  expect(await captions('File,Title,Alt\na,#N/A,#1 fan')).toEqual([{ file: 'a', alt: '#1 fan' }]);
});

test('a few words in an old encoding are read rightly or refused, and the encoding can be named', async () => {
  const samples = {
    'windows-1255': ['חיפה', 'צה"ל', 'נמל תל אביב בשקיעה'],
    'windows-1252': ['Café à Paris', 'Müller © 2020', 'Größe der Straße'],
    'windows-1251': ['Москва зимой'],
    'windows-1256': ['غروب الشمس في حيفا'],
  };
  const refused = [];
  for (const [encoding, titles] of Object.entries(samples)) {
    const alphabet = new TextDecoder(encoding).decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
    for (const title of titles) {
      const bytes = Uint8Array.from(`File name,Title\r\nIMG_001.jpg,${title}\r\n`, (letter) =>
        alphabet.indexOf(letter),
      );
      const read = await captions(bytes).then(
        ([row]) => row?.title,
        (error) => error.code,
      );
      expect([title, 'sheet_encoding_unclear']).toContain(read);
      if (read !== title) refused.push(title);
      expect(await captions(bytes, { encoding })).toMatchObject([{ title }]);
    }
  }
  expect(refused.length).toBeLessThan(4);
});

test('unknown headings give no rows until their columns are chosen', async () => {
  const text = 'Datei,Text\na.jpg,Hallo\n';
  expect(await read(text)).toMatchObject({ headings: ['Datei', 'Text'], columns: {}, rows: [] });
  expect(await captions(text, { columns: { file: 0, alt: 1 } })).toEqual([{ file: 'a.jpg', alt: 'Hallo' }]);
});

test('a column of row numbers is not taken for records to attach to', async () => {
  expect((await read('ID,File\n1,a.jpg')).rows[0]?.attach).toBeUndefined();
  expect((await read('ID,File,Panel,Field\n1,a.jpg,posts,image')).rows[0]?.attach).toEqual({
    panel: 'posts',
    record: 1,
    field: 'image',
  });
});

test.each([
  ['file,title\na.jpg,One, two\n', 'sheet_row_too_long'],
  ['file,title\na.jpg,"One\nb.jpg,Two\n', 'sheet_open_quote'],
  ['', 'sheet_empty'],
  [workbook({ list: TABLE }).subarray(0, 600), 'sheet_unreadable'],
])('a sheet that could be misread is refused (%#)', async (content, code) => {
  await expect(read(content)).rejects.toMatchObject({ code });
});

test("a record's id is read however the spreadsheet formatted it", async () => {
  const { rows } = await read('file;record\na;1,300\na;1.300\na;1300.0\na;1 300\na;12.000');
  expect(rows.map(({ attach }) => attach?.record)).toEqual([1300, 1300, 1300, 1300, '12.000']);
});

test('any text comes back as it was written', async () => {
  const text = fc
    .string({ unit: fc.constantFrom(...'aש ,;"\'\t|\n=é'.split('')), maxLength: 12 })
    .map((inner) => `x${inner}y`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(text, { minLength: 1, maxLength: 5 }),
      fc.constantFrom(',', ';', '\t'),
      async (titles, delimiter) => {
        const rows = [['file', 'title'], ...titles.map((title) => ['a', title])];
        const written = stringify(rows, { delimiter, bom: true });
        expect((await captions(written)).map(({ title }) => title)).toEqual(titles);
      },
    ),
    { seed: 6, numRuns: 100 },
  );
});

test('rows find files whatever the case, extension or composition, and never by a guess', () => {
  const files = [
    'IMG_1.HEIC',
    'café.jpg',
    '007.jpg',
    'a.png',
    'a.jpg',
    'mon/cover.jpg',
    'tue/cover.jpg',
    'Party 12.5.jpg',
  ];
  const typed = [
    'img_1.jpg',
    'CAFÉ'.normalize('NFD'),
    '7',
    'A.PNG',
    'tue\\cover',
    'party 12.5',
    'cover.jpg',
    'a',
    'gone.jpg',
  ];
  const rows = typed.map((file, row) => ({ row, place: row, file, caption: {} }));
  const { matched, unmatched } = matchRows(
    rows,
    files.map((name) => ({ name, path: `/photos/${name}` })),
  );
  expect([...matched.keys()].map(({ name }) => name)).toEqual([
    'IMG_1.HEIC',
    'café.jpg',
    '007.jpg',
    'a.png',
    'tue/cover.jpg',
    'Party 12.5.jpg',
  ]);
  expect(unmatched.map(({ problem }) => problem.code)).toEqual(['row_ambiguous', 'row_ambiguous', 'row_unmatched']);
});

test.each([
  [['mon/cover.jpg', 'tue/cover.jpg'], 'tue/cover.jpg', ['tue/cover.jpg']],
  [['mon/cover.jpg'], 'tue/cover.jpg', []],
  [['old/photos/cover.jpg', 'old/other/cover.jpg'], 'cover.jpg', ['old/photos/cover.jpg']],
  [['mon/cover.jpg', 'tue/cover.jpg'], 'cover.jpg', []],
  [['C:\\Users\\dana\\Desktop\\cover.jpg'], 'cover.jpg', ['C:\\Users\\dana\\Desktop\\cover.jpg']],
  [['D:\\fair\\mon\\a.jpg', 'D:\\fair\\tue\\a.jpg'], 'tue/a.jpg', ['D:\\fair\\tue\\a.jpg']],
  [['a.png', 'a.jpg', 'A'], 'a.jpg', ['a.jpg', 'A']],
  [['01.jpg', '1.jpg'], '1.jpg', ['1.jpg']],
])("of the rows %j, %s is given no missing file's", (typed, name, expected) => {
  const rows = typed.map((file, row) => ({ row, place: row, file, caption: {} }));
  const { matched, unmatched } = matchRows(rows, [{ name, path: `/home/photos/${name}` }]);
  expect([...matched.values()].flat().map(({ file }) => file)).toEqual(expected);
  expect(unmatched).toHaveLength(typed.length - expected.length);
});

test.each([';', '\t'])('a sheet with no headings is split at %j, though its captions hold commas', async (mark) => {
  const sheet = await read(`a.jpg${mark}Boats, nets, ropes\nb.jpg${mark}A quay\n`, { names: ['a.jpg', 'b.jpg'] });
  expect(sheet).toMatchObject({ columns: { file: 0 }, unusedColumns: ['B'] });
  expect(sheet.sample[0]).toEqual(['a.jpg', 'Boats, nets, ropes']);
});
