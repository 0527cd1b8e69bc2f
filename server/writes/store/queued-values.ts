import type { Fields, PanelAddress, RecordId } from '../../sites/contract/panel.ts';
import type { WriteReader } from './write-reader.ts';

export type QueuedValues = { address: PanelAddress; id: RecordId; values: Fields };

/** What an agent's unsent inserts and updates will write, read one at a time, since there may be many long texts. */
export function* queuedValuesOf(writes: WriteReader, agentId: number): Generator<QueuedValues> {
  const sql = `SELECT id FROM changes WHERE write_id IN (SELECT id FROM writes WHERE open AND +agent_id = ?)
    AND kind IN ('insert', 'update') AND +status IN ('pending', 'approved')`;
  for (const { id } of writes.store.all<{ id: number }>(sql, agentId)) {
    const { operation, placeholder, after } = writes.change(id).plan;
    if (operation.kind === 'update') yield { address: operation.address, id: operation.id, values: after };
    else if (operation.kind === 'insert' && placeholder !== undefined)
      yield { address: operation.address, id: placeholder, values: after };
  }
}
