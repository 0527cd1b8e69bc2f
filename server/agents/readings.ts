import type { Fields } from '../sites/contract/panel.ts';
import type { Store } from '../store/store.ts';
import type { Run } from './agent.ts';

export interface Reading {
  values: Fields;
  cells: Fields;
}

/**
 * What each run last read of each record: the baseline of its writes.
 * An agent's unnamed runs share theirs, since a chat that is taken up after lunch still writes from what it read before.
 */
export class Readings {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  get(run: Run, recordKey: string): Reading | undefined {
    const row = this.#store.get<{ cells: string; exact: string }>(
      'SELECT cells, exact FROM readings WHERE agent_id = ? AND run_name = ? AND record_key = ?',
      run.agentId,
      run.name,
      recordKey,
    );
    return row && { values: JSON.parse(row.exact) as Fields, cells: JSON.parse(row.cells) as Fields };
  }

  /** Adds to what was read of the record's other fields. */
  note(run: Run, recordKey: string, reading: Reading): void {
    const earlier = this.get(run, recordKey);
    this.#store.run(
      'REPLACE INTO readings VALUES (?, ?, ?, ?, ?, ?)',
      run.agentId,
      run.name,
      recordKey,
      Date.now(),
      JSON.stringify({ ...earlier?.cells, ...reading.cells }),
      JSON.stringify({ ...earlier?.values, ...reading.values }),
    );
  }

  noteAll(run: Run, readings: [recordKey: string, reading: Reading][]): void {
    this.#store.transaction(() => {
      for (const [recordKey, reading] of readings) this.note(run, recordKey, reading);
    });
  }
}
