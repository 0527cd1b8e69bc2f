import type { Database } from '../database/database.ts';
import { characters, decodeJson, integer, isObject, text } from '../php.ts';
import type { Field, Options } from './definition.ts';

const REQUIRED = 'שדה חובה';
const LINE_CHARACTERS = 255;
const TEXT_BYTES = 65_535;

export async function optionsOf(db: Database, field: Field): Promise<Options | undefined> {
  if (!field.optionsFrom) return field.options;
  const rows = await db.query(`SELECT id, title FROM ${field.optionsFrom} ORDER BY id`);
  return Object.fromEntries(rows.map((row) => [text(row.id), text(row.title)]));
}

function fullDate(posted: string): string {
  return posted.replace('T', ' ') + '0000-00-00 00:00:00'.slice(posted.length);
}

function isDate(posted: string): boolean {
  const iso = fullDate(posted).replace(' ', 'T');
  return new Date(`${iso}Z`).toJSON() === `${iso}.000Z`;
}

/** What is wrong with a posted value, if anything. */
export async function faultOf(db: Database, field: Field, posted: string): Promise<string | undefined> {
  if (field.required && posted.trim() === '') return REQUIRED;
  if (posted === '') return undefined;
  switch (field.type) {
    case 'text':
      return characters(posted).length > LINE_CHARACTERS ? `At most ${LINE_CHARACTERS} characters` : undefined;
    case 'textarea':
      return Buffer.byteLength(posted) > TEXT_BYTES ? 'Too long' : undefined;
    case 'number':
      return /^-?\d{1,9}$/.test(posted) ? undefined : 'Must be a whole number';
    case 'color':
      return /^#[\da-f]{6}$/i.test(posted) ? undefined : 'Must be a colour such as #1c64b4';
    case 'date':
      return isDate(posted) ? undefined : 'Must be a date such as 2026-03-31 18:00:00';
    case 'select':
      return Object.hasOwn((await optionsOf(db, field)) ?? {}, posted) ? undefined : 'Not one of the options';
    case 'file':
      return posted === '0' || (await db.find('CRM_storage', integer(posted))) ? undefined : 'No such file';
    default:
      return undefined;
  }
}

export function storedValue(field: Field, posted: string): string | null {
  switch (field.type) {
    case 'number':
    case 'file':
      return String(integer(posted));
    case 'checkbox':
      return posted === '' || posted === '0' ? '0' : '1';
    case 'date':
      return posted ? fullDate(posted) : null;
    case 'custom':
      return JSON.stringify(widgetItems(posted));
    default:
      return posted;
  }
}

export function widgetItems(posted: string): string[] {
  const list = decodeJson(posted);
  return (Array.isArray(list) ? list.map(text) : posted.split(',').map((item) => item.trim())).filter(Boolean);
}

/** `posted` is the JSON of a list to add, or of `{add, remove, order}`. */
export async function editGallery(db: Database, table: string, itemId: number, posted: string): Promise<void> {
  const decoded = decodeJson(posted);
  const edit = isObject(decoded) ? decoded : { add: decoded };
  const ids = (list: unknown): number[] => (Array.isArray(list) ? list.map(integer) : []);
  const rows = await db.query(`SELECT storage_id FROM ${table} WHERE item_id = ? ORDER BY ord`, [itemId]);
  const files = new Set(rows.map((row) => Number(row.storage_id)));
  for (const id of ids(edit.add)) if (await db.find('CRM_storage', id)) files.add(id);
  for (const id of ids(edit.remove)) files.delete(id);
  const ordered = new Set([...ids(edit.order).filter((id) => files.has(id)), ...files]);
  await db.query(`DELETE FROM ${table} WHERE item_id = ?`, [itemId]);
  for (const [ord, id] of [...ordered].entries()) await db.insert(table, { item_id: itemId, storage_id: id, ord });
}
