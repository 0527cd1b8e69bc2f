import { styleText } from 'node:util';
import { shorten, unicodeEscape } from '../common/text.ts';

/** Control characters can move the cursor or retitle a terminal; direction overrides can reorder what it shows. */
const UNSAFE = /[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu;
const MAX_CELL = 70;

/** Shows what a terminal would obey as its escape. Inside JSON that leaves the value unchanged. */
export function inert(text: string): string {
  return text.replace(UNSAFE, unicodeEscape);
}

/** Everything that the command line prints passes here, since much of it was written by a site or an agent. */
export function print(text: string): void {
  process.stdout.write(`${inert(text)}\n`);
}

export function warn(text: string): void {
  process.stderr.write(`${styleText('red', inert(text), { stream: process.stderr })}\n`);
}

/** Text on one line, so that it cannot pass for a line of ours. */
export function oneLine(text: string): string {
  return inert(text.replace(/\s+/g, ' ').trim());
}

/** Aligned columns. The last is never cut, so it is the place for messages. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) =>
    row.map((cell, at) => (at < row.length - 1 ? shorten(oneLine(cell), MAX_CELL) : oneLine(cell))),
  );
  const widths: number[] = [];
  for (const row of cells) for (const [at, cell] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, cell.length);
  return cells
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A table with a heading, or a sentence where there are no rows. */
export function listing(heading: string[], rows: string[][], whenEmpty: string): string {
  return rows.length > 0 ? table([heading, ...rows]) : whenEmpty;
}

/** Local time to the minute, year first. */
export function when(time: number | null | undefined): string {
  if (!time) return 'never';
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

const MARKS = { passed: 'ok', warning: 'warning', failed: 'FAILED' };

/** Each check on a line, with its explanation or remedy below. */
export function checkList(checks: { status: keyof typeof MARKS; name: string; detail?: string }[]): string {
  const rows = checks.flatMap(({ status, name, detail }) => [[MARKS[status], name], ...(detail ? [['', detail]] : [])]);
  return table(rows);
}
