import type { Store } from '../../store/store.ts';
import type { Change, ChangeResult, Channel, PlannedChange } from '../model/change.ts';
import { unpacker } from './long-texts.ts';

type ChangeRow = Omit<Change, 'plan' | 'result' | 'corrected' | 'decision' | 'undoes'> & {
  plan: string;
  result: string;
  corrected: number;
  decidedAt: number | null;
  door: Channel | null;
  reason: string | null;
  undoes: number | null;
};

const SELECT_CHANGES = `SELECT c.id, write_id AS writeId, site_id AS siteId, record_key AS recordKey, position, status, plan, result,
  fingerprint, corrected, decided_at AS decidedAt, door, decision_reason AS reason, undoes
  FROM changes c CROSS JOIN change_plans p ON p.change_id = c.id CROSS JOIN change_results r ON r.change_id = c.id`;

function fromRow(
  { plan, result, corrected, decidedAt, door, reason, undoes, ...rest }: ChangeRow,
  unpack: (json: string) => unknown,
): Change {
  return {
    ...rest,
    plan: unpack(plan) as PlannedChange,
    result: unpack(result) as ChangeResult,
    corrected: corrected === 1,
    decision: decidedAt === null || door === null ? undefined : { at: decidedAt, door, reason: reason ?? undefined },
    undoes: undoes ?? undefined,
  };
}

/** `condition` is SQL on `changes c`, and may end in ORDER BY and LIMIT. For this folder only. */
export function selectChanges(store: Store, condition: string, ...parameters: unknown[]): Change[] {
  const unpack = unpacker(store);
  return store.all<ChangeRow>(`${SELECT_CHANGES} WHERE ${condition}`, ...parameters).map((row) => fromRow(row, unpack));
}
