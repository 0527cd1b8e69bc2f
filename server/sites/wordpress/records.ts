import { gathering } from '../../common/pacing/gather.ts';
import { asObject, asText, type Json, type JsonObject } from '../../common/json.ts';
import { SiteUnavailable } from '../../common/problem.ts';
import type { Field, Fields, Panel, RecordId, SiteRecord } from '../contract/panel.ts';
import type { Site } from '../contract/site.ts';
import { LANES } from '../http/site-http.ts';
import type { Purpose } from './adapters/adapter.ts';
import { adaptersOf, ownerOf, recordsList } from './adapters/index.ts';
import { actionsFrom } from './adapters/statuses.ts';
import { RECORDS_PER_READ, readByIds } from './rest/by-id.ts';
import { readList } from './rest/paging.ts';
import type { Query, RestApi } from './rest/rest-api.ts';
import { optionLabel } from './schema/labels.ts';
import { type Shape, pathOf, shapeOf } from './schema/shape.ts';
import { plainText } from './text.ts';
import { withOffset } from './times.ts';

const MAX_CELL_LENGTH = 120;

function storedValue(shape: Shape, row: JsonObject, field: Field): Json | undefined {
  const [name, key] = pathOf(field.name);
  const value = row[name];
  if (key !== undefined) return asObject(value)[key];
  if (shape.rawFields.includes(name)) return asObject(value).raw;
  if (field.type === 'date' && typeof value === 'string') return withOffset(value, asText(row[`${name}_gmt`]));
  if (field.type === 'file') return value === 0 ? null : value;
  if (field.multiple && Array.isArray(value)) return value.toSorted((a, b) => Number(a) - Number(b));
  return value;
}

function cellOf({ type, options }: Field, value: Json): Json {
  if (options) return options.find((one) => one.value === value)?.label ?? optionLabel(asText(value));
  if (type === 'date') return asText(value).slice(0, 19);
  return typeof value === 'string' ? plainText(value, MAX_CELL_LENGTH) : value;
}

function withCells(panel: Panel, record: SiteRecord): SiteRecord {
  const shape = shapeOf(panel);
  const { values, cells } = record;
  for (const field of panel.schema.form?.fields ?? []) {
    const value = values[field.name];
    if (value != null && shape.cells.includes(field.name)) cells[field.name] = cellOf(field, value);
  }
  record.title = asText(cells[ownerOf(shape).titleField]) || `${shape.title} ${record.id}`;
  return record;
}

function fromRow(panel: Panel, row: JsonObject): SiteRecord {
  const shape = shapeOf(panel);
  const { actions } = ownerOf(shape);
  const fields = panel.schema.form?.fields ?? [];
  const values: Fields = {};
  for (const field of fields) {
    const value = storedValue(shape, row, field);
    if (value !== undefined) values[field.name] = value;
  }
  const record: SiteRecord = {
    id: row.id as RecordId,
    title: '',
    link: asText(row.link) || undefined,
    values,
    cells: {},
    actions: actionsFrom(actions, values.status).map(({ title }) => title),
    trashed: values.status === 'trash',
  };
  for (const adapter of adaptersOf(shape)) adapter.read?.(record, row, panel);
  return record;
}

export function toRecord(panel: Panel, row: JsonObject): SiteRecord {
  return withCells(panel, fromRow(panel, row));
}

/** The query that lists what this user can edit, with only the named fields. */
export function listQuery(shape: Shape, fields: string[]): Query {
  const { context = 'edit', statuses } = ownerOf(shape);
  const wanted = new Set(['id', ...fields.map((name) => pathOf(name)[0])]);
  return {
    context,
    status: statuses?.listed,
    // Otherwise WordPress counts and pages other people's records, then drops them from the page.
    author: shape.ownOnly ? shape.userId : undefined,
    _fields: shape.readFields.filter((name) => wanted.has(pathOf(name)[0])).join(),
  };
}

/** The query that reads whole records of every status, those in the trash too. */
export function readQuery(shape: Shape): Query {
  const { context = 'edit', statuses } = ownerOf(shape);
  return { context, status: statuses?.readable, _fields: shape.readFields.join() };
}

/** Whole records from the rows that {@link readQuery} gave. */
export async function recordsOf(
  api: RestApi,
  panel: Panel,
  rows: JsonObject[],
  purpose: Purpose = 'live',
): Promise<SiteRecord[]> {
  const records = rows.map((row) => fromRow(panel, row));
  if (records.length === 0) return records;
  for (const adapter of adaptersOf(shapeOf(panel))) await adapter.readMore?.(api, panel, records, purpose);
  return records.map((record) => withCells(panel, record));
}

export async function readRecords(
  api: RestApi,
  panel: Panel,
  ids: RecordId[],
  purpose?: Purpose,
): Promise<SiteRecord[]> {
  const shape = shapeOf(panel);
  return recordsOf(api, panel, await readByIds(api, recordsList(shape), readQuery(shape), ids), purpose);
}

/** Single records that are wanted at the same time share a request, since starting WordPress is most of its cost. */
export function recordReader(api: RestApi): Site['readRecords'] {
  const readers = new WeakMap<Panel['schema'], (id: RecordId) => Promise<SiteRecord[] | undefined>>();
  const readerOf = (panel: Panel): ((id: RecordId) => Promise<SiteRecord[] | undefined>) =>
    gathering({ lanes: LANES.read - 2, size: RECORDS_PER_READ }, async (ids: RecordId[]) => {
      const records = await readRecords(api, panel, ids).catch((error: unknown) => {
        // A record that breaks a plugin must not fail the others, so then each is read alone.
        if (ids.length === 1 || error instanceof SiteUnavailable) throw error;
      });
      return ids.map((id) => records?.filter((record) => String(record.id) === String(id)));
    });
  return async (panel, ids, extent) => {
    if (extent) return readRecords(api, panel, ids, extent);
    if (!readers.has(panel.schema)) readers.set(panel.schema, readerOf(panel));
    const shared = ids.length === 1 ? await readers.get(panel.schema)!(ids[0]!) : undefined;
    return shared ?? readRecords(api, panel, ids);
  };
}

export async function newestIds(api: RestApi, panel: Panel): Promise<RecordId[]> {
  const shape = shapeOf(panel);
  const list = recordsList(shape);
  const newest = list.paging === 'none' ? undefined : { count: RECORDS_PER_READ };
  const query = { ...listQuery(shape, []), ...(newest && { orderby: 'id', order: 'desc' }) };
  return (await readList(api, list, query, newest)).items.map(({ id }) => id as RecordId);
}
