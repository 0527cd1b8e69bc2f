import { renameSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Problem } from '../../common/problem.ts';
import { DAY } from '../../common/time.ts';
import { MAX_FILE_BYTES } from '../prepare/prepared.ts';
import type { Preparer } from '../preparer.ts';
import { freePath, saveStream } from './save.ts';

const MAX_NAME_LENGTH = 1000;
const KEPT_FOR = DAY;

/** A browser cannot tell where a file lies, so it sends a copy. Each drop gets a folder, which is then imported. */
export class DroppedFiles {
  readonly #folder: string;
  readonly #preparer: Preparer;

  constructor(home: string, preparer: Preparer) {
    this.#folder = join(home, 'dropped');
    this.#preparer = preparer;
  }

  /** `name` is the file's path inside what was dropped. */
  async receive(
    drop: string,
    name: string,
    content: AsyncIterable<Uint8Array>,
  ): Promise<{ folder: string; path: string }> {
    const parts = name.split(/[\\/]/).filter(Boolean);
    if (
      !/^[\w-]{8,64}$/.test(drop) ||
      name.length > MAX_NAME_LENGTH ||
      parts.length === 0 ||
      parts.some((part) => /^[. ]+$/.test(part))
    ) {
      throw new Problem('bad_file_name', 'That name cannot be used for a file. Rename it and drop it again.');
    }
    const folder = join(this.#folder, drop);
    return this.#preparer.withScratch(async (partial) => {
      await saveStream(content, partial, MAX_FILE_BYTES);
      const path = freePath(folder, parts);
      renameSync(partial, path);
      return { folder, path };
    });
  }

  /** Answers a folder that holds what these zip files do, and is cleared away as a drop is. */
  async unpack(zips: string[]): Promise<string> {
    return (await import('./zip.ts')).unpackZips(zips, this.#folder);
  }

  async sweep(neededPaths: string[]): Promise<void> {
    for (const drop of await readdir(this.#folder).catch(() => [])) {
      const folder = join(this.#folder, drop);
      if (neededPaths.some((path) => path.startsWith(folder))) continue;
      if ((await stat(folder)).mtimeMs < Date.now() - KEPT_FOR) await rm(folder, { recursive: true, force: true });
    }
  }
}
