import { asList, asObject, asText, isObject, type Json, type JsonObject } from '../../../../../common/json.ts';
import { isEmpty } from '../../../../contract/values.ts';

// ACF reads many values in a spelling that it refuses to take back. Its REST schema tells which.

export type Kind = 'file' | 'gallery' | 'relation' | 'choice' | 'number' | 'boolean' | 'text' | 'rows' | 'group';

export function kindOf({ type, items, enum: options }: JsonObject): Kind {
  const types = [type].flat().filter((one) => one !== 'null');
  const item = asObject(items);
  if (options || item.enum) return 'choice';
  if (types.includes('array')) {
    if (item.type === 'number') return 'gallery';
    return item.type === 'integer' ? 'relation' : 'rows';
  }
  const kinds: Record<string, Kind> = { integer: 'file', number: 'number', boolean: 'boolean', object: 'group' };
  return kinds[asText(types[0])] ?? 'text';
}

export function isSingle(schema: JsonObject): boolean {
  return schema.maxItems === 1 || !schema.items;
}

/** The kinds of the field and of everything in it. */
export function kindsIn(schema: JsonObject): Kind[] {
  const item = asObject(schema.items);
  const parts = [schema, item, ...asList(item.oneOf)].flatMap((one) =>
    Object.values(asObject(asObject(one).properties)),
  );
  return [kindOf(schema), ...parts.flatMap((part) => kindsIn(asObject(part)))];
}

/** A repeater's rows have one layout, and flexible content's have one of several. */
function layoutOf({ items }: JsonObject, row: Json): JsonObject {
  const pattern = `^${asText(asObject(row).acf_fc_layout)}$`;
  const layouts = asList(asObject(items).oneOf).map(asObject);
  return (
    layouts.find(({ properties }) => asObject(asObject(properties).acf_fc_layout).pattern === pattern) ??
    asObject(items)
  );
}

function mapParts(value: Json, schema: JsonObject, convert: (part: Json, schema: JsonObject) => Json): Json {
  if (Array.isArray(value)) return value.map((row) => mapParts(row, layoutOf(schema, row), convert));
  if (!isObject(value)) return value;
  const parts = Object.entries(value).map(([key, part = null]) => {
    const own = asObject(schema.properties)[key];
    return [key, isObject(own) ? convert(part, own) : part];
  });
  return Object.fromEntries(parts) as JsonObject;
}

/** A picture may be read as an object of two kilobytes. */
const idOf = (value: Json): number | null => Number(isObject(value) ? (value.id ?? value.ID) : value) || null;

/** One spelling for each value, whether it comes from the site or from an agent. */
export function tidied(value: Json, schema: JsonObject): Json {
  const kind = kindOf(schema);
  if (kind === 'boolean') return value ?? false;
  const items = value === false || isEmpty(value) ? [] : [value].flat();
  switch (kind) {
    case 'file':
      return idOf(value);
    case 'gallery':
      return items.flatMap((item) => idOf(item) ?? []);
    case 'relation':
      return isSingle(schema) ? idOf(items[0] ?? null) : items.flatMap((item) => idOf(item) ?? []);
    case 'choice':
      return isSingle(schema) ? (items[0] ?? '') : items;
    case 'number':
      return items.length > 0 ? value : null;
    case 'text':
      return items.length > 0 ? value : '';
    case 'rows':
      return items.length > 0 ? mapParts(value, schema, tidied) : [];
    case 'group':
      return items.length > 0 ? mapParts(value, schema, tidied) : null;
  }
}

/** ACF takes one backslash off whatever it is sent. */
function slashed(value: Json): Json {
  return typeof value === 'string' ? value.replaceAll('\\', '\\\\') : value;
}

/** A tidied value as ACF takes it. Null would bring a text's default back, and other fields take nothing else for empty. */
export function sendable(value: Json, schema: JsonObject): Json {
  const kind = kindOf(schema);
  if (!isEmpty(value)) return slashed(mapParts(value, schema, sendable));
  if (kind === 'text') return schema.format ? null : '';
  return (kind === 'rows' || kind === 'gallery') && !schema.minItems ? [] : null;
}
