import type { SiteRecord } from '../../sites/contract/panel.ts';
import { FIRST_PLACEHOLDER, FIRST_SIMULATED_ID } from '../model/placeholders.ts';

const KEPT = 200;

/** Records that dry runs pretended to insert, so that further calls on their ids can be simulated too. */
export class Simulations {
  readonly #records = new Map<number, { agentId: number | undefined; record: SiteRecord }>();
  #lastId = FIRST_SIMULATED_ID;

  add(agentId: number | undefined, record: Omit<SiteRecord, 'id'>): number {
    this.#lastId = this.#lastId - 1 > FIRST_PLACEHOLDER ? this.#lastId - 1 : FIRST_SIMULATED_ID;
    this.#records.set(this.#lastId, { agentId, record: { ...record, id: this.#lastId } });
    if (this.#records.size > KEPT) this.#records.delete(this.#records.keys().next().value as number);
    return this.#lastId;
  }

  find(id: number, agentId: number | undefined): SiteRecord | undefined {
    const entry = this.#records.get(id);
    return entry && entry.agentId === agentId ? { ...entry.record } : undefined;
  }
}
