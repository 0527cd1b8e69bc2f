import { asText, parseJson, type Json } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Field } from '../../contract/panel.ts';
import { splitTime } from '../../contract/typed-time.ts';
import { isOn, toId } from '../shapes.ts';

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?$/;

/** The one spelling of a stored value. A form cannot tell NULL from empty, so each type has a single empty value. */
export function fromStored(field: Field, stored: string | null): Json {
  const text = stored ?? '';
  switch (field.type) {
    case 'text':
    case 'html':
    case 'color':
      return text;
    case 'boolean':
      return toId(text || '0');
    case 'number':
      return spellNumber(text);
    case 'file':
    case 'reference':
      // 0 means none, unless the form offers it.
      return toId(text) || (text === '0' && field.options?.some(({ value }) => value === 0) ? 0 : null);
    case 'select':
      return text === '' ? null : toId(text);
    case 'date':
      return text || null;
    default: {
      const parsed = parseJson(text);
      return typeof parsed === 'object' && parsed !== null ? parsed : text || null;
    }
  }
}

/** What {@link fromStored} will give once the site has stored this value. */
export function asStored(field: Field, value: Json, columnType?: string): Json {
  if (field.type === 'gallery') return value;
  if (typeof value === 'object' && value !== null) {
    if (field.type === 'widget') return value;
    throw new Problem('invalid_value', `"${field.name}" takes a single value, not a list or an object.`, {
      field: field.name,
    });
  }
  if (field.type === 'boolean' && typeof value !== 'number' && !PLAIN_NUMBER.test(asText(value))) {
    if (typeof value !== 'string' || /^(true|false|)$/.test(value)) return Number(isOn(value));
    throw new Problem('invalid_value', `"${field.name}" takes 1 or 0.`, { field: field.name });
  }
  const text = typeof value === 'boolean' ? String(Number(value)) : asText(value);
  return fromStored(field, field.type === 'date' ? spellDate(field, text, columnType) : text);
}

/** A number only where it prints as the same digits, apart from a decimal's trailing zeros. */
function spellNumber(text: string): Json {
  const digits = text.includes('.') ? text.replace(/\.?0{0,30}$/, '') : text;
  return PLAIN_NUMBER.test(text) && String(Number(text)) === digits ? Number(text) : text || null;
}

function spellDate(field: Field, text: string, columnType = ''): string {
  const { day, clock, offset } = splitTime(text);
  if (offset) {
    const message = `"${field.name}" is kept in the site's own time, with no time zone. Send it as YYYY-MM-DD HH:MM:SS.`;
    throw new Problem('invalid_value', message, { field: field.name });
  }
  return day && /^(datetime|timestamp)/.test(columnType) ? `${day} ${clock}` : text;
}

/** A field as `save_record` and the form take it. */
export function toFormEntry(field: Field, value: Json): [name: string, value: Json] {
  if (field.type === 'file') return value === null ? [field.name, ''] : [`${field.name}_sid`, value];
  return [field.name, value ?? ''];
}
