import { isJunk } from 'junk';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { Problem } from '../../common/problem.ts';
import { readingProblem, withPath } from '../prepare/faults.ts';
import { stemOf } from '../prepare/names.ts';

export const MAX_IMPORT_FILES = 100_000;
const MAX_FOLDER_DEPTH = 32;
/** What macOS leaves of a file that it keeps only in iCloud. Finder shows it as the file itself. */
const CLOUD_STUB = /^\.([^.].*)\.icloud$/;

/** `name` is the path below the chosen folder, composed and with forward slashes. */
export type Found = { path: string; name: string; bytes: number; skipped?: Problem; failed?: Problem };

const { compare } = new Intl.Collator('en', { numeric: true });
/** By stem first, so that `a.jpg` comes before its copy `a (1).jpg`. */
const byName = (a: string, b: string): number => compare(stemOf(a), stemOf(b)) || compare(a, b);

function notDownloaded(): Problem {
  return new Problem(
    'file_in_cloud',
    'The file is kept only in iCloud. Download it in Finder, then import the folder again.',
  );
}

export function tooManyFiles(): Problem {
  return new Problem(
    'too_many_files',
    `One import takes up to ${MAX_IMPORT_FILES} files. Choose a smaller folder, and import the rest afterwards.`,
    { limit: MAX_IMPORT_FILES },
  );
}

/** Lists files in the order in which people number them. Links inside a folder are not followed: they lead anywhere. */
export async function scan(paths: string[]): Promise<Found[]> {
  const found = new Map<string, Found>();
  const add = (file: Found): void => {
    if (!found.has(file.path)) found.set(file.path, { ...file, name: file.name.normalize('NFC') });
    if (found.size > MAX_IMPORT_FILES) throw tooManyFiles();
  };
  const skip = (path: string, name: string, code: ProblemCode, message: string): void =>
    add({ path, name, bytes: 0, skipped: new Problem(code, message) });

  async function visit(path: string, name: string, depth: number): Promise<void> {
    const details = await stat(path);
    const ownName = basename(path);
    const inCloud = CLOUD_STUB.exec(ownName)?.[1];
    if (inCloud) return add({ path, name: name.replace(ownName, () => inCloud), bytes: 0, failed: notDownloaded() });
    if ((depth > 0 || details.isFile()) && (isJunk(ownName) || /^(\.|~\$)/.test(ownName))) {
      return skip(path, name, 'system_file', 'It is hidden, or one that the computer keeps for itself.');
    }
    if (details.isFile()) return add({ path, name: name || ownName, bytes: details.size });
    if (!details.isDirectory()) return skip(path, name, 'not_a_file', 'It is not an ordinary file.');
    if (depth >= MAX_FOLDER_DEPTH) return skip(path, name, 'folder_too_deep', 'It lies too deep. Import it by itself.');
    const entries = await readdir(path, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => byName(a.name, b.name))) {
      const inner = { path: join(path, entry.name), name: name ? `${name}/${entry.name}` : entry.name };
      if (entry.isSymbolicLink()) {
        skip(inner.path, inner.name, 'link_skipped', 'It is a link to another place. Import the file itself.');
        continue;
      }
      await visit(inner.path, inner.name, depth + 1).catch((error: unknown) => {
        if (error instanceof Problem) throw error;
        add({ ...inner, bytes: 0, failed: readingProblem(error) });
      });
    }
  }

  for (const path of paths) {
    try {
      const real = await realpath(path);
      await visit(real, paths.length > 1 || (await stat(real)).isFile() ? basename(path) : '', 0);
    } catch (error) {
      throw withPath(readingProblem(error), path);
    }
  }
  return [...found.values()];
}
