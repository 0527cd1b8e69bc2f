import { gathering } from '../../common/gather.ts';
import { asObject, asText, type Json, type JsonObject, isObject, pick } from '../../common/json.ts';
import { SiteUnavailable } from '../../common/problem.ts';
import type { Field, Fields, Panel, RecordId, SiteRecord } from '../contract/panel.ts';
import { LANES } from '../http/site-http.ts';
import { actionTitles } from './actions.ts';
import { RECORDS_PER_READ, readByIds } from './rest/by-id.ts';
import { readList } from './rest/paging.ts';
import type { Query, RestApi } from './rest/rest-api.ts';
export { RECORDS_PER_READ, isNumericId } from './rest/by-id.ts';
import { optionLabel } from './schema/fields.ts';
import { FAMILIES, INACTIVE_SIDEBAR, type Shape, WIDGET_TEXTS, listOf, shapeOf } from './schema/shape.ts';
import { plainText } from './text.ts';

const MAX_CELL_LENGTH = 120;

/** Splits `meta.price` at its first dot; a key may hold more. */
export function pathOf(name: string): [string, string | undefined] {
  const dot = name.indexOf('.');
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}

export function otherWidgetSettings(settings: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => !WIDGET_TEXTS.includes(key)));
}

function storedValue(shape: Shape, item: JsonObject, field: Field): Json | undefined {
  const [name, key] = pathOf(field.name);
  const value = item[name];
  if (shape.family === 'widget' && name === 'instance') {
    const settings = asObject(value).raw;
    if (!isObject(settings)) return undefined;
    return key === undefined ? otherWidgetSettings(settings) : (settings[key] ?? null);
  }
  // WordPress answers null for a custom field whose stored value does not fit its declared type.
  if (name === 'meta' && key !== undefined) return asObject(value)[key] ?? undefined;
  if (key !== undefined) return asObject(value)[key];
  if (shape.rawFields.includes(name)) return asObject(value).raw;
  // A plain link has no target; WordPress fills in the item's own id.
  if (shape.family === 'menu_item' && name === 'object_id' && item.type === 'custom') return 0;
  if (field.type === 'file') return value === 0 ? null : value;
  if (field.multiple && Array.isArray(value)) return value.toSorted((a, b) => Number(a) - Number(b));
  return value;
}

/**
 * WordPress does not say whether a draft has a date of its own. One without shows the time of its last save, as does
 * one that was made with a date and never edited; that date, being typed, is on the minute.
 */
function isUndatedDraft({ status, date, modified }: Fields): boolean {
  return (status === 'draft' || status === 'pending') && date === modified && !asText(date).endsWith(':00');
}

export function toRecord(panel: Panel, item: JsonObject): SiteRecord {
  const shape = shapeOf(panel);
  const values: Fields = {};
  const cells: Fields = {};
  for (const field of panel.schema.form?.fields ?? []) {
    const value = storedValue(shape, item, field);
    if (value === undefined) continue;
    values[field.name] = value;
    if (!shape.cells.includes(field.name) || value === null) continue;
    const label =
      field.options && (field.options.find((one) => one.value === value)?.label ?? optionLabel(asText(value)));
    cells[field.name] = label ?? (typeof value === 'string' ? plainText(value, MAX_CELL_LENGTH) : value);
  }
  const id = item.id as RecordId;
  const title = shape.family === 'widget' ? cells['instance.title'] : (cells.title ?? cells.name ?? cells.content);
  return {
    id,
    title: asText(title) || `${shape.title} ${id}`,
    link: asText(item.link) || undefined,
    values,
    cells,
    actions: actionTitles(shape.family, values.status),
    trashed: values.status === 'trash' || values.sidebar === INACTIVE_SIDEBAR,
    unset: shape.family === 'post' && isUndatedDraft(values) ? ['date'] : undefined,
    driverNotes: {
      ...pick(item, ['modified_gmt', 'author_ip', 'author_user_agent']),
      isProtected: item.password ? true : undefined,
    },
  };
}

/** The query that lists what this user can edit, with only the named fields. */
export function listQuery(shape: Shape, fields: string[]): Query {
  const { context, listed } = FAMILIES[shape.family];
  const wanted = new Set(['id', ...fields.map((name) => pathOf(name)[0])]);
  return {
    context,
    status: listed,
    // Otherwise WordPress counts and pages other people's records, then drops them from the page.
    author: shape.ownOnly ? shape.userId : undefined,
    _fields: shape.readFields.filter((name) => wanted.has(pathOf(name)[0])).join(),
  };
}

export async function readWholeList(api: RestApi, panel: Panel): Promise<SiteRecord[]> {
  const shape = shapeOf(panel);
  const { items } = await readList(api, listOf(shape), listQuery(shape, shape.readFields));
  return items.map((item) => toRecord(panel, item));
}

/** The query that reads whole records of every status, those in the trash too. */
export function readQuery(shape: Shape): Query {
  const { context, readable } = FAMILIES[shape.family];
  return { context, status: readable, _fields: shape.readFields.join() };
}

/** Whole records from the rows that {@link readQuery} gave. */
export async function recordsOf(_api: RestApi, panel: Panel, items: JsonObject[]): Promise<SiteRecord[]> {
  return items.map((item) => toRecord(panel, item));
}

export async function readRecords(api: RestApi, panel: Panel, ids: RecordId[]): Promise<SiteRecord[]> {
  const shape = shapeOf(panel);
  return recordsOf(api, panel, await readByIds(api, listOf(shape), readQuery(shape), ids));
}

/** Single records that are wanted at the same time share a request, since starting WordPress is most of its cost. */
export function recordReader(api: RestApi): (panel: Panel, ids: RecordId[]) => Promise<SiteRecord[]> {
  const readers = new WeakMap<Panel['schema'], (id: RecordId) => Promise<SiteRecord[] | undefined>>();
  const readerOf = (panel: Panel): ((id: RecordId) => Promise<SiteRecord[] | undefined>) =>
    gathering({ lanes: LANES.read - 2, size: RECORDS_PER_READ }, async (ids: RecordId[]) => {
      const records = await readRecords(api, panel, ids).catch((error: unknown) => {
        // A record that breaks a plugin must not fail the others, so then each is read alone.
        if (ids.length === 1 || error instanceof SiteUnavailable) throw error;
      });
      return ids.map((id) => records?.filter((record) => String(record.id) === String(id)));
    });
  return async (panel, ids) => {
    if (!readers.has(panel.schema)) readers.set(panel.schema, readerOf(panel));
    const shared = ids.length === 1 ? await readers.get(panel.schema)!(ids[0]!) : undefined;
    return shared ?? readRecords(api, panel, ids);
  };
}

export async function newestIds(api: RestApi, panel: Panel): Promise<RecordId[]> {
  const shape = shapeOf(panel);
  if (FAMILIES[shape.family].unpaged) return (await readWholeList(api, panel)).map(({ id }) => id);
  const query = { ...listQuery(shape, []), orderby: 'id', order: 'desc' };
  return (await readList(api, listOf(shape), query, { count: RECORDS_PER_READ })).items.map(({ id }) => id as RecordId);
}
