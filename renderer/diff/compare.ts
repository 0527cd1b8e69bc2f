import { compareLines, type Row } from './compare-lines.ts';
import { type Finding, findingsOf, surplus } from './find.ts';
import { plainLines, sourceLines } from './lines.ts';
import { readHtml } from './read-html.ts';

export interface Texts {
  before: string;
  after: string;
  isHtml: boolean;
}

export interface Comparison {
  /** Every character of both texts. */
  source: Row[];
  /** For HTML: what a visitor would read. */
  rendered?: Row[];
  /** Part of the change can be seen only in the source. */
  changesUndrawn: boolean;
  findings: Finding[];
}

export function compare({ before, after, isHtml }: Texts): Comparison {
  const linesOf = isHtml ? sourceLines : plainLines;
  const source = compareLines(linesOf(before), linesOf(after));
  const [old, asked] = [readHtml(before), readHtml(after)];
  const findings = findingsOf(before, after, old, asked);
  if (!isHtml) return { source, changesUndrawn: false, findings };

  const rendered = compareLines(old.lines, asked.lines);
  const isPlainBlock = (text: string): boolean => /^\/?wp:[\w/-]+$|^\w+ class="wp-block-[\w-]+"$/.test(text);
  const undrawn = [...surplus(asked.undrawn, old.undrawn), ...surplus(old.undrawn, asked.undrawn)];
  return { source, rendered, changesUndrawn: !undrawn.every(isPlainBlock), findings };
}
