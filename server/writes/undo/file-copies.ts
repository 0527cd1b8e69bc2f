import { parse } from 'node:path';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { returnToQueue } from '../dependents.ts';
import type { Change } from '../model/change.ts';
import { changedOnSite } from '../plan/baseline.ts';
import { CAPTION_PARTS, copyOfFile, NO_COPY } from '../plan/plan-file.ts';
import { storeCopy } from '../store/history/history-undos.ts';
import { abandon } from '../transitions.ts';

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

async function keepCopy(parts: WriteContext, connection: Connection, change: Change): Promise<void> {
  const { operation, copy, cautions } = change.plan;
  if (change.undoes === undefined || operation.kind !== 'remove_file') return;
  const [item] = await connection.use((site) => site.media.read([operation.id]));
  if (!item) return;
  const reworded = partsReworded(parts.writes.change(change.undoes), item);
  if (reworded.length > 0) {
    const problem = changedOnSite(change.plan.title, reworded).toJSON();
    return parts.store.durably(() => {
      if (parts.writes.statusOf(change.id) === 'approved') abandon(parts, change, 'stale', { problem });
    });
  }
  if (copy || cautions.some(({ code }) => code === NO_COPY.code)) return;
  try {
    const kept = { copy: await copyOfFile(connection, parts.files, item), link: item.url };
    parts.store.durably(() => storeCopy(parts.store, change.id, kept));
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    // Files may lie on another host, whose being down says nothing of the site.
    if (error instanceof SiteUnavailable) await connection.use((site) => site.ping());
    parts.store.durably(() => {
      if (parts.writes.statusOf(change.id) !== 'approved') return;
      parts.writes.replacePlan(change, { ...change.plan, cautions: [NO_COPY, ...cautions] });
      returnToQueue(parts, change);
    });
  }
}

/**
 * Downloads each file that an undo is about to remove, as it is now. One that cannot be had waits for a person, and
 * one that has been given other words since its upload stays.
 */
export async function keepCopies(parts: WriteContext, connection: Connection, changes: Change[]): Promise<void> {
  for (const change of changes) await keepCopy(parts, connection, change);
}
