import { createWriteStream, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { tooLarge } from '../prepare/faults.ts';

/** A place under `folder` for a file of this name, with its folders made. A name that is taken gets a numbered folder. */
export function freePath(folder: string, parts: string[]): string {
  const names = parts.map((part) =>
    part.replace(process.platform === 'win32' ? /[\p{Cc}:<>"|?*]/gu : /[\p{Cc}:]/gu, '-'),
  );
  let path = join(folder, ...names);
  for (let copy = 2; existsSync(path); copy++) path = join(folder, `(${copy})`, ...names);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  return path;
}

/** Writes a stream of unknown length to a new file, and gives up as soon as it passes the limit. */
export async function saveStream(chunks: AsyncIterable<Uint8Array>, path: string, limit: number): Promise<void> {
  async function* counted(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of chunks) {
      if ((bytes += chunk.length) > limit) throw tooLarge(limit);
      yield chunk;
    }
  }
  await pipeline(counted, createWriteStream(path, { mode: 0o600 }));
}
