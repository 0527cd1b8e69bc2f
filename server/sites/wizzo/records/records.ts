import { batches } from '../../../common/pacing/batches.ts';
import type { Fields, Panel, RecordId, SiteRecord } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { FIELD_NAMES } from '../guesses.ts';
import { notesOf } from '../schema/schema.ts';
import { firstText, toId } from '../shapes.ts';
import type { SiteSql, StoredRow } from '../sql/site-sql.ts';
import { agreement, findRecordTable, type GalleryTable, type RecordTable } from './record-table.ts';
import { findRows, type Row } from './rows.ts';
import { fromStored } from './values.ts';

/** Requests that wait for a lane use up their time limit, so a long list is read in turns. */
const RECORDS_AT_ONCE = 60;

type Reading = { rows: Map<number, StoredRow>; galleries: [field: string, files: Map<number, RecordId[]>][] };

export function toRecord({ id, cells }: Row, values: Fields = {}): SiteRecord {
  const title = firstText(values, FIELD_NAMES.title) ?? firstText(cells, FIELD_NAMES.title) ?? `#${id}`;
  return { id, title, values, cells };
}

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
      return { record: toRecord(row, values), exact: values !== undefined };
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
