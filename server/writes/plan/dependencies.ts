import { rebaseSpans } from '../../text/spans.ts';
import type { Change, PlannedChange } from '../model/change.ts';

function editsOtherParagraphs(plan: PlannedChange, earlier: PlannedChange, name: string): boolean {
  const spans = plan.spans?.[name];
  if (!spans || !earlier.spans?.[name]) return false;
  return rebaseSpans(plan.before[name] as string, spans, earlier.before[name] as string) !== undefined;
}

/** Among the agent's outstanding changes to the record, those that the plan was made on. */
export function dependenciesOf(plan: PlannedChange, earlier: Change[]): number[] {
  if (plan.wholeForm) return earlier.map((change) => change.id);
  const uncovered = new Set(Object.keys(plan.after));
  const needed: number[] = [];
  for (const { id, plan: other } of earlier.toReversed()) {
    const shared = [...uncovered].filter((name) => name in other.after && !editsOtherParagraphs(plan, other, name));
    if (shared.length > 0 || other.wholeForm || other.operation.kind !== 'update') needed.push(id);
    // A whole value was itself planned on all that came before it.
    for (const name of shared) if (!other.spans?.[name]) uncovered.delete(name);
  }
  return needed;
}
