import { Problem } from '../../common/problem.ts';
import type { MediaCaption } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import { type Columns, matchColumns, type SheetPart } from './columns.ts';
import { readTables, type Table } from './tables.ts';

const ROWS_SEARCHED_FOR_HEADINGS = 30;
const SAMPLE_ROWS = 5;
/** What a formula shows where it found nothing. */
const FORMULA_ERROR = /^#(N\/A|REF!|VALUE!|NAME\?|DIV\/0!|NUM!|NULL!|SPILL!|CALC!|ERROR!)$/;

export type SheetChoice = { path: string; encoding?: string; columns?: Columns };

export type Attachment = { panel: string; record: RecordId; field: string };

/** `row` is the number that a spreadsheet shows; `place` counts on through a workbook's tabs. */
export type SheetRow = { row: number; place: number; file: string; caption: MediaCaption; attach?: Attachment };

export type Sheet = { headings: string[]; columns: Columns; sample: string[][]; rows: SheetRow[] };

type Headed = { table: Table; at: number };

const filled = (cells: string[]): string[] => cells.filter((cell) => cell.trim());

/** The row that reads most like headings, in whichever table; failing that, the first of the widest rows. */
function findHeadings(tables: Table[]): Headed | undefined {
  let best: (Headed & { score: number }) | undefined;
  for (const table of tables) {
    for (const [at, cells] of table.rows.slice(0, ROWS_SEARCHED_FOR_HEADINGS).entries()) {
      const known = Object.keys(matchColumns(cells)).length;
      const score = known > 0 ? known * 1000 + Math.min(cells.length, 2) : Math.min(filled(cells).length, 999);
      if (score > (best?.score ?? 0)) best = { table, at, score };
    }
  }
  return best;
}

function plainText(cell: string): string {
  return cell
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
    .replaceAll('\u00A0', ' ')
    .normalize('NFC')
    .trim();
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

function bodyOf({ table, at }: Headed): { cells: string[]; row: number }[] {
  if (table.cut) throw table.cut;
  const body = table.rows
    .map((cells, index) => ({ cells, row: index + 1 }))
    .filter(({ cells, row }) => row > at + 1 && filled(cells).length > 0);
  const spilt = table.delimited && body.find(({ cells }) => filled(cells.slice(table.rows[at]?.length)).length > 0);
  if (!spilt) return body;
  throw new Problem(
    'sheet_row_too_long',
    `Row ${spilt.row} of the sheet has more cells than there are headings, so a text was probably split at a comma. Put that text in quotation marks, or save the sheet as .xlsx.`,
    { row: spilt.row },
  );
}

const headingsOf = ({ table, at }: Headed): string[] => (table.rows[at] ?? []).map((heading) => heading.trim());

/** A workbook may have a tab for each day. One is read if it has the same headings, or known ones for a file and its words. */
function rowsOfTab(tab: Headed, main: Pick<Sheet, 'headings' | 'columns'>): Omit<SheetRow, 'place'>[] {
  const headings = headingsOf(tab);
  const isAlike = headings.join('\t').trimEnd() === main.headings.join('\t').trimEnd();
  const columns = isAlike ? main.columns : matchColumns(headings);
  if (columns.file === undefined || (!isAlike && Object.keys(columns).length < 2)) return [];
  return bodyOf(tab).map(({ cells, row }) => toRow(cells, row, columns));
}

export async function readSheet(choice: SheetChoice): Promise<Sheet> {
  const tables = await readTables(choice.path, choice.encoding);
  const found = findHeadings(tables);
  if (!found)
    throw new Problem('sheet_empty', 'The sheet is empty. Give it a row of headings, then a row for each file.');
  const headings = headingsOf(found);
  const columns = choice.columns ?? matchColumns(headings);
  const tabs = found.table.delimited ? [found] : tables.flatMap((table) => findHeadings([table]) ?? []);
  return {
    headings,
    columns,
    sample: bodyOf(found)
      .slice(0, SAMPLE_ROWS)
      .map(({ cells }) => cells),
    rows: tabs.flatMap((tab) => rowsOfTab(tab, { headings, columns })).map((row, at) => ({ ...row, place: at + 1 })),
  };
}
