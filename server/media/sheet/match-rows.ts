import { Problem, type ProblemData } from '../../common/problem.ts';
import { lastPart, stemOf } from '../prepare/names.ts';
import { fold } from '../text.ts';
import type { SheetRow } from './read-sheet.ts';

export type UnmatchedRow = { row: number; file: string; problem: ProblemData };

/** Excel drops the zeros that lead a name made of digits. */
const bareName = (path: string): string => stemOf(lastPart(path)).replace(/^0+(?=\d+$)/, '');

/** From the strictest to the loosest, so that a.png and a.jpg can each have their own row. */
const SPELLINGS: ((path: string) => string)[] = [(path) => path, stemOf, lastPart, bareName];

function unmatched({ row, file }: SheetRow, rivals: string[]): UnmatchedRow {
  const problem =
    rivals.length > 0
      ? new Problem(
          'row_ambiguous',
          `Row ${row} fits several files (${rivals.slice(0, 3).join(', ')}). Write its folder and extension too.`,
          { row, names: rivals.slice(0, 3).join(', ') },
        )
      : new Problem('row_unmatched', `Row ${row} names "${file}", which is not among the files.`, { row, file });
  return { row, file, problem: problem.toJSON() };
}

/** Gives each file its rows. A row that fits several files goes to none: a caption on the wrong photo is worse. */
export function matchRows<File extends { name: string }>(
  rows: SheetRow[],
  files: File[],
): { matched: Map<File, SheetRow[]>; unmatched: UnmatchedRow[] } {
  const pathOf = (name: string): string => fold(name).replaceAll('\\', '/');
  const indexes = SPELLINGS.map((spell) => Map.groupBy(files, (file) => spell(pathOf(file.name))));
  const result = { matched: new Map<File, SheetRow[]>(), unmatched: [] as UnmatchedRow[] };
  for (const row of rows) {
    const path = pathOf(row.file);
    // Without a folder, a name could mean the file of that name in any folder.
    const levels = path.includes('/') ? [0, 1, 2, 3] : [2, 3];
    const fitting = levels.map((level) => indexes[level]?.get(SPELLINGS[level]?.(path) ?? '')).find(Boolean) ?? [];
    const exact = fitting.length > 1 ? fitting.filter((file) => file.name === row.file) : fitting;
    const [file] = exact;
    if (file && exact.length === 1) {
      if (!result.matched.has(file)) result.matched.set(file, []);
      result.matched.get(file)?.push(row);
    } else
      result.unmatched.push(
        unmatched(
          row,
          fitting.slice(0, 3).map(({ name }) => name),
        ),
      );
  }
  return result;
}
