import { hash, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, rm, stat, statfs, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { crc32 } from 'node:zlib';
import yauzl, { type Entry, type ZipFile } from 'yauzl';
import { codeOf, Problem } from '../../common/problem.ts';
import { readingProblem, withPath } from '../prepare/faults.ts';
import { MAX_FILE_BYTES } from '../prepare/prepared.ts';
import { freePath, saveStream } from './save.ts';
import { MAX_IMPORT_FILES, tooManyFiles } from './scan.ts';
import { decodeZipNames } from './zip-names.ts';

const GIGABYTE = 2 ** 30;
const MAX_UNPACKED_BYTES = 60 * GIGABYTE;
/** Photos hardly shrink in a zip, so one that grows more than this was made to fill the disk. */
const MAX_GROWTH = 100;
const UNICODE_NAME_FIELD = 0x7075;
const [FILE_KIND, LINK] = [0o170000, 0o120000];

/** Some programs add a UTF-8 spelling, behind a version and a checksum. */
function rawName({ extraFields, fileName }: Entry): Buffer {
  return extraFields.find(({ id }) => id === UNICODE_NAME_FIELD)?.data.subarray(5) ?? (fileName as unknown as Buffer);
}

async function entriesOf(zip: ZipFile): Promise<Entry[]> {
  if (zip.entryCount > 3 * MAX_IMPORT_FILES) throw tooManyFiles();
  return Array.fromAsync(zip.eachEntry());
}

async function requireRoom(zip: ZipFile, entries: Entry[], folder: string): Promise<void> {
  if (entries.some((entry) => entry.isEncrypted()))
    throw new Problem('zip_locked', 'The zip file has a password. Unpack it, and import the folder.');
  const bytes = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  if (bytes > Math.min(MAX_UNPACKED_BYTES, Math.max(GIGABYTE / 4, zip.fileSize * MAX_GROWTH))) {
    throw new Problem(
      'zip_too_large',
      'Unpacked, the zip file is over 60 GB, or a hundred times its own size. Unpack what you need, and import the folder.',
    );
  }
  const { bavail, bsize } = await statfs(folder);
  if (bytes > bavail * bsize) throw Object.assign(new Error('No room to unpack it.'), { code: 'ENOSPC' });
}

async function* checked(content: Readable, entry: Entry): AsyncGenerator<Buffer> {
  let sum = 0;
  for await (const chunk of content) {
    sum = crc32(chunk, sum);
    yield chunk;
  }
  if (sum !== entry.crc32) throw new Error('A checksum differs.');
}

async function unpackOne(path: string, folder: string): Promise<void> {
  const zip = await yauzl.openPromise(path, { autoClose: false, decodeStrings: false });
  try {
    const entries = await entriesOf(zip);
    await requireRoom(zip, entries, folder);
    for (const [at, name] of decodeZipNames(entries.map(rawName)).entries()) {
      const entry = entries[at]!;
      // No name leads out of the folder.
      const parts = name.split(/[\\/]/).filter((part) => !/^[. ]*$/.test(part));
      const isLink = ((entry.externalFileAttributes >>> 16) & FILE_KIND) === LINK;
      if (isLink || /[\\/]$/.test(name) || parts.length === 0 || parts[0] === '__MACOSX') continue;
      await saveStream(checked(await zip.openReadStreamPromise(entry), entry), freePath(folder, parts), MAX_FILE_BYTES);
    }
  } finally {
    zip.close();
  }
}

function unpackingProblem(error: unknown): Problem {
  return error instanceof Problem || /^E[A-Z]+$/.test(codeOf(error))
    ? readingProblem(error)
    : new Problem(
        'zip_unreadable',
        'The zip file is damaged or cut short, or is packed in a way that is not read here. Download it again, or unpack it and import the folder.',
      );
}

/**
 * Unpacks into one folder under `root`, since Takeout puts a photo and its sidecar in different parts.
 * The same zips always give the same folder, so that an import of them can be resumed.
 */
export async function unpackZips(paths: string[], root: string): Promise<string> {
  const failing = (path: string) => (error: unknown) => Promise.reject(withPath(unpackingProblem(error), path));
  const stamps = await Promise.all(
    paths.map((path) => stat(path).then(({ size, mtimeMs }) => [path, size, mtimeMs], failing(path))),
  );
  const folder = join(root, hash('sha256', JSON.stringify(stamps)).slice(0, 16));
  if (!existsSync(folder)) {
    const partial = join(root, randomUUID());
    await mkdir(partial, { recursive: true, mode: 0o700 });
    try {
      for (const path of paths) await unpackOne(path, partial).catch(failing(path));
      if (!existsSync(folder)) await rename(partial, folder);
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
  }
  // It is cleared away by its age.
  await utimes(folder, new Date(), new Date());
  return folder;
}
