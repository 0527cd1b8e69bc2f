import { Problem } from '../../../common/problem.ts';
import type { MediaItem } from '../../../sites/contract/media-store.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { WritePipeline } from '../../../writes/pipeline.ts';
import { fileKey } from '../../../writes/plan/plan-file.ts';
import { outstandingRemoval } from '../../../writes/store/file-queries.ts';
import type { KnownContents } from '../../known-contents.ts';
import type { Journal } from '../journal/journal.ts';
import type { Note } from '../journal/notes.ts';

export type TwinRemoval = {
  /** The write that waits for a person. Absent where there is nothing to remove. */
  writeId?: number;
  /** The names of the twins that were left out, being in use. */
  inUse: string[];
};

/** None once the import's own copy is gone, since another is then no spare. */
function twinsAmong(copies: MediaItem[], keptId: RecordId): MediaItem[] {
  const others = copies.filter(({ id }) => String(id) !== String(keptId));
  return others.length < copies.length ? others : [];
}

/**
 * No site can be told to forget a request, so an upload that was given up may still be stored after its repeat.
 * Notes the copies that are there now. It asks the site nothing where every upload was answered.
 */
export async function lookForTwins(contents: KnownContents, connection: Connection, journal: Journal): Promise<Note[]> {
  const notes: Note[] = [];
  for (const { name, prepared, storageId } of journal.files.onceUnanswered(connection.id)) {
    if (!prepared || storageId === undefined) continue;
    const [copies = []] = await contents.copiesOf(connection.id, [prepared.file]);
    for (const twin of twinsAmong(copies, storageId)) {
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
