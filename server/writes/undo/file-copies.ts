import { parse } from 'node:path';
import { batches } from '../../common/pacing/batches.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { returnToQueue } from '../dependents.ts';
import type { Change } from '../model/change.ts';
import { isPlaceholder } from '../model/placeholders.ts';
import { changedOnSite } from '../plan/baseline.ts';
import { CAPTION_PARTS, copyOfFile, NO_COPY } from '../plan/plan-file.ts';
import { storeCopy } from '../store/history/history-undos.ts';

const DOWNLOADS_AT_ONCE = 3;

/** By letters and digits alone, since a site may show a text with other quotation marks than it was given. */
function partsReworded({ plan: { operation }, result }: Change, item: MediaItem): string[] {
  if (operation.kind !== 'upload') return [];
  const uploaded = { title: parse(item.name).name, ...operation.caption, ...(result.data as MediaCaption) };
  const lettersOf = (words: unknown): string =>
    [words]
      .flat()
      .join('')
      .replace(/[^\p{L}\p{N}]/gu, '');
  return CAPTION_PARTS.filter((part) => {
    const [now, then] = [lettersOf(item[part]), lettersOf(uploaded[part])];
    const isCutShort = /(…|\.\.\.)$/.test(String(item[part])) && then.startsWith(now);
    return now !== '' && now !== then && !isCutShort;
  });
}

/** A file that has been given other words since its upload is not removed by undoing that. */
export function refusalForRewording({ writes }: WriteContext, change: Change, item: MediaItem): Problem | undefined {
  const reworded = change.undoes === undefined ? [] : partsReworded(writes.change(change.undoes), item);
  return reworded.length > 0 ? changedOnSite(change.plan.title, reworded) : undefined;
}

/** The files that these changes remove, as they are now, in one request. Those that are gone are left out. */
export async function readFilesToRemove(connection: Connection, changes: Change[]): Promise<Map<Change, MediaItem>> {
  const idOf = ({ plan: { operation } }: Change): RecordId[] =>
    operation.kind === 'remove_file' && !isPlaceholder(operation.id) ? [operation.id] : [];
  const ids = changes.flatMap(idOf);
  const items = ids.length > 0 ? await connection.use((site) => site.media.read(ids)) : [];
  return new Map(
    changes.flatMap((change) => {
      const item = items.find(({ id }) => String(id) === String(idOf(change)[0]));
      return item ? [[change, item] as const] : [];
    }),
  );
}

function lacksCopy({ undoes, plan: { copy, cautions } }: Change): boolean {
  return undoes !== undefined && !copy && !cautions.some(({ code }) => code === NO_COPY.code);
}

async function keepCopy(parts: WriteContext, connection: Connection, change: Change, item: MediaItem): Promise<void> {
  try {
    const kept = { copy: await copyOfFile(connection, parts.files, item), link: item.url };
    parts.store.durably(() => storeCopy(parts.store, change.id, kept));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // Files may lie on another host, whose being down says nothing of the site.
    if (error instanceof SiteUnavailable) await connection.use((site) => site.ping());
    parts.store.durably(() => {
      if (parts.writes.statusOf(change.id) !== 'approved') return;
      parts.writes.replacePlan(change, { ...change.plan, cautions: [NO_COPY, ...change.plan.cautions] });
      returnToQueue(parts, change);
    });
  }
}

/** Downloads each file that an undo is about to remove, as it is now. One that cannot be had waits for a person. */
export async function keepCopies(parts: WriteContext, connection: Connection, changes: Change[]): Promise<void> {
  const files = await readFilesToRemove(connection, changes.filter(lacksCopy));
  for (const some of batches([...files], DOWNLOADS_AT_ONCE)) {
    // None may still be under way when a failure ends the batch.
    const ended = await Promise.allSettled(some.map(([change, item]) => keepCopy(parts, connection, change, item)));
    for (const one of ended) if (one.status === 'rejected') throw one.reason;
  }
}
