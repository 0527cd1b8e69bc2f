import type { PlannedChange, ShownField } from '../../server/writes/change.ts';

/** A field that the site changed unasked is not in the plan, and goes by its key. */
export function shownField(plan: PlannedChange, name: string): ShownField {
  return Object.hasOwn(plan.shown, name) ? plan.shown[name]! : { label: name, type: 'text' };
}
