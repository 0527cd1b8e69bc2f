import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import sharp from 'sharp';
import { findProgram, lacks } from './programs.ts';

const exiftool = findProgram('exiftool');
export const lacksExiftool = () => lacks('ExifTool', exiftool);

/** A smooth picture of its own for each seed. */
export function picture(seed: number, width = 96, height = 64) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const colors = Buffer.from(
    Array.from({ length: 6 * 4 * 3 }, () => (state = Math.imul(state, 1_664_525) + 1_013_904_223) >>> 24),
  );
  return sharp(colors, { raw: { width: 6, height: 4, channels: 3 } }).resize(width, height, { fit: 'fill' });
}

export const photo = (seed: number, width?: number, height?: number) => picture(seed, width, height).jpeg().toBuffer();

/** As a phone saves it: with where and when it was taken, and who took it. */
export function locatedPhoto(seed: number, takenAt = '2026:05:01 10:00:00', width?: number, height?: number) {
  return picture(seed, width, height)
    .withExif({
      IFD0: { Artist: 'Photo Desk', Copyright: '(c) Photo Desk' },
      IFD2: { DateTimeOriginal: takenAt },
      IFD3: {
        GPSLatitudeRef: 'N',
        GPSLatitude: '31/1 46/1 4411/100',
        GPSLongitudeRef: 'E',
        GPSLongitude: '35/1 13/1 0/1',
      },
    })
    .jpeg()
    .toBuffer();
}

/** Whole at both ends, with a stretch of its middle lost, as on a failing memory card. */
export async function damagedPhoto(seed: number) {
  const whole = await photo(seed, 1200, 800);
  const middle = whole.length >> 1;
  return Buffer.concat([whole.subarray(0, middle), whole.subarray(middle + (whole.length >> 2))]);
}

export const xmpSidecar = (description: string, creator = '') =>
  `<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description rdf:about="" xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:description><rdf:Alt><rdf:li xml:lang="x-default">${description}</rdf:li></rdf:Alt></dc:description>
<dc:creator><rdf:Seq><rdf:li>${creator}</rdf:li></rdf:Seq></dc:creator>
</rdf:Description></rdf:RDF></x:xmpmeta>`;

/** A zip whose names are exactly these bytes, with nothing said of their encoding. */
export function zipOf(files: [name: Buffer, content: Uint8Array | string][]) {
  const standIn = (at: number) => String(at).padEnd(files[at]![0].length, '~');
  const zip = Buffer.from(
    zipSync(Object.fromEntries(files.map(([, content], at) => [standIn(at), Buffer.from(content)]))),
  );
  for (const [at, [name]] of files.entries())
    for (let found = zip.indexOf(standIn(at)); found >= 0; found = zip.indexOf(standIn(at))) name.copy(zip, found);
  return zip;
}

/** The same picture as another file, by a comment in it. */
export function numbered(jpeg: Buffer, number: number) {
  const comment = Buffer.from(`\xff\xfe\0\x0a${String(number).padStart(8)}`, 'latin1');
  return Buffer.concat([jpeg.subarray(0, 2), comment, jpeg.subarray(2)]);
}

/** 96 by 64, left half orange (200, 100, 50) in Display P3, turned a quarter by its container, with GPS and a copyright. */
export const heicPhoto = () => readFileSync(join(import.meta.dirname, '../media/samples/phone.heic'));

export const pdf = (text: string) =>
  Buffer.from(`%PDF-1.4\n% ${text}\n1 0 obj<</Type/Catalog>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF\n`);

export function box(type: string | number, ...contents: (Buffer | string)[]) {
  const bytes = Buffer.concat([
    Buffer.alloc(8),
    ...contents.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)),
  ]);
  bytes.writeUInt32BE(bytes.length);
  if (typeof type === 'string') bytes.write(type, 4, 'latin1');
  else bytes.writeUInt32BE(type, 4);
  return bytes;
}

/** The shell of an MP4: enough for tools that read metadata, with nothing to play. */
export const film = (...index: Buffer[]) =>
  Buffer.concat([
    box('ftyp', 'mp42\0\0\0\0mp42isom'),
    box('moov', box('mvhd', Buffer.alloc(100)), ...index),
    box('mdat', 'frames'),
  ]);

export function writeFiles(folder: string, files: Record<string, Uint8Array | string>) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function writeTags(path: string, ...tags: string[]) {
  execFileSync(exiftool!, ['-q', '-q', '-m', '-overwrite_original', ...tags, path]);
}

/** Everything that ExifTool finds, in embedded pictures too, by `Group:Tag`. */
export function readTags(path: string): Record<string, unknown> {
  const [tags] = JSON.parse(
    execFileSync(exiftool!, ['-j', '-a', '-G1', '-ee3', '--System:all', path], { encoding: 'utf8' }),
  );
  delete tags.SourceFile;
  return tags;
}

/** `merged` names ranges such as B2:B4, in every tab. */
export function workbook(tabs: Record<string, (string | number)[][]>, { merged = [] as string[], hidden = '' } = {}) {
  const schemas = 'http://schemas.openxmlformats.org';
  const relations = `${schemas}/officeDocument/2006/relationships`;
  const cell = (value: string | number, place: string) =>
    typeof value === 'number'
      ? `<c r="${place}"><v>${value}</v></c>`
      : `<c r="${place}" t="inlineStr"><is><t>${value.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</t></is></c>`;
  const row = (cells: (string | number)[], at: number) =>
    `<row r="${at + 1}">${cells.map((value, column) => cell(value, String.fromCharCode(65 + column) + (at + 1))).join('')}</row>`;
  const each = (part: (name: string, number: number) => string) =>
    Object.keys(tabs)
      .map((name, at) => part(name, at + 1))
      .join('');
  const type = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
  const parts: Record<string, string> = {
    '[Content_Types].xml': `<Types xmlns="${schemas}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Override PartName="/xl/workbook.xml" ContentType="${type}.sheet.main+xml"/>${each((_, n) => `<Override PartName="/xl/worksheets/sheet${n}.xml" ContentType="${type}.worksheet+xml"/>`)}</Types>`,
    '_rels/.rels': `<Relationships xmlns="${schemas}/package/2006/relationships"><Relationship Id="rId1" Type="${relations}/officeDocument" Target="xl/workbook.xml"/></Relationships>`,
    'xl/workbook.xml': `<workbook xmlns="${schemas}/spreadsheetml/2006/main" xmlns:r="${relations}"><sheets>${each((name, n) => `<sheet name="${name}" sheetId="${n}"${name === hidden ? ' state="hidden"' : ''} r:id="rId${n}"/>`)}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships xmlns="${schemas}/package/2006/relationships">${each((_, n) => `<Relationship Id="rId${n}" Type="${relations}/worksheet" Target="worksheets/sheet${n}.xml"/>`)}</Relationships>`,
  };
  const merges =
    merged.length > 0
      ? `<mergeCells>${merged.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>`
      : '';
  for (const [at, rows] of Object.values(tabs).entries()) {
    parts[`xl/worksheets/sheet${at + 1}.xml`] =
      `<worksheet xmlns="${schemas}/spreadsheetml/2006/main"><sheetData>${rows.map(row).join('')}</sheetData>${merges}</worksheet>`;
  }
  return zipSync(Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, strToU8(xml)])));
}

/** Hebrew as Excel in Israel saves a plain CSV. */
export const windows1255 = (text: string) =>
  Buffer.from(
    Array.from(text, (letter) => letter.charCodeAt(0)).map((code) => (code >= 0x5d0 ? code - 0x5d0 + 0xe0 : code)),
  );

/** A folder of `count` files as people have them, with what an import of it should count. */
export async function messyFolder(folder: string, count: number) {
  const cut = await photo(1, 640, 480);
  const good = {
    'IMG_0001.HEIC': heicPhoto(),
    'sideways.JPG': await picture(2).withMetadata({ orientation: 6 }).jpeg().toBuffer(),
    'print.jpg': await picture(3).withIccProfile('cmyk').toColorspace('cmyk').jpeg().toBuffer(),
    'wide.jpg': await picture(4).withIccProfile('p3').jpeg().toBuffer(),
    'really-png.jpg': await picture(5).png().toBuffer(),
    'ירושלים בלילה.jpeg': await locatedPhoto(6),
    ['café.jpg'.normalize('NFD')]: await photo(7),
    'monday/cover.jpg': await photo(8),
    'tuesday/cover.jpg': await photo(9),
    'programme.pdf': pdf('programme'),
  };
  const duplicates = { 'tuesday/copy of cover.jpg': good['monday/cover.jpg'], 'x-again.heic': heicPhoto() };
  const skipped = { '.DS_Store': 'x', '._sideways.JPG': 'x', 'Thumbs.db': 'x', 'notes.txt': 'Call the printer' };
  const failed = { 'empty.jpg': '', 'cut.jpg': cut.subarray(0, cut.length >> 1), 'page.jpg': '<html>Not found</html>' };
  const files: Record<string, Uint8Array | string> = { ...good, ...duplicates, ...skipped, ...failed };
  const special = Object.keys(files).length;
  for (let at = special; at < count; at++) files[`roll/DSC_${at}.jpg`] = await (at % 3 ? photo(at) : locatedPhoto(at));
  writeFiles(folder, files);
  const size = (group: object) => Object.keys(group).length;
  return {
    imported: size(good) + count - special,
    duplicates: size(duplicates),
    skipped: size(skipped),
    failed: size(failed),
  };
}
