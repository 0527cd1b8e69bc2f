import { open } from 'node:fs/promises';
import { stemOf } from '../prepare/names.ts';

/** A Live Photo moves for three seconds. */
const LONGEST_SECONDS = 5;
const MAX_CLIP_BYTES = 30 * 2 ** 20;
const SEARCHED_BYTES = 2 ** 17;
const HEADER_BYTES = 36;

type File = { path: string; bytes: number };

/** From the film's header, which lies at one end of the file. */
async function secondsOf({ path, bytes }: File): Promise<number | undefined> {
  await using file = await open(path);
  for (const position of [0, Math.max(0, bytes - SEARCHED_BYTES)]) {
    const { buffer } = await file.read(Buffer.alloc(SEARCHED_BYTES + HEADER_BYTES), {
      length: SEARCHED_BYTES,
      position,
    });
    const at = buffer.indexOf('mvhd');
    if (at < 0) continue;
    return buffer[at + 4] === 1
      ? Number(buffer.readBigUInt64BE(at + 28)) / buffer.readUInt32BE(at + 24)
      : buffer.readUInt32BE(at + 20) / buffer.readUInt32BE(at + 16);
  }
  return undefined;
}

/** The short films that lie beside a still of their own name. A longer one is a film with a poster. */
export async function liveClips<Found extends File>(files: Found[]): Promise<Found[]> {
  const keyOf = ({ path }: File): string => stemOf(path).normalize('NFC').toLowerCase();
  const stills = new Set(files.filter(({ path }) => /\.(hei[cf]|jpe?g)$/i.test(path)).map(keyOf));
  const clips: Found[] = [];
  for (const file of files) {
    if (!/\.(mov|mp4)$/i.test(file.path) || file.bytes > MAX_CLIP_BYTES || !stills.has(keyOf(file))) continue;
    const seconds = await secondsOf(file).catch(() => undefined);
    if (seconds ? seconds <= LONGEST_SECONDS : /\.mov$/i.test(file.path)) clips.push(file);
  }
  return clips;
}
