import { compareLines, type Row } from './compare-lines.ts';
import { type Finding, findingsOf } from './find.ts';
import { type LayoutChange, layoutChanges } from './layout-changes.ts';
import { plainLines, sourceLines } from '../reading/lines.ts';
import { readData, readMarkup } from '../reading/read-parts.ts';

export interface Texts {
  before: string;
  after: string;
  /** `data` is JSON, or PHP's serialised data. */
  form: 'plain' | 'html' | 'data';
}

export interface Comparison {
  /** Every character of both texts. */
  source: Row[];
  /** For HTML and data: what an editor would read. */
  rendered?: Row[];
  /** What changes besides, such as a class or a shortcode's options. */
  settings: Row[];
  findings: Finding[];
  /** For a page builder's layout. */
  elements?: LayoutChange[];
}

function isChange({ fate }: Row): boolean {
  return fate !== 'same';
}

export function compare({ before, after, form }: Texts): Comparison {
  const linesOf = form === 'html' ? sourceLines : plainLines;
  const source = compareLines(linesOf(before), linesOf(after));
  if (form === 'plain') return { source, settings: [], findings: findingsOf(before, after) };

  const read = form === 'html' ? readMarkup : readData;
  const [old, asked] = [read(before), read(after)];
  return {
    source,
    rendered: compareLines(old.lines, asked.lines).filter((row) => isChange(row) || !row.isTechnical),
    settings: compareLines(old.settings, asked.settings).filter(isChange),
    findings: findingsOf(before, after, old, asked),
    elements: form === 'data' ? layoutChanges(before, after) : undefined,
  };
}
