import { parse } from 'csv-parse/sync';
import { fileTypeFromBuffer } from 'file-type';
import { readFile, stat } from 'node:fs/promises';
import { Problem } from '../../common/problem.ts';
import { decodeText } from '../text.ts';
import { MAX_SHEET_BYTES, refuseManyCells, tooLarge, unreadable } from './limits.ts';
import { readTabs } from './workbook.ts';

const DELIMITERS = [',', ';', '\t', '|'];

/** One way to read a file: a tab of a workbook, or text split at one delimiter. `cut` is why it stops early. */
export type Table = { rows: string[][]; delimited: boolean; cut?: Problem };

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
  if (type && ['xlsx', 'xlsm', 'zip'].includes(type.ext)) {
    if (encoding) throw new Problem('option_unused', 'A workbook names its own encoding. Leave the encoding out.');
    return (await readTabs(bytes)).map((rows) => ({ rows, delimited: false }));
  }
  if (type && /^(application|image)\//.test(type.mime)) throw unreadable();
  const decoded = await decodeText(bytes, encoding);
  const text = withoutBlankEnd(decoded.text);
  refuseVastText(text);
  if (decoded.isUnclear) {
    throw new Problem(
      'sheet_encoding_unclear',
      'The CSV does not say which alphabet it is written in, and reads as gibberish. Save it as .xlsx or "CSV UTF-8", or choose its encoding.',
    );
  }
  return DELIMITERS.filter((delimiter) => delimiter === ',' || text.includes(delimiter)).map((delimiter) =>
    splitText(text, delimiter),
  );
}
