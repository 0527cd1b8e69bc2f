import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { tooLarge } from '../prepare/faults.ts';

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
