import { Problem } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/media-store.ts';
import { type Columns, matchColumns, type SheetPart } from './columns.ts';
import { readTables, type Table } from './tables.ts';

const ROWS_SEARCHED_FOR_HEADINGS = 30;
const SAMPLE_ROWS = 5;

export type SheetChoice = { path: string; encoding?: string; columns?: Columns };

export type Attachment = { panel: string; record: string; field: string };

/** `row` is the number that a spreadsheet shows. */
export type SheetRow = { row: number; file: string; caption: MediaCaption; attach?: Attachment };

export type Sheet = { headings: string[]; columns: Columns; sample: string[][]; rows: SheetRow[] };

const filled = (cells: string[]): string[] => cells.filter((cell) => cell.trim());

/** The row that reads most like headings, in whichever table; failing that, the first of the widest rows. */
function findHeadings(tables: Table[]): { table: Table; at: number } | undefined {
  let best: { table: Table; at: number; score: number } | undefined;
  for (const table of tables) {
    for (const [at, cells] of table.rows.slice(0, ROWS_SEARCHED_FOR_HEADINGS).entries()) {
      const known = Object.keys(matchColumns(cells)).length;
      const score = known > 0 ? known * 1000 + Math.min(cells.length, 2) : Math.min(filled(cells).length, 999);
      if (score > (best?.score ?? 0)) best = { table, at, score };
    }
  }
  return best;
}

function toRow(cells: string[], row: number, columns: Columns): SheetRow {
  const cell = (part: SheetPart): string | undefined =>
    cells[columns[part] ?? -1]?.replace(/\r\n?/g, '\n').normalize('NFC').trim() || undefined;
  const tags = cell('tags')?.split(/[,;\n]/);
  const parts = {
    title: cell('title'),
    description: cell('description'),
    alt: cell('alt'),
    tags: tags && filled(tags).map((tag) => tag.trim()),
    copyright: cell('copyright'),
  };
  const record = cell('record');
  return {
    row,
    file: cell('file') ?? '',
    caption: Object.fromEntries(Object.entries(parts).filter(([, part]) => part !== undefined)),
    attach: record ? { panel: cell('panel') ?? '', record, field: cell('field') ?? '' } : undefined,
  };
}

export async function readSheet(choice: SheetChoice): Promise<Sheet> {
  const found = findHeadings(await readTables(choice.path, choice.encoding));
  if (!found)
    throw new Problem('sheet_empty', 'The sheet is empty. Give it a row of headings, then a row for each file.');
  const { table, at } = found;
  if (table.cut) throw table.cut;
  const headings = (table.rows[at] ?? []).map((heading) => heading.trim());
  const columns = choice.columns ?? matchColumns(headings);
  const body = table.rows
    .map((cells, index) => ({ cells, row: index + 1 }))
    .filter(({ cells, row }) => row > at + 1 && filled(cells).length > 0);
  const spilt = table.delimited && body.find(({ cells }) => filled(cells.slice(headings.length)).length > 0);
  if (spilt) {
    throw new Problem(
      'sheet_row_too_long',
      `Row ${spilt.row} of the sheet has more cells than there are headings, so a text was probably split at a comma. Put that text in quotation marks, or save the sheet as .xlsx.`,
      { row: spilt.row },
    );
  }
  return {
    headings,
    columns,
    sample: body.slice(0, SAMPLE_ROWS).map(({ cells }) => cells),
    rows: columns.file === undefined ? [] : body.map(({ cells, row }) => toRow(cells, row, columns)),
  };
}
