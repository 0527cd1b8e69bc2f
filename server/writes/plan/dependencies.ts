import type { Change, PlannedChange } from '../model/change.ts';
import { editedInPart, isEditedInPart, listEditBetween } from '../model/merge-field.ts';

function editsOtherParts(plan: PlannedChange, earlier: PlannedChange, name: string): boolean {
  const [own, other] = [plan, earlier].map(({ listEdits }) => listEdits?.[name]);
  if (own && other) {
    const named = [...own.add, ...own.remove];
    return listEditBetween([...other.add, ...other.remove], named).add.length === named.length;
  }
  if (!plan.spans?.[name] || !earlier.spans?.[name]) return false;
  return editedInPart(plan, name, earlier.before[name]) !== undefined;
}

/** Among the agent's outstanding changes to the record, those that the plan was made on. */
export function dependenciesOf(plan: PlannedChange, earlier: Change[]): number[] {
  // What a site shows in place of an empty SEO text, it makes from the record's other fields.
  const restsOnOthers = plan.searchResult && Object.keys(plan.lossyBefore).length > 0;
  if (plan.wholeForm || restsOnOthers) return earlier.map((change) => change.id);
  const uncovered = new Set(Object.keys(plan.after));
  const needed: number[] = [];
  for (const { id, plan: other } of earlier.toReversed()) {
    const shared = [...uncovered].filter((name) => name in other.after && !editsOtherParts(plan, other, name));
    if (shared.length > 0 || other.wholeForm || other.operation.kind !== 'update') needed.push(id);
    // A whole value was itself planned on all that came before it.
    for (const name of shared) if (!isEditedInPart(other, name)) uncovered.delete(name);
  }
  return needed;
}
