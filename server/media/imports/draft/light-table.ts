import type { MediaCaption } from '../../../sites/contract/media-store.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { type Prepared, WEB_SIDE } from '../../prepare/prepared.ts';
import type { Preparer } from '../../preparer.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { HELD_BACK, isHeldBack } from '../journal/held-back.ts';
import type { Journal } from '../journal/journal.ts';
import { movedBefore } from '../placing/gallery-order.ts';

const SAMPLED_PICTURES = 5;

function chosen({ files }: Journal, ids: number[]): ImportFile[] {
  return ids.flatMap((id) => files.get(id) ?? []);
}

export function typeWords(journal: Journal, ids: number[], words: MediaCaption): void {
  for (const file of chosen(journal, ids)) {
    // Copies are one upload, so what is typed on one holds for all.
    for (const { id, typed } of [file, ...journal.files.copiesOf(file)])
      journal.files.change(id, { typed: { ...typed, ...words } });
  }
}

/** With its copies, one of which would be uploaded in its place. */
export function leaveOut(journal: Journal, ids: number[]): void {
  const problem = HELD_BACK.left_out.toJSON();
  for (const file of chosen(journal, ids).filter(({ status }) => status !== 'skipped')) {
    for (const { id } of [file, ...(file.twin ? [] : journal.files.copiesOf(file))])
      journal.files.change(id, { status: 'skipped', problem, twin: undefined, isWanted: undefined });
  }
}

export function bringBack(journal: Journal, ids: number[]): void {
  for (const { id } of chosen(journal, ids).filter(({ problem }) => isHeldBack(problem?.code)))
    journal.files.change(id, { status: 'waiting', problem: undefined, isWanted: true });
}

export function moveFiles(journal: Journal, ids: number[], before: number | undefined): void {
  journal.files.arrange(movedBefore(journal.files.inOrder(journal.read().choices), ids, before));
}

/** The bytes to send either way. The way that is not chosen is judged by preparing a few of the pictures that it affects. */
export async function weigh(
  preparer: Preparer,
  connection: Connection,
  journal: Journal,
): Promise<{ whole: number; webSize: number }> {
  const { webSize, keepLocation } = journal.read().choices;
  const large: Pick<ImportFile, 'path' | 'name' | 'bytes'>[] = [];
  let total = 0;
  for (const { path, name, bytes, prepared } of journal.files.each('new')) {
    const { width = 0, height = 0, adjustments } = prepared as Prepared;
    total += bytes;
    if (adjustments.includes('resized') || Math.max(width, height) > WEB_SIDE) large.push({ path, name, bytes });
  }
  const step = Math.ceil(large.length / SAMPLED_PICTURES);
  const other = {
    webSize: webSize === 'all' ? 'off' : 'all',
    keepLocation,
    writesOnly: 'nothing',
    output: '',
  } as const;
  let [sampled, otherwise] = [0, 0];
  for (const { path, name, bytes } of large.filter((_, at) => at % step === 0)) {
    sampled += bytes;
    otherwise += (await preparer.prepare(connection, { path, name, ...other }, true)).file.bytes;
  }
  const affected = large.reduce((sum, { bytes }) => sum + bytes, 0);
  const estimate = Math.round(total + (sampled && affected * (otherwise / sampled - 1)));
  return webSize === 'all' ? { whole: estimate, webSize: total } : { whole: total, webSize: estimate };
}
