import { stat } from 'node:fs/promises';
import { batches } from '../../../common/pacing/batches.ts';
import { Problem } from '../../../common/problem.ts';
import { layered } from '../../captions/words.ts';
import { hasMediaExtension, lastPart } from '../../prepare/names.ts';
import { pairSidecars } from '../../sidecars/pairing.ts';
import type { Sidecar } from '../../sidecars/read-sidecar.ts';
import type { DroppedFiles } from '../../sources/dropped.ts';
import { liveClips } from '../../sources/live-photos.ts';
import { type Found, scan } from '../../sources/scan.ts';
import type { WorkerPool } from '../../worker-pool.ts';
import type { HeldKind } from '../journal/held-back.ts';

const SIDECARS_AT_ONCE = 500;

export type Gathered = Found & { sidecar?: Sidecar; heldAs?: HeldKind };

async function zipsAmong(paths: string[]): Promise<string[]> {
  const zips: string[] = [];
  for (const path of paths)
    if (/\.zip$/i.test(path) && !(await stat(path).catch(() => undefined))?.isDirectory()) zips.push(path);
  return zips;
}

async function takeSidecars(files: Gathered[], workers: WorkerPool): Promise<void> {
  const pairs = pairSidecars(files);
  const read = new Map<Gathered, Sidecar>();
  for (const batch of batches([...new Set([...pairs.values()].flat())], SIDECARS_AT_ONCE)) {
    const results = await workers.run(
      'sidecars',
      batch.map(({ path }) => path),
    );
    for (const [at, result] of results.entries()) {
      if ('code' in result) batch[at]!.failed = Problem.from(result);
      else read.set(batch[at]!, result);
    }
  }
  for (const [file, own] of pairs) {
    const sidecars = own.flatMap((each) => read.get(each) ?? []);
    const takenAt = sidecars.findLast((sidecar) => sidecar.takenAt)?.takenAt;
    file.sidecar = { caption: layered(...sidecars.map(({ caption }) => caption)), takenAt };
    const name = lastPart(file.name);
    for (const each of own.filter((one) => read.has(one)))
      each.skipped ??= new Problem('sidecar', `It describes ${name}, which gets its words.`, { name });
  }
}

/** Lists what a person has brought, and tells the files to import from those that only go with them. */
export async function gather(
  paths: string[],
  dropped: DroppedFiles,
  workers: WorkerPool,
): Promise<{ files: Gathered[]; unpacked?: string }> {
  const zips = await zipsAmong(paths);
  const unpacked = zips.length > 0 ? await dropped.unpack(zips) : undefined;
  const loose = paths.filter((path) => !zips.includes(path));
  const files: Gathered[] = [...(await scan(loose)), ...(await scan(unpacked ? [unpacked] : []))];
  const usable = files.filter(({ skipped, failed }) => !skipped && !failed);
  await takeSidecars(usable, workers);
  for (const clip of await liveClips<Gathered>(usable)) clip.heldAs = 'live_clips';
  for (const file of usable) if (/\.svg$/i.test(file.name)) file.heldAs = 'svg';
  const names = usable.map(({ name }) => name).filter(hasMediaExtension);
  const tables = usable.filter(({ name }) => /\.(xlsx?|ods|[ct]sv)$/i.test(name)).map(({ path }) => path);
  if (tables.length > 0 && names.length > 0) {
    const { naming, unread } = await workers.run('sheetsNaming', { paths: tables, names });
    for (const file of usable) {
      if (naming.includes(file.path)) file.heldAs = 'caption_sheet';
      else if (unread.includes(file.path)) file.heldAs = 'unread_sheets';
    }
  }
  return { files, unpacked };
}
