import { diffArrays } from 'diff';
import { firstWhere } from '../offset-map.ts';
import { sharedEnds } from '../spans.ts';

/** A word, a paragraph or a member of a list. */
export interface Unit {
  text: string;
  /** Equal for units that can stand for each other. */
  key: string;
  /** What an edit of it leaves as it is: its name, or the elements that are open around it. */
  place: string;
  /** Space between units. It is too common to show that two texts agree. */
  isBlank: boolean;
}

/** The base's units from `from` up to `to` give way to `units`. */
export interface Edit<Item extends Unit = Unit> {
  from: number;
  to: number;
  units: Item[];
}

type Pair = [inBase: number, inSide: number];
type Matcher = (base: Unit[], side: Unit[]) => Pair[];

/** Myers' diff takes the length times the number of edits. Past this, a stretch counts as rewritten. */
const MAX_STEPS = 20_000_000;
const MAX_EDITS = 1000;
const MAX_EDITS_AMONG_ALIKE = 50;

export function countsOf(texts: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const text of texts) counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

function sameEnds(base: Unit[], side: Unit[]): [head: number, tail: number] {
  return sharedEnds(base, side, (a, b) => a.key === b.key);
}

const byEnds: Matcher = (base, side) => {
  const [head, tail] = sameEnds(base, side);
  return Array.from({ length: head + tail }, (_, at): Pair =>
    at < head ? [at, at] : [base.length - tail + at - head, side.length - tail + at - head],
  );
};

/** The longest run, in the same order on both sides, of the units that stand once in each (patience diff). */
const byUniqueUnits: Matcher = (base, side) => {
  const inBase = countsOf(base.map(({ key }) => key));
  const inSide = new Map<string, number>();
  for (const [at, { key }] of side.entries()) inSide.set(key, inSide.has(key) ? -1 : at);
  type Link = { pair: Pair; previous?: Link };
  const ends: Link[] = [];
  for (const [at, { key }] of base.entries()) {
    const there = inSide.get(key) ?? -1;
    if (there < 0 || inBase.get(key) !== 1) continue;
    const low = firstWhere(ends.length, (index) => ends[index]!.pair[1] >= there);
    ends[low] = { pair: [at, there], previous: ends[low - 1] };
  }
  const pairs: Pair[] = [];
  for (let link = ends.at(-1); link; link = link.previous) pairs.push(link.pair);
  return pairs.toReversed();
};

function byDiff(maxEditLength: number, comparator: (a: Unit, b: Unit) => boolean): Matcher {
  return (base, side) => {
    const pairs: Pair[] = [];
    let [inBase, inSide] = [0, 0];
    for (const { added, removed, count } of diffArrays(base, side, { maxEditLength, comparator }) ?? []) {
      if (added) inSide += count;
      else if (removed) inBase += count;
      else for (let left = count; left > 0; left--) pairs.push([inBase++, inSide++]);
    }
    return pairs;
  };
}

const byPosition: Matcher = (base, side) =>
  base.length === side.length && base.every(({ place }, at) => place === side[at]!.place)
    ? base.map((_, at) => [at, at])
    : [];

/** Each matcher works on what those before it left. */
function match(base: Unit[], side: Unit[], [first, ...rest]: Matcher[]): Pair[] {
  if (!first || base.length === 0 || side.length === 0) return [];
  const pairs: Pair[] = [];
  let [inBase, inSide] = [0, 0];
  for (const pair of [...first(base, side), [base.length, side.length] as Pair]) {
    if (pair[0] > inBase && pair[1] > inSide) {
      for (const [a, b] of match(base.slice(inBase, pair[0]), side.slice(inSide, pair[1]), rest))
        pairs.push([inBase + a, inSide + b]);
    }
    pairs.push(pair);
    [inBase, inSide] = [pair[0] + 1, pair[1] + 1];
  }
  return pairs.slice(0, -1);
}

const wordSets = new WeakMap<Unit, Set<string>>();

export function wordsOf(unit: Unit): Set<string> {
  const words = wordSets.get(unit) ?? new Set(unit.text.replace(/<[^<>]*>/g, ' ').match(/[\p{L}\p{N}]+/gu));
  wordSets.set(unit, words);
  return words;
}

function shareHalf(a: Set<string>, b: Set<string>): boolean {
  const shared = a.intersection(b).size;
  return shared > 0 && shared * 2 >= Math.min(a.size, b.size);
}

/** Words that several units have, such as the keys of records, say little about which is which. */
function byWords(maxEditLength: number, rareOnly: boolean): Matcher {
  return (base, side) => {
    const counts = [base, side].map((units) => countsOf(units.flatMap((unit) => [...wordsOf(unit)])));
    const tells = (word: string): boolean => !rareOnly || counts.every((count) => (count.get(word) ?? 0) < 2);
    const words = new Map([...base, ...side].map((unit) => [unit, new Set(wordsOf(unit).values().filter(tells))]));
    return byDiff(maxEditLength, (a, b) => a.place === b.place && shareHalf(words.get(a)!, words.get(b)!))(base, side);
  };
}

/** What turns `base` into `side`. With `pairsUp`, a unit that was only reworded is an edit of its own. */
export function editsBetween<Item extends Unit>(base: Item[], side: Item[], pairsUp: boolean): Edit<Item>[] {
  const [inBase, inSide] = [base, side].map((units) => units.flatMap(({ isBlank }, at) => (isBlank ? [] : at))) as [
    number[],
    number[],
  ];
  const mostEdits = Math.min(MAX_EDITS, Math.ceil(MAX_STEPS / (base.length + side.length)));
  const exact = [byEnds, byUniqueUnits, byEnds, byDiff(mostEdits, (a, b) => a.key === b.key)];
  const amongAlike = Math.min(mostEdits, MAX_EDITS_AMONG_ALIKE);
  const loose = [byWords(amongAlike, true), byWords(amongAlike, false), byPosition];
  const pairs = match(
    inBase.map((at) => base[at]!),
    inSide.map((at) => side[at]!),
    pairsUp ? [...exact, ...loose] : exact,
  ).map(([a, b]): Pair => [inBase[a]!, inSide[b]!]);

  const edits: Edit<Item>[] = [];
  let [from, start] = [0, 0];
  for (const [to, end] of [...pairs, [base.length, side.length] as Pair]) {
    const [head, tail] = sameEnds(base.slice(from, to), side.slice(start, end));
    if (head + tail < Math.max(to - from, end - start))
      edits.push({ from: from + head, to: to - tail, units: side.slice(start + head, end - tail) });
    if (base[to]?.key !== side[end]?.key) edits.push({ from: to, to: to + 1, units: [side[end]!] });
    [from, start] = [to + 1, end + 1];
  }
  return edits;
}
