import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, vi } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import type { Fault } from '../support/fault-proxy.ts';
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

/** Imports a photo whose first upload gets no answer, and reaches the site only after its repeat. */
export async function importTwice({ api }: Desk, site: MediaSite, siteId: number) {
  const before = await site.ids();
  const added = async () => (await site.ids()).filter((id) => !before.includes(id));
  const stored = Promise.withResolvers();
  const hangUp: Fault = (_seen, forward) => (stored.resolve(forward()), 'cut');
  site.proxy.reset();
  site.proxy.inject(hangUp, { when: site.isUpload, times: 1 });
  const held = site.proxy.hold('before', site.isUpload);
  const folder = folderOf(await photos(1));
  const { id } = await api.imports.start.mutate(await api.imports.create.mutate({ siteId, paths: [folder] }));
  await held.reached;
  vi.useFakeTimers({ toFake: ['Date'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  // Nothing else is waited for than the time that an unanswered upload is given.
  const isRepeated = () => site.proxy.requests.filter(site.isUpload).length > 1;
  await expect.poll(() => isRepeated() || void vi.setSystemTime(Date.now() + 5000)).toBe(true);
  await expect.poll(() => api.imports.get.query({ id })).toMatchObject({ state: 'finished', suspectedTwins: 0 });
  const kept = Number((await api.imports.files.query({ id })).files[0]!.storageId);
  held.release();
  await stored.promise;
  const [late, ...others] = (await added()).filter((each) => each !== kept);
  expect([late, others]).toEqual([expect.any(Number), []]);
  return { id, folder, kept, late: late!, added };
}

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
