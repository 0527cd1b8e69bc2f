import { asText } from '../../../common/json.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { Field, Panel } from '../../contract/panel.ts';
import { fieldsOf, lettersOf } from '../../contract/values.ts';
import { COLUMNS, FIELD_NAMES, ID_COLUMN, TABLES } from '../guesses.ts';
import { notesOf } from '../schema/schema.ts';
import { columnOf, holdsText, type SiteSql, type StoredRow, type Table, type TableColumn } from '../sql/site-sql.ts';
import type { Row } from './rows.ts';

/** The names are quoted, ready for a query. */
export type GalleryTable = { field: string; table: string; record: string; file: string; order: string };

/** Where a panel's records seem to be stored. Nothing read from it counts until {@link agreement} has confirmed it. */
export type RecordTable = {
  table: Table;
  stored: { field: Field; column: TableColumn }[];
  galleries: GalleryTable[];
};

export async function findMainTable(
  sql: SiteSql,
  { panel, page }: Panel['address'],
  stated?: string,
): Promise<Table | undefined> {
  const table = await sql.findTable(stated ? [stated] : page ? [`${panel}_${page}`, page, panel] : [panel]);
  return table && columnOf(table, [ID_COLUMN]) ? table : undefined;
}

export async function findRecordTable(sql: SiteSql, panel: Panel): Promise<RecordTable | undefined> {
  const table = await findMainTable(sql, panel.address, notesOf(panel).statedTable);
  if (!table) return undefined;
  const fields = readableFields(panel);
  const stored = fields.flatMap((field) => {
    const column = field.type === 'gallery' ? undefined : columnOf(table, [field.name]);
    return column && !/blob|binary|bit/.test(column.type) ? [{ field, column }] : [];
  });
  const galleries = await Promise.all(
    fields.filter((field) => field.type === 'gallery').map((field) => findGallery(sql, table, field.name)),
  );
  return { table, stored, galleries: galleries.filter((gallery) => gallery !== undefined) };
}

function readableFields(panel: Panel): Field[] {
  return [...fieldsOf(panel.schema).values()].filter((field) => !FIELD_NAMES.secret.test(field.name));
}

async function findGallery(sql: SiteSql, owner: Table, field: string): Promise<GalleryTable | undefined> {
  const table = await sql.findTable(TABLES.gallery(owner.name, field));
  if (!table) return undefined;
  const { record, file, position } = COLUMNS.gallery;
  const [recordColumn, fileColumn, order] = [record, file, position].map((names) => columnOf(table, names)?.name);
  if (!recordColumn || !fileColumn || !order) return undefined;
  return {
    field,
    table: quoteName(table.name),
    record: quoteName(recordColumn),
    file: quoteName(fileColumn),
    order: quoteName(order),
  };
}

/** Compares the cells that the panel lists with the stored row, in the text columns that can tell tables apart. */
export function agreement(row: Row, stored: StoredRow, columns: TableColumn[]): { same: number; different: number } {
  const tally = { same: 0, different: 0 };
  for (const column of columns.filter(holdsText)) {
    const [cell, value] = [row.cells[column.name], stored[column.name]];
    if (cell === undefined || value === undefined) continue;
    const [shown, kept] = [lettersOf(asText(cell)), lettersOf(value ?? '')];
    const isCut = /(…|\.\.\.)$/.test(asText(cell));
    if (shown === '' && kept === '') continue;
    const same = shown === kept || asText(cell) === value || (isCut && shown !== '' && kept.startsWith(shown));
    tally[same ? 'same' : 'different']++;
  }
  return tally;
}
