import { parse } from 'csv-parse/sync';
import { unzipSync } from 'fflate';
import { fileTypeFromBuffer } from 'file-type';
import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import readWorkbook from 'read-excel-file/node';
import { Problem } from '../../common/problem.ts';
import { megabytes } from '../prepare/faults.ts';
import { decodeText } from '../text.ts';

export const MAX_SHEET_BYTES = 30 * 2 ** 20;
const MAX_UNPACKED_BYTES = 200 * 2 ** 20;
/** Empty ones too, as far as the last row and column that hold anything. */
const MAX_CELLS = 5_000_000;
const MAX_ROWS = 500_000;
/** The address of a workbook's cell that has content. */
const FILLED_CELL = /<(?:\w+:)?c\s(?=[^<>]*[^/<>]>)[^<>]*?\br=["']([A-Z]+)(\d+)/g;
const DELIMITERS = [',', ';', '\t', '|'];
/** No language writes so: a Latin word that runs on into another script, or three accented letters in a row. */
const GIBBERISH = /[a-z][\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Cyrillic}]|[À-ÿ]"?[À-ÿ]"?[À-ÿ]/u;

/** One way to read a file: a tab of a workbook, or text split at one delimiter. `cut` is why it stops early. */
export type Table = { rows: string[][]; delimited: boolean; cut?: Problem };

function tooLarge(): Problem {
  const limit = megabytes(MAX_SHEET_BYTES);
  return new Problem('sheet_too_large', `The sheet is too large (the limit is ${limit}). Save only the captions.`, {
    limit,
  });
}

function refuseManyCells(rows: number, cells: number): void {
  if (rows <= MAX_ROWS && cells <= MAX_CELLS) return;
  throw new Problem(
    'sheet_too_many_cells',
    `The sheet reaches past ${MAX_ROWS} rows or ${MAX_CELLS} cells, perhaps because of a stray cell far from the rest. Copy the captions into a new sheet.`,
    { rows: MAX_ROWS, cells: MAX_CELLS },
  );
}

function unreadable(): Problem {
  return new Problem(
    'sheet_unreadable',
    'The sheet is damaged, protected by a password, or in a format that is not read here (such as .xls, .ods or .numbers). Save it as .xlsx or CSV.',
  );
}

function cellText(cell: unknown): string {
  if (cell instanceof Date)
    return cell
      .toISOString()
      .replace(/T00:00:00.000Z$|\.000Z$/, '')
      .replace('T', ' ');
  return typeof cell === 'string' ? cell : (JSON.stringify(cell ?? undefined) ?? '');
}

/** The reader fills in every cell up to the farthest one, so a tiny file can take any amount of memory. */
function refuseVastWorkbook(bytes: Buffer): void {
  let [unpacked, allRows, allCells] = [0, 0, 0];
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if ((unpacked += originalSize) > MAX_UNPACKED_BYTES) throw tooLarge();
      return name.endsWith('.xml');
    },
  });
  for (const part of Object.values(parts)) {
    let [rows, columns] = [0, 0];
    for (const [, letters = '', row] of new TextDecoder().decode(part).matchAll(FILLED_CELL)) {
      const column = letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
      [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, column)];
    }
    refuseManyCells((allRows += rows), (allCells += rows * columns));
  }
}

async function workbookTables(bytes: Buffer): Promise<Table[]> {
  try {
    refuseVastWorkbook(bytes);
    return (await readWorkbook(bytes)).map(({ data }) => ({
      rows: data.map((row) => row.map(cellText)),
      delimited: false,
    }));
  } catch (error) {
    throw error instanceof Problem ? error : unreadable();
  }
}

/** Excel saves every row that was ever formatted, up to a million of them, as bare delimiters. */
function withoutBlankEnd(text: string): string {
  let end = text.length;
  for (let at = end - 1; at >= 0; at--) {
    if (text[at] === '\n' || text[at] === '\r') end = at;
    else if (!DELIMITERS.includes(text.charAt(at))) break;
  }
  return text.slice(0, end);
}

function refuseVastText(text: string): void {
  let [rows, cells] = [1, 1];
  for (const { 0: mark } of text.matchAll(/\r\n?|[\n,;\t|]/g))
    refuseManyCells(DELIMITERS.includes(mark) ? rows : ++rows, ++cells);
}

function splitText(text: string, delimiter: string): Table {
  const rows: string[][] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      // Hebrew abbreviations hold a quotation mark, which hand-typed files leave bare.
      relax_quotes: true,
      ltrim: true,
      on_record: (row: string[]) => void rows.push(row),
    });
    return { rows, delimited: true };
  } catch {
    const row = rows.length + 1;
    const message = `Row ${row} of the sheet opens a quotation mark that is never closed. Fix that row, or save the sheet as .xlsx.`;
    return { rows, delimited: true, cut: new Problem('sheet_open_quote', message, { row }) };
  }
}

export async function readTables(path: string, encoding?: string): Promise<Table[]> {
  if ((await stat(path)).size > MAX_SHEET_BYTES) throw tooLarge();
  const bytes = await readFile(path);
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (type && ['xlsx', 'xlsm', 'zip'].includes(type.ext)) return workbookTables(bytes);
  if (type && /^(application|image)\//.test(type.mime)) throw unreadable();
  const text = withoutBlankEnd(await decodeText(bytes, encoding));
  refuseVastText(text);
  if (!encoding && !isUtf8(bytes) && !bytes.includes(0) && GIBBERISH.test(text)) {
    throw new Problem(
      'sheet_encoding_unclear',
      'The CSV does not say which alphabet it is written in, and reads as gibberish. Save it as .xlsx or "CSV UTF-8", or choose its encoding.',
    );
  }
  return DELIMITERS.filter((delimiter) => delimiter === ',' || text.includes(delimiter)).map((delimiter) =>
    splitText(text, delimiter),
  );
}
