import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';

const MAX_THUMBNAILS = 20_000;

/** `key` is a SHA-256 in hexadecimal: of a prepared file, or of what identifies a file on a site. */
export function thumbnailPath(folder: string, key: string): string {
  return join(folder, `${key}.jpg`);
}

export function readThumbnail(folder: string, key: string): Promise<Buffer | undefined> {
  return readFile(thumbnailPath(folder, key)).catch(() => undefined);
}

/** Drops the oldest once there are too many. Any of them can be made again while its site is up. */
export async function pruneThumbnails(folder: string): Promise<void> {
  const names = await readdir(folder);
  if (names.length <= MAX_THUMBNAILS) return;
  const dated: { path: string; at: number }[] = [];
  for (const path of names.map((name) => join(folder, name))) dated.push({ path, at: (await stat(path)).mtimeMs });
  for (const { path } of dated.sort((a, b) => b.at - a.at).slice(MAX_THUMBNAILS * 0.9)) await rm(path, { force: true });
}
