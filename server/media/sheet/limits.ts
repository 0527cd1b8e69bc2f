import { Problem } from '../../common/problem.ts';
import { megabytes } from '../prepare/faults.ts';

export const MAX_SHEET_BYTES = 30 * 2 ** 20;
/** Empty ones too, as far as the last row and column that hold anything. */
const MAX_CELLS = 5_000_000;
const MAX_ROWS = 500_000;

export function tooLarge(): Problem {
  const limit = megabytes(MAX_SHEET_BYTES);
  return new Problem('sheet_too_large', `The sheet is too large (the limit is ${limit}). Save only the captions.`, {
    limit,
  });
}

export function refuseManyCells(rows: number, cells: number): void {
  if (rows <= MAX_ROWS && cells <= MAX_CELLS) return;
  throw new Problem(
    'sheet_too_many_cells',
    `The sheet reaches past ${MAX_ROWS} rows or ${MAX_CELLS} cells, perhaps because of a stray cell far from the rest. Copy the captions into a new sheet.`,
    { rows: MAX_ROWS, cells: MAX_CELLS },
  );
}

export function unreadable(): Problem {
  return new Problem(
    'sheet_unreadable',
    'The sheet is damaged, protected by a password, or in a format that is not read here (such as .xls, .ods or .numbers). Save it as .xlsx or CSV.',
  );
}
