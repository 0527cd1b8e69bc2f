import { Problem } from '../../common/problem.ts';
import type { Mirrors } from '../../mirror/mirrors.ts';
import { usesOfFile, usesOfRecord } from '../../mirror/references/uses.ts';
import type { FileUse } from '../../sites/contract/media-store.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Change, PlannedChange } from '../model/change.ts';
import { isPlaceholder } from '../model/placeholders.ts';
import { goneForGood, listed } from '../plan/record-uses.ts';

async function presentUses(mirrors: Mirrors, connection: Connection, plan: PlannedChange): Promise<FileUse[]> {
  const { operation } = plan;
  if (operation.kind === 'delete') {
    const record = goneForGood(connection, await connection.open(operation.address), plan);
    return record ? usesOfRecord(mirrors, connection.id, record) : [];
  }
  if (operation.kind !== 'remove_file' || isPlaceholder(operation.id)) return [];
  return (await usesOfFile(mirrors, connection.id, operation.id)).uses;
}

/** By change id, the deletions of records and files that have come into use since they were planned. */
export async function refusalsForUse(
  mirrors: Mirrors,
  connection: Connection,
  changes: Change[],
): Promise<Map<number, Problem>> {
  const refusals = new Map<number, Problem>();
  const check = async ({ id, plan }: Change): Promise<void> => {
    const known = new Set(plan.uses?.map((use) => `${use.panel}#${use.id}`));
    const added = (await presentUses(mirrors, connection, plan)).filter((use) => !known.has(`${use.panel}#${use.id}`));
    if (added.length === 0) return;
    const [{ title }, places] = [plan, listed(added)];
    const code = plan.operation.kind === 'delete' ? 'record_now_in_use' : 'file_now_in_use';
    refusals.set(
      id,
      new Problem(code, `"${title}" was not deleted, since it has come into use in: ${places}.`, { title, places }),
    );
  };
  await Promise.all(changes.map(check));
  return refusals;
}
