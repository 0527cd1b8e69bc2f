import { compareLines, type Row } from './compare-lines.ts';
import { INVISIBLE, nameOfInvisible } from './invisible.ts';
import { plainLines, sourceLines, textOf } from './lines.ts';
import { type Feature, readHtml } from './read-html.ts';

export interface Texts {
  before: string;
  after: string;
  isHtml: boolean;
}

export interface Finding extends Feature {
  fate: 'added' | 'removed';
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

/** The items of `all` beyond those of `others`, counting repeats. */
function surplus<Item>(all: Item[], others: Item[]): Item[] {
  const unmatched = Map.groupBy(others, (item) => JSON.stringify(item));
  return all.filter((item) => unmatched.get(JSON.stringify(item))?.pop() === undefined);
}

function addedInvisibles(rows: Row[]): Finding[] {
  const namesIn = (fate: string): string[] =>
    rows
      .flatMap((row) => textOf(row.pieces.filter((piece) => piece.fate !== fate)).match(INVISIBLE) ?? [])
      .map(nameOfInvisible);
  const names = new Set(surplus(namesIn('removed'), namesIn('added')));
  return names.size > 0 ? [{ kind: 'invisible', fate: 'added', text: [...names].join(', ') }] : [];
}

export function compare({ before, after, isHtml }: Texts): Comparison {
  const linesOf = isHtml ? sourceLines : plainLines;
  const source = compareLines(linesOf(before), linesOf(after));
  const [old, asked] = [readHtml(before), readHtml(after)];
  // Also for plain text, since a site may print a title with the tags in it.
  const features: Finding[] = [
    ...surplus(old.features, asked.features).map((feature) => ({ ...feature, fate: 'removed' as const })),
    ...surplus(asked.features, old.features).map((feature) => ({ ...feature, fate: 'added' as const })),
  ];
  if (!isHtml) return { source, changesUndrawn: false, findings: [...addedInvisibles(source), ...features] };

  const rendered = compareLines(old.lines, asked.lines);
  // Rendered text also shows the marks that were written as entities; source, those inside an attribute.
  const invisibles = [...addedInvisibles(rendered), ...addedInvisibles(source)].slice(0, 1);
  const isPlainBlock = (text: string): boolean => /^\/?wp:[\w/-]+$|^\w+ class="wp-block-[\w-]+"$/.test(text);
  const undrawn = [...surplus(asked.undrawn, old.undrawn), ...surplus(old.undrawn, asked.undrawn)];
  return { source, rendered, changesUndrawn: !undrawn.every(isPlainBlock), findings: [...invisibles, ...features] };
}
