import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Draft, WriteStore } from './write-store.ts';

/** Of a change that is stored but belongs to no real write yet, and of the write that holds it meanwhile. */
export const STAGED = 'staged';
const SLICE_MS = 10;
const FEW = 20;

/**
 * Stores many drafts a few at a time, where nothing sees them, so that calls are served meanwhile. `adopt` then makes
 * a write of them in one short transaction. What it leaves is thrown away.
 */
export async function withStaged<Result>(
  writes: WriteStore,
  siteId: number,
  drafts: Draft[],
  adopt: () => Result,
): Promise<Result> {
  if (drafts.length <= FEW) return adopt();
  const { store } = writes;
  const { id: holder } = store.run(
    `INSERT INTO writes (site_id, tool, title, status, size, open, created_at, updated_at, needs_tools)
     VALUES (?, '', '', '${STAGED}', 0, 0, ?, ?, '[]')`,
    siteId,
    Date.now(),
    Date.now(),
  );
  try {
    for (let at = 0; at < drafts.length; await nextTurn()) {
      const endsAt = performance.now() + SLICE_MS;
      store.transaction(() => {
        do drafts[at]!.stagedAs = writes.stage({ id: holder, siteId }, at, drafts[at]!);
        while (++at < drafts.length && performance.now() < endsAt);
      });
    }
    return adopt();
  } finally {
    for (const draft of drafts) draft.stagedAs = undefined;
    store.run('DELETE FROM writes WHERE id = ?', holder);
  }
}

/** What a process left when it died. */
export function dropStaged({ store }: WriteStore): void {
  store.run(`DELETE FROM writes WHERE status = '${STAGED}'`);
}
