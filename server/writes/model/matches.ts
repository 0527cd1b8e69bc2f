import type { TextSpan } from '../../text/spans.ts';
import type { PlannedChange } from './change.ts';

function keyOf({ start, end, text }: TextSpan): string {
  return `${start} ${end} ${text}`;
}

/** Every place in a text that the agent asked to change, and the indexes of those that a reviewer has left out. */
export function matchesOf(plan: PlannedChange, name: string): { all: TextSpan[]; skipped: number[] } {
  const made = plan.spans?.[name] ?? [];
  const asked = plan.uncorrected?.spans?.[name] ?? made;
  const madeKeys = new Set(made.map(keyOf));
  if (!madeKeys.isSubsetOf(new Set(asked.map(keyOf)))) return { all: made, skipped: [] };
  return { all: asked, skipped: asked.flatMap((span, index) => (madeKeys.has(keyOf(span)) ? [] : index)) };
}
