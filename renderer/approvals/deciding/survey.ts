import type { Json } from '../../../server/common/json.ts';
import type { Change, PlannedChange } from '../../../server/writes/model/change.ts';
import { type CautionKey, cautionKey } from '../../changes/caution-key.ts';
import { type Finding, findingsOf } from '../../diff/comparing/find.ts';
import { asText } from '../../diff/values.ts';

/** What a reviewer would have been shown about a change, had it been on the screen. */
export interface Surveyed {
  id: number;
  title: string;
  deletes: boolean;
  findings: Finding[];
  cautions: CautionKey[];
}

function textsOf({ operation, before, lossyBefore, after }: PlannedChange): [Json | undefined, Json | undefined][] {
  if (operation.kind === 'call') return Object.values(operation.arguments).map((value) => [null, value]);
  if (operation.kind === 'upload') return Object.values(operation.caption).map((value) => [null, value]);
  return Object.entries(after).map(([name, value]) => [before[name] ?? lossyBefore[name], value]);
}

export function survey({ id, plan }: Pick<Change, 'id' | 'plan'>): Surveyed {
  const changed = textsOf(plan)
    .map(([before, after]) => [asText(before), asText(after)] as const)
    .filter(([before, after]) => before !== after);
  return {
    id,
    title: plan.title,
    deletes: plan.operation.kind === 'delete' || plan.operation.kind === 'remove_file',
    findings: changed.flatMap(([before, after]) => findingsOf(before, after)),
    cautions: plan.cautions.map((caution) => cautionKey(plan, caution)),
  };
}
