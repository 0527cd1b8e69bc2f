import type { PlannedChange, ShownField } from '../../server/writes/change.ts';
import { i18next } from '../i18n/language.ts';
import { HEBREW_LABELS } from './hebrew-labels.ts';

function worded(label: string): string {
  return (i18next.language === 'he' && HEBREW_LABELS.get(label)) || label;
}

/** A field in the reviewer's language. One that the site changed unasked is not in the plan, and goes by its key. */
export function shownField(plan: PlannedChange, name: string): ShownField {
  if (!Object.hasOwn(plan.shown, name)) return { label: name, type: 'text' };
  const field = plan.shown[name]!;
  // The names of records and files are the site's content, and stay as they are.
  const options =
    field.type === 'select' && Object.entries(field.names ?? {}).map(([key, text]) => [key, worded(text)]);
  return { ...field, label: worded(field.label), names: options ? Object.fromEntries(options) : field.names };
}
