import type { Range } from '../documents/passage.ts';
import type { TextSpan } from '../spans.ts';
import { countsOf, type Edit, editsBetween } from './align.ts';
import { MarkupCutter, type MarkupUnit, markupUnit } from './markup-units.ts';
import type { Passages } from './passages.ts';
import {
  bringingBack,
  coveredBy,
  doubtfulTwins,
  mapVersions,
  type Region,
  regionsOf,
  textOf,
  type Versions,
} from './regions.ts';

/** A longer stretch that was rewritten is taken as one word. */
const MAX_LENGTH_BY_WORD = 1_000_000;

function wordsOf(cutter: MarkupCutter, paragraphs: MarkupUnit[]): MarkupUnit[] {
  const [text, first, last] = [textOf(paragraphs), paragraphs[0], paragraphs.at(-1)];
  if (!first || !last) return [];
  return text.length > MAX_LENGTH_BY_WORD
    ? [markupUnit(text, first.opening, last.ending)]
    : cutter.words(text, first.opening);
}

function offsetsOf(units: MarkupUnit[]): number[] {
  const offsets = [0];
  for (const { text } of units) offsets.push(offsets.at(-1)! + text.length);
  return offsets;
}

/** The words that differ, as spans of `before`. */
export function spansBetween(before: string, after: string): TextSpan[] {
  const cutter = new MarkupCutter([before, after]);
  const paragraphs = cutter.paragraphs(before);
  const starts = offsetsOf(paragraphs);
  return editsBetween(paragraphs, cutter.paragraphs(after), true).flatMap((edit) => {
    const words = wordsOf(cutter, paragraphs.slice(edit.from, edit.to));
    const offsets = offsetsOf(words).map((offset) => starts[edit.from]! + offset);
    return editsBetween(words, wordsOf(cutter, edit.units), false).map(({ from, to, units }) => ({
      start: offsets[from]!,
      end: offsets[to]!,
      text: textOf(units),
    }));
  });
}

/**
 * Where one side reworded a paragraph that the other only moved, or put inside something, rewords it in the base and on
 * that other side as well. Answers the places of those in the base.
 */
function followMoves(base: MarkupUnit[], rewordings: Edit<MarkupUnit>[], other: MarkupUnit[], moves: Edit[]): number[] {
  const covered = coveredBy(base, moves);
  const candidates = rewordings.filter(({ from, to, units }) => covered[from] && to === from + 1 && units.length === 1);
  if (candidates.length === 0) return [];
  const counts = [base, other].map((units) => countsOf(units.map(({ text }) => text)));
  const places = new Map(other.map(({ text }, at) => [text, at]));
  return candidates.flatMap(({ from, units: [reworded] }) => {
    const { text, opening, ending, place } = base[from]!;
    if (opening !== ending || reworded!.place !== place || counts.some((count) => count.get(text) !== 1)) return [];
    const at = places.get(text)!;
    base[from] = reworded!;
    other[at] = markupUnit(reworded!.text, other[at]!.opening, other[at]!.ending);
    return from;
  });
}

/** With `prefers`, words that clash go to that side. Otherwise there is then no answer. */
function byWord(regions: Region<MarkupUnit>[], prefers?: 'ours'): string | undefined {
  const clashes = ({ changedBy, ours, theirs }: Region<MarkupUnit>): boolean =>
    changedBy === 'both' && textOf(ours) !== textOf(theirs);
  if (!prefers && (regions.some(clashes) || bringingBack(regions).size > 0)) return undefined;
  return regions.map((region) => textOf(region.changedBy === 'theirs' ? region.theirs : region.ours)).join('');
}

function resolve(
  cutter: MarkupCutter,
  region: Region<MarkupUnit>,
  passages: Passages,
  combines: 'paragraphs' | 'words' | 'never',
): string {
  const texts = mapVersions(region, textOf);
  const { base, ours, theirs } = mapVersions(region, (paragraphs) => wordsOf(cutter, paragraphs));
  const regions = regionsOf(base, editsBetween(base, ours, false), editsBetween(base, theirs, false));
  // Two new paragraphs at one spot can both stay, but not two first texts of an empty field.
  const areBothNew =
    base.length === 0 && combines === 'paragraphs' && [texts.ours, texts.theirs].every((text) => /\n|>$/.test(text));
  const combined = combines === 'never' ? undefined : areBothNew ? texts.theirs + texts.ours : byWord(regions);
  const own = combined === undefined && combines !== 'never' ? byWord(regions, 'ours')! : texts.ours;
  const around = [theirs, base, ours].find((words) => words.length > 0) ?? [];
  const [opening = cutter.root, ending = cutter.root] = [around[0]?.opening, around.at(-1)?.ending];
  return passages.resolve(
    { ...texts, kind: 'text', combined, ours: own },
    (text) => (cutter.words(text, opening).at(-1)?.ending ?? opening) === ending,
  );
}

/** Merges HTML or plain text. `relied` are stretches of the base whose paragraphs count as touched by our side. */
export function mergeMarkup(texts: Versions<string>, passages: Passages, relied: Range[] = []): string {
  const cutter = new MarkupCutter(Object.values(texts));
  const { base, ours, theirs } = mapVersions(texts, (text) => cutter.paragraphs(text));
  const starts = offsetsOf(base);
  let [own, other] = [editsBetween(base, ours, true), editsBetween(base, theirs, true)];
  const moved = new Set([...followMoves(base, own, theirs, other), ...followMoves(base, other, ours, own)]);
  if (moved.size > 0) [own, other] = [editsBetween(base, ours, true), editsBetween(base, theirs, true)];

  const covered = coveredBy(base, other);
  let first = 0;
  for (const { start, end } of relied) {
    while (starts[first + 1]! <= start) first++;
    for (let at = first; at < base.length && starts[at]! < end; at++)
      if (covered[at] && !base[at]!.isBlank && !moved.has(at)) passages.areApart = false;
  }

  const isDoubtful = doubtfulTwins(base, theirs, other);
  const regions = regionsOf(base, own, other);
  const broughtBack = bringingBack(regions);
  return regions
    .map((region) => {
      if (broughtBack.has(region)) return resolve(cutter, region, passages, 'never');
      const isShared =
        region.changedBy === 'both' ||
        (region.changedBy === 'ours' && region.base.some((_, at) => isDoubtful(region.from + at)));
      if (isShared) return resolve(cutter, region, passages, texts.base.trim() === '' ? 'words' : 'paragraphs');
      return textOf(region.changedBy === 'ours' ? region.ours : region.theirs);
    })
    .join('');
}
