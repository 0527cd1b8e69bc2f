import { setImmediate as yieldTurn } from 'node:timers/promises';
import { batches } from '../../common/batches.ts';
import { HOUR } from '../../common/time.ts';
import type { ListOrder } from '../../sites/contract/media-store.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { Store } from '../../store/store.ts';
import { SearchIndex } from './search-index.ts';

/** Not every site lists an edited file first, so now and then all are read. */
const WALK_EVERY = 6 * HOUR;
const CHECKED_AT_ONCE = 100;
const INDEXED_AT_ONCE = 25;

export type CoverageRow = { total: number | null; partial: number; checked_at: number; walked_at: number | null };

export function coverageRow(store: Store, siteId: number): CoverageRow | undefined {
  return store.get<CoverageRow>('SELECT * FROM media_coverage WHERE site_id = ?', siteId);
}

/** Pages shift while they are read, so a file that was not seen is asked for by its id before it is forgotten. */
async function forgetDeleted(connection: Connection, index: SearchIndex, startedAt: number): Promise<void> {
  for (let ids; (ids = index.unseenSince(startedAt, CHECKED_AT_ONCE)).length > 0;) {
    const asked = ids;
    const alive = await connection.use((site) => site.media.read(asked));
    const aliveIds = new Set(alive.map(({ id }) => String(id)));
    index.keep(alive);
    index.forget(asked.filter((id) => !aliveIds.has(String(id))));
  }
}

/** Reads the latest changes, and everything if that does not make the index agree with the site, or if `thorough`. */
export async function syncIndex(
  store: Store,
  connection: Connection,
  { thorough, signal, onChange }: { thorough: boolean; signal: AbortSignal; onChange: () => void },
): Promise<void> {
  const index = new SearchIndex(store, connection.id);
  const startedAt = Date.now();
  const walkedAt = coverageRow(store, connection.id)?.walked_at ?? null;

  /** Answers whether the index then holds as many files as the site. */
  async function read(order: ListOrder): Promise<boolean> {
    for (let cursor: string | undefined; ;) {
      const page = await connection.use((site) => site.media.list(cursor, order));
      let changed = 0;
      for (const items of batches(page.items, INDEXED_AT_ONCE)) {
        signal.throwIfAborted();
        changed += index.keep(items);
        await yieldTurn();
      }
      signal.throwIfAborted();
      cursor = page.next;
      if (!cursor) await forgetDeleted(connection, index, startedAt);
      const row = [page.total ?? null, Number(page.partial), Date.now(), cursor ? walkedAt : startedAt];
      store.run('REPLACE INTO media_coverage VALUES (?, ?, ?, ?, ?)', connection.id, ...row);
      if (changed > 0) onChange();
      if (!cursor || (order === 'change' && changed === 0)) return (page.total ?? index.size) === index.size;
    }
  }

  const mustWalk = thorough || startedAt - (walkedAt ?? 0) > WALK_EVERY;
  if (mustWalk || !(await read('change'))) await read('id');
}
