import { asText, type Json, isObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Field, FieldType } from '../../contract/panel.ts';
import { pathOf, type Shape } from '../schema/shape.ts';
import { siteTime } from '../times.ts';

const PASSED_ON: FieldType[] = ['json', 'widget', 'gallery', 'select'];

export function invalidValue(field: string, reason: string): Problem {
  return new Problem('validation_failed', `${field} ${reason}.`, { validation_errors: { [field]: reason } });
}

function toNumber({ name, references }: Field, value: Json): number {
  if (asText(value).trim() !== '' && Number.isFinite(Number(value))) return Number(value);
  throw invalidValue(
    name,
    references ? `takes ids, not names: look them up with list_rows on "${references}"` : 'must be a number',
  );
}

/** A value as WordPress will store it. Custom fields are validated only after the rest is saved, so a wrong type is caught here. */
export function spelt(shape: Shape, field: Field, value: Json): Json {
  const { name, type } = field;
  if (name === 'status' && value === '') throw invalidValue(name, 'cannot be empty');
  // As a number, 19.90 would lose its spelling.
  if (field.role === 'money') return asText(value);
  const isPlugins = name.includes('.') || !shape.readFields.some((read) => pathOf(read)[0] === name);
  const isUnset = value === null && (isPlugins || (type === 'date' && field.siteManaged));
  if (isPlugins && value === '' && (type === 'date' || type === 'number')) return null;
  if (PASSED_ON.includes(type) || isUnset) return value;
  if (type === 'file') return value ? toNumber(field, value) || null : null;
  if (type === 'reference') {
    if (!field.multiple) return value ? toNumber(field, value) : 0;
    const ids = [...new Set([value ?? []].flat().map((id) => toNumber(field, id)))];
    // A plugin shows its lists in their stored order.
    return isPlugins ? ids : ids.sort((a, b) => a - b);
  }
  if (type === 'number') return toNumber(field, value);
  if (type === 'boolean') {
    if (!/^(true|false|1|0)$/.test(JSON.stringify(value).replaceAll('"', '')))
      throw invalidValue(name, 'must be true or false');
    return [true, 'true', 1, '1'].includes(value as string);
  }
  const given = shape.rawFields.includes(name) && isObject(value) ? value.raw : (value ?? '');
  if (typeof given !== 'string' && typeof given !== 'number') throw invalidValue(name, 'must be text');
  const text = String(given);
  if (type === 'date') return siteTime(text, shape.zone);
  const isPlainSlug = name === 'slug' && /^[\p{Script=Hebrew}\w -]+$/u.test(text);
  return isPlainSlug ? encodeURI(text.trim().replaceAll(/[ -]+/g, '-')).toLowerCase() : text;
}
