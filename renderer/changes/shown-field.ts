import type { PlannedChange, ShownField } from '../../server/writes/model/change.ts';
import { labelled, labelOfKey } from '../i18n/labels.ts';

/** A field in the reviewer's language. One that the site changed unasked is not in the plan, and goes by its key, in words. */
export function shownField(plan: PlannedChange, name: string): ShownField {
  if (!Object.hasOwn(plan.shown, name)) return { label: labelOfKey(name), type: 'text' };
  const field = plan.shown[name]!;
  // The names of records and files are the site's content, and stay as they are.
  const options =
    field.type === 'select' && Object.entries(field.names ?? {}).map(([key, text]) => [key, labelled(text)]);
  return { ...field, label: labelled(field.label), names: options ? Object.fromEntries(options) : field.names };
}
