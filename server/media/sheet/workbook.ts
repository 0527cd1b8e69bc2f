import { unzipSync } from 'fflate';
import { Parser } from 'htmlparser2';
import { basename } from 'node:path/posix';
import readWorkbook from 'read-excel-file/node';
import { Problem } from '../../common/problem.ts';
import { refuseManyCells, tooLarge, unreadable } from './limits.ts';

const MAX_UNPACKED_BYTES = 200 * 2 ** 20;
/** The address of a cell that has content. */
const FILLED_CELL = /<(?:\w+:)?c\s(?=[^<>]*[^/<>]>)[^<>]*?\br=["']([A-Z]+)(\d+)/g;
const MERGED_CELLS = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+)(\d+):[A-Z]+(\d+)/g;

const columnOf = (letters: string): number =>
  letters.split('').reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);

function cellText(cell: unknown): string {
  if (cell instanceof Date)
    return cell
      .toISOString()
      .replace(/T00:00:00.000Z$|\.000Z$/, '')
      .replace('T', ' ');
  return typeof cell === 'string' ? cell : (JSON.stringify(cell ?? undefined) ?? '');
}

/** The workbook's XML files, by their own names. */
function unpack(bytes: Buffer): Map<string, Uint8Array> {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if ((unpacked += originalSize) > MAX_UNPACKED_BYTES) throw tooLarge();
      return /\.xml(\.rels)?$/.test(name);
    },
  });
  refuseVast(Object.values(parts));
  return new Map(Object.entries(parts).map(([name, part]) => [basename(name), part]));
}

/** The reader fills in every cell up to the farthest one, so a tiny file can take any amount of memory. */
function refuseVast(parts: Uint8Array[]): void {
  let [allRows, allCells] = [0, 0];
  for (const part of parts) {
    let [rows, columns] = [0, 0];
    for (const [, letters = '', row] of new TextDecoder().decode(part).matchAll(FILLED_CELL))
      [rows, columns] = [Math.max(rows, Number(row)), Math.max(columns, columnOf(letters))];
    refuseManyCells((allRows += rows), (allCells += rows * columns));
  }
}

function attributesOf(xml: string, element: string): Record<string, string>[] {
  const found: Record<string, string>[] = [];
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    if (name.split(':').at(-1) === element) found.push(attributes);
  };
  new Parser({ onopentag }, { xmlMode: true }).end(xml);
  return found;
}

/** A caption or credit that is merged over several rows is stored in the first alone. */
function fillMergedRows(rows: string[][], xml: string): void {
  let filled = 0;
  for (const [, letters = '', first, last] of xml.matchAll(MERGED_CELLS)) {
    const column = columnOf(letters) - 1;
    const [top, ...below] = rows.slice(Number(first) - 1, Number(last));
    refuseManyCells(0, (filled += below.length));
    for (const row of below) if (top?.[column]) row[column] = top[column];
  }
}

/** The rows of each tab that Excel shows. */
export async function readTabs(bytes: Buffer): Promise<string[][][]> {
  try {
    const parts = unpack(bytes);
    const textOf = (name = ''): string => new TextDecoder().decode(parts.get(basename(name)));
    const targets = new Map(
      attributesOf(textOf('workbook.xml.rels'), 'Relationship').map(({ Id, Target }) => [Id, Target]),
    );
    const tabs = new Map(attributesOf(textOf('workbook.xml'), 'sheet').map((tab) => [tab.name, tab]));
    return (await readWorkbook(bytes)).flatMap(({ sheet, data }) => {
      const { state = 'visible', 'r:id': id } = tabs.get(sheet) ?? {};
      const rows = data.map((row) => row.map(cellText));
      fillMergedRows(rows, textOf(targets.get(id)));
      return state === 'visible' ? [rows] : [];
    });
  } catch (error) {
    throw error instanceof Problem ? error : unreadable();
  }
}
