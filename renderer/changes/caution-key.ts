import type { Caution, CautionCode } from '../../server/sites/contract/operation.ts';
import type { PlannedChange } from '../../server/writes/model/change.ts';

export type CautionKey = `caution.${CautionCode}` | 'usesUnchecked' | 'htmlAtRisk';

/** The string that words a caution. Two codes have a second meaning. */
export function cautionKey({ operation }: PlannedChange, { code, detail }: Caution): CautionKey {
  if (code === 'unchecked' && operation.kind === 'remove_file') return 'usesUnchecked';
  return code === 'fields_at_risk' && detail ? 'htmlAtRisk' : `caution.${code}`;
}
