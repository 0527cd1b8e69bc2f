import { unquoted } from '../../common/input/bounded-json.ts';
import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { nearest } from '../../common/input/suggest.ts';
import type { Field, Fields, GalleryEdit, PanelSchema, RecordId } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, writableNames } from '../../sites/contract/values.ts';
import { toRecordId } from '../model/placeholders.ts';

const MAX_OPTIONS_NAMED = 40;
const MAX_TEXT_LENGTH = 10_000_000;
const MAX_LIST_LENGTH = 10_000;
const TRUE_SPELLINGS = new Set(['true', '1']);
const FALSE_SPELLINGS = new Set(['false', '0', '']);

class Invalid extends Error {}

function scalar(value: Json, wanted: string): string | number | boolean | null {
  if (typeof value === 'object' && value !== null) throw new Invalid(`takes ${wanted}, not a list or an object`);
  return value;
}

function toId(value: Json, wanted = 'an id'): RecordId {
  const id = scalar(value, wanted);
  if (typeof id === 'boolean' || id === null) throw new Invalid(`takes ${wanted}`);
  return toRecordId(id);
}

function toStorageId(value: Json): RecordId {
  const id = toId(value, 'a storage_id');
  if (!Number.isInteger(id)) throw new Invalid('takes a storage_id from import_media or search_media');
  return id;
}

function bounded(list: Json[]): Json[] {
  if (list.length > MAX_LIST_LENGTH) throw new Invalid(`takes ${MAX_LIST_LENGTH} items at most`);
  return list;
}

function toGalleryEdit(value: Json): GalleryEdit {
  const parts = Array.isArray(value) ? { add: value } : value;
  const shape = 'takes [ids] to add, or {add, remove, order} with lists of storage ids';
  if (!isObject(parts) || Object.keys(parts).some((key) => !['add', 'remove', 'order'].includes(key)))
    throw new Invalid(shape);
  const list = (ids: Json | undefined): RecordId[] => {
    if (ids != null && !Array.isArray(ids)) throw new Invalid(shape);
    return bounded(ids ?? []).map(toStorageId);
  };
  return { add: list(parts.add), remove: list(parts.remove), order: list(parts.order) };
}

function toOption(options: NonNullable<Field['options']>, value: Json): Json {
  const typed = scalar(value, 'one option');
  const text = typeof typed === 'boolean' ? String(Number(typed)) : String(typed ?? '');
  const byKey = options.find((option) => String(option.value) === text);
  if (byKey) return byKey.value;
  // Lists show labels, so that is what an agent is likely to send back.
  const [byLabel, another] = options.filter((option) =>
    [option.label, String(option.value)].some((name) => name.toLowerCase() === text.toLowerCase()),
  );
  if (byLabel && !another) return byLabel.value;
  // A record that is still queued is not among the options yet.
  if (text === '' || /^-\d{4,}$/.test(text)) return toRecordId(text);
  const named = options.slice(0, MAX_OPTIONS_NAMED).map((option) => `${option.value} (${option.label})`);
  const guess = nearest(
    text,
    options.flatMap((option) => [String(option.value), option.label]),
  );
  throw new Invalid(
    `has no option "${text.slice(0, 80)}"${guess ? `; did you mean "${guess}"?` : '.'} Options: ${named.join(', ')}`,
  );
}

function toSingle(field: Field, value: Json): Json {
  if (field.options?.length && field.type !== 'boolean' && field.type !== 'widget')
    return toOption(field.options, value);
  switch (field.type) {
    case 'file':
      return isEmpty(value) || value === 0 || value === '0' ? null : toStorageId(value);
    case 'reference':
      return isEmpty(value) ? value : toId(value);
    case 'boolean': {
      const text = String(scalar(value, 'true or false') ?? '').toLowerCase();
      if (!TRUE_SPELLINGS.has(text) && !FALSE_SPELLINGS.has(text)) throw new Invalid('takes true or false');
      return TRUE_SPELLINGS.has(text);
    }
    case 'number': {
      const number = scalar(value, 'a number');
      if (typeof number === 'string' && !/^(-?\d+(\.\d+)?)?$/.test(number))
        throw new Invalid('takes a number, such as 1234.5');
      return typeof number === 'boolean' ? Number(number) : number;
    }
    case 'json':
    case 'widget':
      return value;
    default: {
      const text = scalar(value, 'text');
      if (text === null && field.type === 'date') return null;
      const spelt = typeof text === 'boolean' ? String(Number(text)) : String(text ?? '');
      if (!spelt.isWellFormed()) throw new Invalid('holds half of an emoji or other character; send the whole of it');
      return spelt;
    }
  }
}

function toValue(field: Field, value: Json): Json {
  if (field.readOnly) throw new Invalid('is read-only');
  if (typeof value === 'string' && value.length > MAX_TEXT_LENGTH)
    throw new Invalid(`takes ${MAX_TEXT_LENGTH} characters at most`);
  if (field.type === 'gallery') return toGalleryEdit(unquoted(value));
  if (!field.multiple || field.type === 'widget' || field.type === 'json') return toSingle(field, value);
  if (isEmpty(value)) return [];
  const list = unquoted(value);
  const items = (given: Json): Json[] => bounded([given].flat()).map((item) => toSingle(field, item));
  if (!isObject(list)) return items(list);
  if (Object.keys(list).some((key) => key !== 'add' && key !== 'remove'))
    throw new Invalid('takes the whole new list, or {add, remove} with lists');
  return { add: items(list.add ?? []), remove: items(list.remove ?? []) };
}

/** Also a field's aliases, `{meta: {price}}` for `meta.price`, and a compound field's own parts. */
function namedValues(fields: Map<string, Field>, input: JsonObject): [string, Json][] {
  return Object.entries(input).flatMap(([key, value = null]): [string, Json][] => {
    if (fields.has(key)) return [[key, value]];
    const aliased = fields.values().find(({ aliases }) => aliases?.includes(key));
    if (aliased) return [[aliased.name, value]];
    const parts = isObject(value) ? Object.entries(value) : [];
    if (parts.length === 0) return [[key, value]];
    return parts.map(([part, inner = null]) => [fields.get(part)?.partOf === key ? part : `${key}.${part}`, inner]);
  });
}

/** Checks what was typed against the form, and gives it by field name with one spelling for each type. */
export function checkedFields(schema: PanelSchema, input: JsonObject, isInsert: boolean): Fields {
  const known = fieldsOf(schema);
  const fields: Fields = {};
  const unknown: string[] = [];
  const errors: Record<string, string> = {};
  for (const [name, value] of namedValues(known, input)) {
    const field = known.get(name);
    try {
      if (!field) unknown.push(name.slice(0, 100));
      else if (Object.hasOwn(fields, name)) errors[name] = 'was given twice';
      else fields[name] = toValue(field, value);
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      errors[name] = error.message;
    }
  }
  const empty = [...known.values()]
    .filter(({ name, required }) => required && !errors[name] && (isInsert || name in fields) && isEmpty(fields[name]))
    .map((field) => field.name);
  if (unknown.length + empty.length + Object.keys(errors).length === 0) return fields;

  const valid = writableNames(schema);
  const faults = [
    ...unknown.slice(0, 10).map((name) => {
      if (name === 'id') return '"id" is not a field (to update a record, give id beside fields)';
      const guess = nearest(name, valid);
      return `"${name}" is not a field${guess ? ` (did you mean "${guess}"?)` : ''}`;
    }),
    ...empty.map((name) => `"${name}" is required`),
    ...Object.entries(errors).map(([name, error]) => `"${name}" ${error}`),
  ];
  throw new Problem('validation_failed', `Nothing was saved: ${faults.join('; ')}. Correct that and try again.`, {
    validation_errors: errors,
    required_but_empty: empty,
    unknown_fields: unknown.slice(0, 100),
    valid_fields: unknown.length > 0 ? valid : undefined,
  });
}
