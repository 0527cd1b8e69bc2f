import type { Store } from '../../store/store.ts';
import { type Status, statusIn } from '../model/change.ts';

/** How many writes and changes stand where. */
export class WriteCounts {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  writes(...statuses: Status[]): number {
    return this.#count(`writes WHERE ${statusIn(statuses)}`);
  }

  changes(...statuses: Status[]): number {
    return this.#count(`changes WHERE ${statusIn(statuses)}`);
  }

  writesOfSite(siteId: number): number {
    return this.#count('writes WHERE site_id = ?', siteId);
  }

  openWritesOfSite(siteId: number): number {
    return this.#count('writes WHERE open AND site_id = ?', siteId);
  }

  unsentWritesOfAgent(agentId: number): number {
    return this.#count(`writes WHERE ${statusIn(['pending', 'approved', 'stale'])} AND agent_id = ?`, agentId);
  }

  pendingWritesOfRun(runId: number): number {
    return this.#count("writes WHERE run_id = ? AND status = 'pending'", runId);
  }

  /** Counts only where the span of the open writes' ids leaves the answer in question. */
  pendingWritesReach(limit: number): boolean {
    const span = this.#store.get<{ ids: number | null }>(
      'SELECT (SELECT max(id) FROM writes) - (SELECT min(id) FROM writes WHERE open) AS ids',
    );
    return (span?.ids ?? 0) + 1 >= limit && this.writes('pending') >= limit;
  }

  #count(rows: string, ...parameters: unknown[]): number {
    return this.#store.get<{ total: number }>(`SELECT count(*) AS total FROM ${rows}`, ...parameters)?.total ?? 0;
  }
}
