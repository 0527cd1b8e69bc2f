import { canonicalJson, isObject, type Json, type JsonObject } from '../../common/json.ts';
import type { Field, GalleryEdit, PanelSchema, RecordId } from './panel.ts';
import { sameTime, splitTime } from './typed-time.ts';

export function isEmpty(value: Json | undefined): boolean {
  return value == null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0);
}

/** PHP hands numbers and booleans back as text, so those spellings count as one value. Text is compared byte for byte. */
function comparable(value: Json | undefined): Json {
  if (value == null || isEmpty(value)) return '';
  if (Array.isArray(value)) return value.map(comparable);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, comparable(inner)]));
  return typeof value === 'string' ? value : String(Number(value));
}

export function sameValue(a: Json | undefined, b: Json | undefined, field?: Pick<Field, 'multiple' | 'type'>): boolean {
  if (a === b) return true;
  if (field?.type === 'date' && typeof a === 'string' && typeof b === 'string') return sameTime(a, b);
  const spelt = (value: Json | undefined): string => {
    if (field?.multiple && field.type !== 'gallery' && Array.isArray(value) && value.length > 0) {
      return canonicalJson(value.map((item) => canonicalJson(comparable(item))).sort());
    }
    const plain = comparable(value);
    return typeof plain === 'string' ? plain : canonicalJson(plain);
  };
  return spelt(a) === spelt(b);
}

/** What is left of a text without its markup, spaces and punctuation, which sites tidy. */
export function lettersOf(text: string): string {
  return text.replace(/<[^<>]*>|&#?\w+;|[^\p{L}\p{N}]/gu, '');
}

const fieldMaps = new WeakMap<PanelSchema, Map<string, Field>>();

/** The form's fields, and the editable columns that the form lacks. */
export function fieldsOf(schema: PanelSchema): Map<string, Field> {
  const known = fieldMaps.get(schema);
  if (known) return known;
  const fields = new Map<string, Field>(schema.form?.fields.map((field) => [field.name, field]));
  for (const { name, label, editable, role } of schema.table?.columns ?? []) {
    if (editable && !fields.has(name)) fields.set(name, { name, label, type: 'text', role });
  }
  fieldMaps.set(schema, fields);
  return fields;
}

export function fieldFor(schema: PanelSchema, purpose: Field['purpose']): string | undefined {
  return schema.form?.fields.find((field) => field.purpose === purpose)?.name;
}

/** A date without an offset is read in the site's time zone, which may have changed since the schema was cached. */
export function holdsLocalTime(schema: PanelSchema, values: JsonObject): boolean {
  const isLocal = (value: Json | undefined): boolean => typeof value === 'string' && !splitTime(value).offset;
  return Object.entries(values).some(([name, value]) => fieldsOf(schema).get(name)?.timeZone && isLocal(value));
}

export function writableNames(schema: PanelSchema): string[] {
  return [...fieldsOf(schema).values()].flatMap((field) => (field.readOnly ? [] : [field.name]));
}

function idList(value: Json | undefined): RecordId[] {
  return Array.isArray(value) ? (value as RecordId[]) : [];
}

export function editedGallery(before: Json | undefined, { add, remove, order }: GalleryEdit): RecordId[] {
  const kept = new Set([...idList(before), ...add]);
  for (const id of remove) kept.delete(id);
  return [...new Set([...order.filter((id) => kept.has(id)), ...kept])];
}

export function galleryEditBetween(from: Json | undefined, to: Json | undefined): GalleryEdit {
  const [present, wanted] = [new Set(idList(from)), new Set(idList(to))];
  return { add: [...wanted.difference(present)], remove: [...present.difference(wanted)], order: [...wanted] };
}

export function textFields(schema: PanelSchema): Field[] {
  return [...fieldsOf(schema).values()].filter(({ type }) => ['text', 'html', 'json', 'widget'].includes(type));
}
