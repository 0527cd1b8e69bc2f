import type { Connection } from '../../sites/registry/connection.ts';
import type { Change } from '../model/change.ts';
import type { Successors } from './successors.ts';

function isDeletionForGood({ plan, result }: Change): boolean {
  return plan.operation.kind === 'delete' && !result.trashed;
}

/** `applied` is last first. Of records that were deleted at one go, a parent is made again before its children. */
export async function inUndoOrder(
  connection: Connection,
  successors: Successors,
  applied: Change[],
): Promise<Change[]> {
  const deletions = new Map(applied.filter(isDeletionForGood).map((change) => [change.recordKey, change]));
  // Where the child outlived the parent, undoing that side effect puts it back.
  const outlived = new Set(
    applied
      .filter(({ plan }) => plan.operation.kind === 'update')
      .map(({ plan, recordKey }) => `${plan.causedBy} ${recordKey}`),
  );
  const [met, ordered] = [new Set<Change>(), [] as Change[]];
  async function place(change: Change): Promise<void> {
    if (met.has(change)) return;
    met.add(change);
    const { operation } = change.plan;
    if (operation.kind === 'delete' && isDeletionForGood(change)) {
      const panel = await connection.open(operation.address);
      for (const key of await successors.keysIn(panel, change.result.before ?? {})) {
        const parent = deletions.get(key);
        if (parent && !outlived.has(`${parent.plan.causedBy ?? parent.id} ${change.recordKey}`)) await place(parent);
      }
    }
    ordered.push(change);
  }
  for (const change of applied) await place(change);
  return ordered;
}
