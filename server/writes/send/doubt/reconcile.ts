import { batches } from '../../../common/pacing/batches.ts';
import { canonicalJson } from '../../../common/json.ts';
import { isRefusal } from '../../../common/problem.ts';
import type { Operation } from '../../../sites/contract/operation.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { WriteContext } from '../../context.ts';
import { SENT } from '../../model/change.ts';
import { abandon, withFinalIds } from '../../transitions.ts';
import { returnToApproved } from '../outcomes.ts';
import {
  type Finding,
  type Search,
  searchInserts,
  searchRecords,
  searchRemovals,
  searchUploads,
  type Sought,
} from './searches.ts';

const SOUGHT_AT_ONCE = 100;

const SEARCHES: Record<Operation['kind'], Search | undefined> = {
  insert: searchInserts,
  update: searchRecords,
  action: searchRecords,
  delete: searchRecords,
  upload: searchUploads,
  remove_file: searchRemovals,
  call: undefined,
};

/** An absence counts only once the site has ended: until then it may still commit. */
function conclude(parts: WriteContext, { change, intent: { endedWith, mayGoAgain } }: Sought, finding: Finding): void {
  if (typeof finding === 'function') return finding({ problem: endedWith });
  if (finding !== 'absent' || !endedWith) return;
  if (mayGoAgain) returnToApproved(parts, change);
  else abandon(parts, change, 'failed', { problem: endedWith });
}

/**
 * Looks on the site for the effects of changes that have left, a request for many. Those that have been answered
 * for meanwhile are passed over. Throws only when the site as a whole, or the store, is out of use.
 */
export async function reconcile(
  parts: WriteContext,
  connection: Connection,
  changeIds: number[],
  signal?: AbortSignal,
): Promise<void> {
  const { store, writes } = parts;
  const load = (id: number): Sought | [] => {
    const [change, intent] = [writes.change(id), writes.intentOf(id)];
    if (!intent || !SENT.includes(change.status)) return [];
    return { change: { ...change, plan: withFinalIds(parts, change.plan) }, intent };
  };
  const sortOf = ({
    change: {
      plan: { operation },
    },
  }: Sought): string => canonicalJson([operation.kind, 'address' in operation && operation.address]);
  // A person may have had it sent again while the site was being read.
  const isAsLoaded = ({ change, intent }: Sought): boolean =>
    writes.statusOf(change.id) === change.status && canonicalJson(writes.intentOf(change.id)) === canonicalJson(intent);

  for (const ids of batches(changeIds, SOUGHT_AT_ONCE)) {
    for (const sought of Map.groupBy(ids.flatMap(load), sortOf).values()) {
      if (signal?.aborted) return;
      const search = SEARCHES[(sought[0] as Sought).change.plan.operation.kind];
      const findingOf = await search?.(parts, connection, sought).catch((error: unknown) => {
        if (!isRefusal(error)) throw error;
      });
      if (!findingOf) continue;
      store.durably(() => sought.filter(isAsLoaded).forEach((one) => conclude(parts, one, findingOf(one))));
    }
  }
}
