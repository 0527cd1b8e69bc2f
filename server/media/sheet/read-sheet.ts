import { Problem } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import { plainText } from '../text.ts';
import { type Columns, matchColumns, type SheetPart } from './columns.ts';
import { nameTest } from './match-rows.ts';
import { readTables, type Table } from './tables.ts';

const ROWS_SEARCHED_FOR_HEADINGS = 30;
const SAMPLE_ROWS = 5;
/** What a formula shows where it found nothing. */
const FORMULA_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)$/;

/** `names` are those of the import's files, by which a row of data is told from one of headings. */
export type SheetChoice = { path: string; encoding?: string; columns?: Columns; names?: string[] };

export type Attachment = { panel: string; record: RecordId; field: string };

/** `row` is the number that a spreadsheet shows; `place` counts on through a workbook's tabs. */
export type SheetRow = { row: number; place: number; file: string; caption: MediaCaption; attach?: Attachment };

export type Sheet = {
  /** All empty where the sheet has no row of headings. */
  headings: string[];
  columns: Columns;
  /** The columns that hold something and are not read, each by its heading or its letter. */
  unusedColumns: string[];
  sample: string[][];
  rows: SheetRow[];
};

export type SheetsNaming = Record<'naming' | 'unread', string[]>;

/** The data begins below the row `at`. */
type Headed = { table: Table; at: number; headings: string[] };

type NameTest = (cell: string) => boolean;

const filled = (cells: string[]): string[] => cells.filter((cell) => cell.trim());

/** The row that reads most like headings; failing that, the first of the widest rows in the table that names most files. */
function findHeadings(tables: Table[], namesFile: NameTest): Headed | undefined {
  let best: { table: Table; at: number; score: number } | undefined;
  for (const table of tables) {
    const top = table.rows.slice(0, ROWS_SEARCHED_FOR_HEADINGS);
    const naming = top.filter((cells) => cells.some(namesFile)).length;
    for (const [at, cells] of top.entries()) {
      const known = Object.keys(matchColumns(cells)).length;
      const width = Math.min(filled(cells).length, 999);
      const score = known > 0 ? known * 100_000 + Math.min(cells.length, 2) : width && naming * 1000 + width;
      if (score > (best?.score ?? 0)) best = { table, at, score };
    }
  }
  if (!best) return undefined;
  const { table, at } = best;
  const headings = table.rows[at]!.map((heading) => heading.trim());
  const known = Object.values(matchColumns(headings));
  const isData = known.length < 2 && headings.some((cell, column) => !known.includes(column) && namesFile(cell));
  if (!isData) return { table, at, headings };
  const first = table.rows.findIndex((cells) => cells.some(namesFile));
  const width = table.rows.reduce((widest, cells) => Math.max(widest, cells.length), 0);
  return { table, at: first - 1, headings: Array<string>(width).fill('') };
}

/** An id as a spreadsheet formats a number: 1,300 or 1300.0. What could be read two ways (12.000) is left as typed. */
function recordId(cell: string): RecordId {
  const typed = foldLoosely(cell);
  if (/^\d+\.000$/.test(typed)) return cell;
  const digits = /^\d{1,3}([,. ']\d{3})+$/.test(typed) ? typed.replace(/\D/g, '') : typed.replace(/[.,]0{1,2}$/, '');
  return /^\d{1,15}$/.test(digits) ? Number(digits) : cell;
}

function toRow(cells: string[], row: number, columns: Columns): Omit<SheetRow, 'place'> {
  const cell = (part: SheetPart): string | undefined =>
    plainText(cells[columns[part] ?? -1] ?? '').replace(FORMULA_ERROR, '') || undefined;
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
    attach: record ? { panel: cell('panel') ?? '', record: recordId(record), field: cell('field') ?? '' } : undefined,
  };
}

function bodyOf({ table, at, headings }: Headed): { cells: string[]; row: number }[] {
  if (table.cut) throw table.cut;
  const body = table.rows
    .map((cells, index) => ({ cells, row: index + 1 }))
    .filter(({ cells, row }) => row > at + 1 && filled(cells).length > 0);
  const spilt = table.delimited && body.find(({ cells }) => filled(cells.slice(headings.length)).length > 0);
  if (!spilt) return body;
  throw new Problem(
    'sheet_row_too_long',
    `Row ${spilt.row} of the sheet has more cells than there are headings, so a text was probably split at a comma. Put that text in quotation marks, or save the sheet as .xlsx.`,
    { row: spilt.row },
  );
}

const letterOf = (column: number): string =>
  (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

/** A workbook may have a tab for each day. One is read if it has the same headings, or known ones for a file and its words. */
function readTab(
  tab: Headed,
  main: Pick<Sheet, 'headings' | 'columns'>,
  namesFile: NameTest,
): { rows: Omit<SheetRow, 'place'>[]; unused: string[] } {
  const isAlike = tab.headings.join('\t').trimEnd() === main.headings.join('\t').trimEnd();
  const columns = isAlike ? main.columns : matchColumns(tab.headings);
  const isRead = columns.file !== undefined && (isAlike || Object.keys(columns).length > 1);
  const body = bodyOf(tab);
  if (!isRead && !body.some(({ cells }) => cells.some(namesFile))) return { rows: [], unused: [] };
  const used = new Set(isRead ? Object.values(columns) : [columns.file]);
  const holding = new Set(body.flatMap(({ cells }) => cells.flatMap((cell, column) => (cell.trim() ? column : []))));
  return {
    rows: isRead ? body.map(({ cells, row }) => toRow(cells, row, columns)) : [],
    unused: [...holding.difference(used)].sort((a, b) => a - b).map((at) => tab.headings[at] || letterOf(at)),
  };
}

export async function readSheet({ path, encoding, names = [], ...choice }: SheetChoice): Promise<Sheet> {
  const tables = await readTables(path, encoding);
  const namesFile = nameTest(names);
  const found = findHeadings(tables, namesFile);
  if (!found)
    throw new Problem('sheet_empty', 'The sheet is empty. Give it a row of headings, then a row for each file.');
  const { headings } = found;
  const sample = bodyOf(found)
    .slice(0, SAMPLE_ROWS)
    .map(({ cells }) => cells);
  const known = headings.some(Boolean) ? matchColumns(headings) : { file: sample[0]?.findLastIndex(namesFile) };
  const columns = choice.columns ?? known;
  const tabs = (
    found.table.delimited ? [found] : tables.flatMap((table) => findHeadings([table], namesFile) ?? [])
  ).map((tab) => readTab(tab, { headings, columns }, namesFile));
  return {
    headings,
    columns,
    unusedColumns: [...new Set(tabs.flatMap(({ unused }) => unused))],
    sample,
    rows: tabs.flatMap(({ rows }) => rows).map((row, at) => ({ ...row, place: at + 1 })),
  };
}

/** Which spreadsheets name any of the files, and which cannot be read and so may: captions are not for publishing. */
export async function sheetsNaming({ paths, names }: { paths: string[]; names: string[] }): Promise<SheetsNaming> {
  const namesFile = nameTest(names);
  const found: SheetsNaming = { naming: [], unread: [] };
  for (const path of paths) {
    try {
      const tables = await readTables(path);
      if (tables.some(({ rows }) => rows.some((cells) => cells.some(namesFile)))) found.naming.push(path);
    } catch (error) {
      found[error instanceof Problem && error.code === 'sheet_encoding_unclear' ? 'naming' : 'unread'].push(path);
    }
  }
  return found;
}
