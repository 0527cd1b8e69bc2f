import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Caution } from '../../sites/contract/operation.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { returnToQueue } from '../dependents.ts';
import type { Change } from '../model/change.ts';
import { copyOfFile } from '../plan/plan-file.ts';
import { storeCopy } from '../store/history-undos.ts';

const NO_COPY: Caution = {
  code: 'not_undoable',
  message: 'The file could not be downloaded, so there is no copy for undo.',
};

async function keepCopy(parts: WriteContext, connection: Connection, change: Change): Promise<void> {
  const { operation, copy, cautions } = change.plan;
  if (change.undoes === undefined || operation.kind !== 'remove_file' || copy) return;
  if (cautions.some(({ code }) => code === NO_COPY.code)) return;
  const [item] = await connection.use((site) => site.media.read([operation.id]));
  if (!item) return;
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

/** Downloads each file that an undo is about to remove, as it is now. One that cannot be had waits for a person. */
export async function keepCopies(parts: WriteContext, connection: Connection, changes: Change[]): Promise<void> {
  for (const change of changes) await keepCopy(parts, connection, change);
}
