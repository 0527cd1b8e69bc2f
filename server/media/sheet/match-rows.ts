import { extensionOf } from '../../common/extension.ts';
import { Problem, type ProblemData } from '../../common/problem.ts';
import { hasMediaExtension, lastPart, stemOf } from '../prepare/names.ts';
import { foldLoosely } from '../../common/loose-fold.ts';
import type { SheetRow } from './read-sheet.ts';

export type UnmatchedRow = { row: number; file: string; problem: ProblemData };

const MAX_NAME_LENGTH = 1000;

/** Excel drops the zeros that lead a name made of digits. */
const bareName = (path: string): string => stemOf(lastPart(path)).replace(/^0+(?=\d+$)/, '');

const withFolder = (path: string): string => path.split('/').slice(-2).join('/');
const pathOf = (name: string): string => foldLoosely(name).replaceAll('\\', '/').replace(/^\.\//, '');

/** Tells whether a cell may be the name of one of these files. */
export function nameTest(names: string[]): (cell: string) => boolean {
  const known = new Set(names.map((name) => bareName(pathOf(name))));
  return (cell) => cell !== '' && cell.length < MAX_NAME_LENGTH && known.has(bareName(pathOf(cell)));
}

/** `name` is the path below the chosen folder. */
type Named = { name: string; path: string };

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

/** For a row's text, the files that fit it. The strictest spelling goes first, so that a.png and a.jpg can each have a row. */
function fileFinder<File extends Named>(files: File[]): (typed: string) => File[] {
  const by = (
    spell: (path: string) => string,
    part: keyof Named,
    among = files,
  ): ((typed: string) => File[] | undefined) => {
    const index = Map.groupBy(among, (file) => spell(pathOf(file[part])));
    return (typed) => index.get(spell(typed));
  };
  const anywhere = [by(lastPart, 'name'), by(bareName, 'name')];
  // The chosen folder itself may have been renamed or moved since the sheet was written, unlike those inside it.
  const onTop = files.filter(({ name }) => !name.includes('/'));
  const inFolder = [
    by((path) => path, 'name'),
    by(stemOf, 'name'),
    by(withFolder, 'path'),
    by((path) => withFolder(stemOf(path)), 'path'),
    by(lastPart, 'name', onTop),
    by(bareName, 'name', onTop),
  ];
  return (typed) => (typed.includes('/') ? inFolder : anywhere).map((find) => find(typed)).find(Boolean) ?? [];
}

/** In what a row's text departs from the file. Empty where it only says less. */
function departure(typed: string, file: Named): string {
  const path = pathOf(file.path);
  const [own, said] = [path, typed].map((each) => withFolder(stemOf(each)).split('/').toReversed());
  const parts = said!.map((part, at) => (part === own![at] ? '' : part));
  const extension = hasMediaExtension(typed) && extensionOf(typed) !== extensionOf(path) ? extensionOf(typed) : '';
  return [extension, ...parts].filter(Boolean).join('/');
}

/** A file has one caption, so a later row that words it otherwise is said, not used. */
function contradicting(rows: SheetRow[]): UnmatchedRow[] {
  const said = new Map<string, { text: string; row: number }>();
  return rows.flatMap(({ row, file, caption }) => {
    const earlier = Object.entries(caption).flatMap(([part, words]) => {
      const first = said.get(part) ?? { text: String(words), row };
      said.set(part, first);
      return first.text === String(words) ? [] : first.row;
    })[0];
    if (earlier === undefined) return [];
    const message = `Rows ${earlier} and ${row} give "${file}" different words, and those of row ${earlier} are used. Keep one row.`;
    return { row, file, problem: new Problem('row_repeated', message, { row, earlier, file }).toJSON() };
  });
}

/**
 * Gives each file its rows. A caption on the wrong photo is worse than none, so a row that fits several files goes
 * to none, and one that only resembles a file goes to it only if no other row has a claim.
 */
export function matchRows<File extends Named>(
  rows: SheetRow[],
  files: File[],
): { matched: Map<File, SheetRow[]>; unmatched: UnmatchedRow[] } {
  const find = fileFinder(files);
  const claims = rows.map((row) => {
    const fitting = find(pathOf(row.file));
    const [file, another] = fitting.length > 1 ? fitting.filter(({ name }) => name === row.file) : fitting;
    return { row, fitting, file: another ? undefined : file };
  });
  const matched = new Map<File, SheetRow[]>();
  for (const [file, own] of Map.groupBy(claims, (claim) => claim.file)) {
    if (!file) continue;
    const ways = Map.groupBy(
      own.map(({ row }) => row),
      (row) => departure(pathOf(row.file), file),
    );
    const best = ways.size === 1 ? [...ways.values()][0] : ways.get('');
    if (best) matched.set(file, best);
  }
  const taken = new Set([...matched.values()].flat());
  const left = claims.filter(({ row }) => !taken.has(row));
  return {
    matched,
    unmatched: [
      ...left.map(({ row, fitting, file }) => unmatched(row, file ? [] : fitting.slice(0, 3).map(({ name }) => name))),
      ...[...matched.values()].flatMap(contradicting),
    ],
  };
}
