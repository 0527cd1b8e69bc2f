import { parse } from 'node:path';
import { isRefusal, Problem } from '../../common/problem.ts';
import type { MediaItem, MediaStore, StagedFile } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WritePipeline } from '../../writes/pipeline.ts';
import { fileKey } from '../../writes/plan/plan-file.ts';
import { outstandingRemoval } from '../../writes/store/file-queries.ts';
import { hashOf } from '../prepare/hash.ts';
import type { Journal } from './journal.ts';
import type { Note } from './notes.ts';

const MAX_SEARCHED = 50;
const LAST_NUMBER = /-\d+$/;

export type TwinRemoval = {
  /** The write that waits for a person. Absent where there is nothing to remove. */
  writeId?: number;
  /** The names of the twins that were left out, being in use. */
  inUse: string[];
};

/** The stored name, without the number that a site adds where a name is taken. */
function sharedStem(file: StagedFile, kept: MediaItem): string {
  const numbersIn = (stem: string): number => stem.match(/[\s-]\d+/g)?.length ?? 0;
  const stem = parse(kept.name).name;
  return numbersIn(stem) > numbersIn(parse(file.name).name) ? stem.replace(LAST_NUMBER, '') : stem;
}

async function namesakesOf(media: MediaStore, file: StagedFile, kept: MediaItem): Promise<MediaItem[]> {
  const stem = sharedStem(file, kept);
  const search = (text: string): Promise<MediaItem[]> => media.search({ text, limit: MAX_SEARCHED });
  const found = await search(stem);
  // A short name is part of many others.
  if (found.length === MAX_SEARCHED)
    found.push(...(await search(stem + parse(kept.name).ext)), ...(await search(`${stem}-`)));
  return [...new Map(found.map((item) => [String(item.id), item])).values()].filter(({ id, name }) => {
    const other = parse(name).name;
    return String(id) !== String(kept.id) && [other, other.replace(LAST_NUMBER, '')].includes(stem);
  });
}

async function hasContent(media: MediaStore, item: MediaItem, file: StagedFile): Promise<boolean> {
  if ((item.bytes ?? file.bytes) !== file.bytes) return false;
  try {
    return (await hashOf(await media.download(item, 'original'))) === file.sha256;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** None once the import's own copy is gone, since another is then no spare. */
async function twinsOf(media: MediaStore, file: StagedFile, keptId: RecordId): Promise<MediaItem[]> {
  const [kept] = await media.read([keptId]);
  const twins: MediaItem[] = [];
  for (const item of kept ? await namesakesOf(media, file, kept) : [])
    if (await hasContent(media, item, file)) twins.push(item);
  return twins;
}

/**
 * No site can be told to forget a request, so an upload that was given up may still be stored after its repeat.
 * Notes the copies that are there now. It asks the site nothing where every upload was answered.
 */
export async function lookForTwins(connection: Connection, journal: Journal): Promise<Note[]> {
  const notes: Note[] = [];
  for (const { name, prepared, storageId } of journal.files.onceUnanswered(connection.id)) {
    if (!prepared || storageId === undefined) continue;
    for (const twin of await connection.use(({ media }) => twinsOf(media, prepared.file, storageId))) {
      const problem = new Problem(
        'suspected_twin',
        `The site has it twice, probably since it answered an upload too late. File ${twin.id} (${twin.name}) repeats file ${storageId}.`,
        { id: twin.id, name: twin.name, kept: storageId },
      );
      notes.push({ file: name, storageId: twin.id, link: twin.url, problem: problem.toJSON() });
    }
  }
  journal.notes.replace('suspected_twin', notes);
  return notes;
}

/** Puts the removal of the twins among the approvals, once. */
export async function queueTwinRemoval(
  writes: WritePipeline,
  connection: Connection,
  twins: Note[],
  reason: string,
): Promise<TwinRemoval> {
  const ids = twins.flatMap(({ storageId }) => storageId ?? []);
  const queuedIn = (id: RecordId): number | undefined =>
    outstandingRemoval(writes.stored, connection.id, fileKey(id))?.writeId;
  const planner = writes.planner(connection);
  await Promise.all(ids.filter((id) => !queuedIn(id)).map((id) => planner.removeFile(id)));
  const planned = planner.drafts.splice(0);
  const inUse = planned.flatMap(({ plan }) => (plan.uses?.length ? plan.title : []));
  planner.drafts.push(
    ...planned.filter(
      ({ plan, recordKey }) => !plan.uses?.length && !outstandingRemoval(writes.stored, connection.id, recordKey),
    ),
  );
  const title = planner.drafts[0]?.plan.title;
  if (title === undefined) return { writeId: ids.map(queuedIn).find(Boolean), inUse };
  return { writeId: writes.submit({ siteId: connection.id, tool: 'delete_media', title, reason }, planner), inUse };
}
