import { batches } from '../../../common/batches.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { Fields, Panel, RecordId, SiteRecord } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { FIELD_NAMES } from '../guesses.ts';
import { formFields, notesOf } from '../schema.ts';
import { firstText, toId } from '../shapes.ts';
import { contains, holdsText, ID, type SiteSql, type StoredRow } from '../sql/site-sql.ts';
import { agreement, findRecordTable, type GalleryTable, type RecordTable } from './record-table.ts';
import { findRows, newestFirst, type Row } from './rows.ts';
import { fromStored } from './values.ts';

const MAX_SEARCHED_PAGES = 10;
/** Requests that wait for a lane use up their time limit, so a long list is read in turns. */
const RECORDS_AT_ONCE = 60;

type Reading = { rows: Map<number, StoredRow>; galleries: [field: string, files: Map<number, RecordId[]>][] };

export async function readRecords(gateway: Gateway, panel: Panel, ids: RecordId[]): Promise<SiteRecord[]> {
  const records: SiteRecord[] = [];
  for (const run of batches(ids, RECORDS_AT_ONCE)) records.push(...(await readTogether(gateway, panel, run)));
  return records;
}

async function readTogether(gateway: Gateway, panel: Panel, ids: RecordId[]): Promise<SiteRecord[]> {
  const source = await findRecordTable(gateway.sql, panel);
  const attempt = async (wanted: RecordId[]): Promise<{ record: SiteRecord; exact: boolean }[]> => {
    // The two are asked for at once to save a round trip; only rows that the panel lists leave this function.
    const [rows, reading] = await Promise.all([
      findRows(gateway, panel, wanted),
      source && read(gateway.sql, source, wanted),
    ]);
    return rows.map((row) => {
      const values = source && reading && confirmedValues(panel, source, row, reading);
      const title = firstText(values, FIELD_NAMES.title) ?? firstText(row.cells, FIELD_NAMES.title) ?? `#${row.id}`;
      return { record: { id: row.id, title, values: values ?? {}, cells: row.cells }, exact: values !== undefined };
    });
  };
  const results = await attempt(ids);

  // A colleague's save between the two answers looks like the wrong table, but not twice.
  const doubtful = source ? results.filter(({ exact }) => !exact).map(({ record }) => record.id) : [];
  const again = doubtful.length > 0 ? await attempt(doubtful) : [];
  return results.flatMap(({ record, exact }) =>
    exact || !source ? record : (again.find((retried) => retried.record.id === record.id)?.record ?? []),
  );
}

async function read(sql: SiteSql, source: RecordTable, wanted: RecordId[]): Promise<Reading | undefined> {
  const ids = wanted.map(toId).filter((id) => typeof id === 'number');
  if (ids.length === 0) return undefined;
  try {
    const columns = source.stored.map(({ column }) => column);
    const [rows, galleries] = await Promise.all([
      sql.readRows(source.table, columns, ids),
      Promise.all(source.galleries.map((gallery) => readGallery(sql, gallery, ids))),
    ]);
    return { rows, galleries };
  } catch (error) {
    // The table, or our right to read it, may have changed.
    sql.forgetTables();
    throw error;
  }
}

async function readGallery(sql: SiteSql, gallery: GalleryTable, ids: number[]): Promise<Reading['galleries'][number]> {
  const links = await sql.selectAll(
    `${gallery.record} AS r, ${gallery.file} AS f`,
    `${gallery.table} WHERE ${gallery.record} IN (${ids.join(', ')})`,
    `${gallery.record}, ${gallery.order}, ${gallery.file}`,
  );
  const byRecord = Map.groupBy(links, (link) => Number(link.r));
  return [gallery.field, new Map([...byRecord].map(([id, files]) => [id, files.map((link) => toId(link.f))]))];
}

function confirmedValues(panel: Panel, source: RecordTable, row: Row, reading: Reading): Fields | undefined {
  const stored = reading.rows.get(Number(row.id));
  if (!stored) return undefined;
  const plainText = source.stored.filter(({ field }) => field.type === 'text').map(({ column }) => column);
  const { same, different } = agreement(row, stored, plainText);
  // A panel may decorate a cell, which is borne only where the site itself has named the table.
  const confirmed = notesOf(panel).statedTable ? same >= different : same > 0 && different === 0;
  if (!confirmed) return undefined;

  const values: Fields = {};
  for (const { field, column } of source.stored) {
    const text = stored[column.name];
    if (text !== undefined) values[field.name] = fromStored(field, text);
  }
  for (const [field, files] of reading.galleries) values[field] = files.get(Number(row.id)) ?? [];
  return values;
}

/** Newest first, and more than `limit` if there are more. */
export async function idsWhere(
  sql: SiteSql,
  source: RecordTable,
  conditions: string[],
  limit: number,
): Promise<RecordId[]> {
  if (conditions.length === 0) return [];
  const rows = await sql.selectAll(
    `${ID} AS id`,
    `${quoteName(source.table.name)} WHERE ${conditions.join(' OR ')}`,
    `${ID} DESC`,
    limit + 1,
  );
  return rows.map((row) => toId(row.id));
}

export async function findRecords(
  gateway: Gateway,
  panel: Panel,
  spellings: string[],
  limit: number,
): Promise<{ records: SiteRecord[]; unsearched: string[] }> {
  const name = panel.address.panel;
  const source = await findRecordTable(gateway.sql, panel);
  const columns = source?.stored.filter(({ column }) => holdsText(column)) ?? [];
  const conditions = columns.flatMap(({ column }) => spellings.map((text) => contains(column.name, text)));
  // The panel is asked in any case: even "nothing found" tells something of a table that it may refuse.
  const [ids] = source
    ? await Promise.all([idsWhere(gateway.sql, source, conditions, limit), gateway.listRows(panel, newestFirst())])
    : [await searchTable(gateway, panel, spellings, limit)];
  const records = await readRecords(gateway, panel, ids.slice(0, limit));

  const unread = formFields(panel).filter(
    (field) =>
      ['text', 'html', 'widget'].includes(field.type) &&
      (!source?.stored.some((each) => each.field.name === field.name) ||
        records.some(({ values }) => !(field.name in values))),
  );
  const unsearched = [];
  if (!source)
    unsearched.push(`${name}: only what the panel's own search finds, since this connection cannot read whole records`);
  else if (unread.length > 0) unsearched.push(`${name}: the fields ${unread.map((field) => field.name).join(', ')}`);
  if (ids.length > limit) unsearched.push(`${name}: matches beyond the newest ${limit} records`);
  return { records, unsearched };
}

async function searchTable(gateway: Gateway, panel: Panel, spellings: string[], limit: number): Promise<RecordId[]> {
  const ids = new Set<RecordId>();
  for (const search of spellings) {
    for (let pageNumber = 1; pageNumber <= MAX_SEARCHED_PAGES && ids.size <= limit; pageNumber++) {
      const page = await gateway.listRows(panel, { pageNumber, search, filters: {}, withActions: false });
      for (const row of page.rows) ids.add(row.id);
      if (!page.paging.has_more) break;
    }
  }
  return [...ids];
}
