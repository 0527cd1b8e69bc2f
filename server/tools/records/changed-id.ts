import type { JsonObject } from '../../common/json.ts';
import type { Change } from '../../writes/model/change.ts';

export function idOf(change: Change | undefined): JsonObject['id'] {
  return change?.result.id ?? (change && 'id' in change.plan.operation ? change.plan.operation.id : undefined);
}
