import type { Json } from '../../common/json.ts';
import type { ShownField } from './change.ts';

/** A value as one text, with names for its ids. */
export function valueText(value: Json | undefined, names: ShownField['names'] = {}): string {
  if (value === undefined || value === null) return '';
  if (Array.isArray(value)) return value.map((item) => valueText(item, names)).join(', ');
  if (typeof value === 'object') return JSON.stringify(value);
  return Object.hasOwn(names, String(value)) ? `${names[String(value)]} (${value})` : String(value);
}
