import { MINUTE } from '../common/time.ts';
import type { RecordId } from '../sites/contract/panel.ts';
import type { Store } from '../store/store.ts';
import type { Caller } from './agent.ts';

export interface Claim {
  claimed: RecordId[];
  blocked: { id: RecordId; until: string }[];
  expires_at: string;
}

/** Lets agents that work side by side divide records between them. */
export class Leases {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  claim({ agent, run }: Caller, panel: string, ids: RecordId[], minutes: number, dryRun: boolean): Claim {
    const now = Date.now();
    const until = now + minutes * MINUTE;
    const claim: Claim = { claimed: [], blocked: [], expires_at: new Date(until).toISOString() };
    this.#store.transaction(() => {
      for (const id of new Set(ids)) {
        const item = [agent.siteId, panel, String(id)];
        const held = this.#store.get<{ runId: number; until: number }>(
          'SELECT run_id AS runId, expires_at AS until FROM leases WHERE site_id = ? AND panel = ? AND item = ?',
          ...item,
        );
        if (held && held.until > now && held.runId !== run.id) {
          claim.blocked.push({ id, until: new Date(held.until).toISOString() });
          continue;
        }
        claim.claimed.push(id);
        const isLonger = held?.runId !== run.id || until > held.until;
        if (!dryRun && isLonger) this.#store.run('REPLACE INTO leases VALUES (?, ?, ?, ?, ?)', ...item, run.id, until);
      }
    });
    return claim;
  }
}
