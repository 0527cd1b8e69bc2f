import { createHash, randomUUID } from 'node:crypto';
import { createWriteStream, mkdirSync } from 'node:fs';
import { readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** Files that wait to be uploaded, and copies kept for undo, each named by the SHA-256 of its content. */
export class FileStore {
  readonly #folder: string;

  constructor(home: string) {
    this.#folder = join(home, 'files');
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
  }

  pathOf(sha256: string): string {
    if (!/^[\da-f]{64}$/.test(sha256)) throw new Error('not a file hash');
    return join(this.#folder, sha256);
  }

  async put(content: Uint8Array | AsyncIterable<Uint8Array>): Promise<{ sha256: string; bytes: number }> {
    const partial = join(this.#folder, randomUUID());
    const hash = createHash('sha256');
    let bytes = 0;
    async function* measured(): AsyncIterable<Uint8Array> {
      for await (const chunk of content instanceof Uint8Array ? [content] : content) {
        hash.update(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    try {
      await pipeline(measured(), createWriteStream(partial, { mode: 0o600, flush: true }));
      const sha256 = hash.digest('hex');
      await rename(partial, this.pathOf(sha256));
      return { sha256, bytes };
    } finally {
      await rm(partial, { force: true });
    }
  }

  remove(sha256: string): Promise<void> {
    return rm(this.pathOf(sha256), { force: true });
  }

  async sweep(olderThan: number, isNeeded: (sha256: string) => boolean): Promise<void> {
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      const details = await stat(path).catch(() => undefined);
      if (details && details.mtimeMs < olderThan && !isNeeded(name)) await rm(path, { force: true });
    }
  }
}
