import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { photo, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import type { MediaSite } from './sites.ts';

const scratch = scratchFolder('importing');
afterAll(scratch.remove);
let seed = 0;
export const nextSeed = () => ++seed;
export const folderOf = (files: Record<string, Uint8Array | string>) =>
  writeFiles(join(scratch.path, `folder ${++seed}`), files);
export const photos = async (count: number) =>
  Object.fromEntries(
    await Promise.all(Array.from({ length: count }, async (_, at) => [`${at}.jpg`, await photo(++seed)])),
  );

export function importing(start: () => Promise<MediaSite>) {
  const given = {} as { desk: Desk; site: MediaSite; siteId: number };
  beforeAll(async () => {
    [given.desk, given.site] = await Promise.all([startDesk(), start()]);
    given.siteId = (await given.desk.addSite(given.site.file)).id;
  });
  afterEach(() => given.site.proxy.reset());
  afterAll(() => given.desk.close().then(() => given.site.close()));

  const get = (id: number) => given.desk.api.imports.get.query({ id });
  const filesOf = async (id: number) => (await given.desk.api.imports.files.query({ id })).files;
  async function preview(folder: string, choices = {}) {
    const { id } = await given.desk.api.imports.create.mutate({ siteId: given.siteId, paths: [folder], choices });
    await expect.poll(async () => (await get(id)).counts.unexamined).toBe(0);
    return get(id);
  }
  async function finished(id: number) {
    await expect.poll(() => get(id), { timeout: 90_000 }).toMatchObject({ state: 'finished' });
    return { ...(await get(id)), files: await filesOf(id) };
  }
  async function run(folder: string, choices = {}) {
    const { id } = await given.desk.api.imports.start.mutate(await preview(folder, choices));
    return finished(id);
  }
  return { given, get, filesOf, preview, finished, run };
}
