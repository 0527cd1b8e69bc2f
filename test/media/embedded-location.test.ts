import { zipSync } from 'fflate';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { prepareFile } from '../../server/media/prepare/prepare-file.ts';
import { locatedPhoto, photo } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('embedded');
afterAll(scratch.remove);

function outcome(name: string, bytes: Uint8Array, keepLocation = false) {
  const path = join(scratch.path, name);
  writeFileSync(path, bytes);
  const job = {
    path,
    name,
    webSize: 'off',
    keepLocation,
    output: `${path}.out`,
    thumbnailFolder: scratch.path,
  } as const;
  return prepareFile(job).then(
    () => 'taken',
    ({ code }) => code,
  );
}

const joined = (...parts: (string | Buffer)[]) =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part, 'latin1') : part)));
/** The photo lies across the end of the first megabyte. */
const pdfWith = (picture: Buffer) => joined('%PDF-1.4\n', Buffer.alloc(2 ** 20 - 100, ' '), picture, '\n%%EOF\n');
const wordWith = (picture: Buffer) =>
  zipSync({
    '[Content_Types].xml': joined(
      '<Types><Override PartName="/word/document.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"/></Types>',
    ),
    'word/media/image1.jpeg': picture,
  });
const recordingWith = (tag: string) => joined('RIFF\x24\x01\0\0WAVEfmt ', Buffer.alloc(200), tag);

it.each([
  ['a.pdf', pdfWith],
  ['a.docx', wordWith],
])('refuses %s with a located photo in it, unless locations are kept', async (name, holding) => {
  const located = holding(await locatedPhoto(1));
  expect(await outcome(name, located)).toBe('location_inside');
  expect(await outcome(name, located, true)).toBe('taken');
  expect(await outcome(name, holding(await photo(1)))).toBe('taken');
});

it('refuses a recording whose tags give its place', async () => {
  expect(await outcome('a.wav', recordingWith('LOCATION+31.7789+035.2167/'))).toBe('location_inside');
  expect(await outcome('a.wav', recordingWith('GAIN-03.25 dB'))).toBe('taken');
});
