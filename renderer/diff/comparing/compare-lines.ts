import { diffArrays } from 'diff';
import { type Line, type Run, textOf } from '../reading/lines.ts';

export type Fate = 'same' | 'removed' | 'added';

export interface Piece extends Run {
  fate: Fate;
}

export interface Row extends Omit<Line, 'runs'> {
  fate: Fate | 'edited';
  pieces: Piece[];
}

/** Past these, the text is shown as removed and added whole: still complete, only less fine. */
const MOST_LINE_EDITS = 3000;
const MOST_WORD_EDITS = 400;
/** How many new lines are tried as the edited form of an old one, and how alike the two must be. */
const LOOKAHEAD = 8;
const LEAST_LIKENESS = 0.35;

// Quotes stay inside a word, as in don't or צה"ל. A phone number, date or price is one word, since a Hebrew line
// would draw its parts in reverse.
const WORD = /\d+(?:[-.,:/]\d+)+|[\p{L}\p{N}\p{M}]+(?:['’"״׳]\p{L}+)*|\P{M}\p{M}*/gu;

function wordsOf(line: Line): Run[] {
  return line.runs.flatMap(({ text, look }) =>
    (look.standsFor ? [text] : (text.match(WORD) ?? [])).map((word) => ({ text: word, look })),
  );
}

/** Compares by content, and answers the items themselves in stretches of one fate. */
function align<Item>(before: Item[], after: Item[], maxEditLength: number): { fate: Fate; items: Item[] }[] {
  const keys = (items: Item[]): string[] => items.map((item) => JSON.stringify(item));
  const parts = diffArrays(keys(before), keys(after), { maxEditLength }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  let [inBefore, inAfter] = [0, 0];
  return parts.map(({ added, removed, count }) => {
    if (!added) inBefore += count;
    if (!removed) inAfter += count;
    const items = added ? after.slice(inAfter - count, inAfter) : before.slice(inBefore - count, inBefore);
    return { fate: added ? 'added' : removed ? 'removed' : 'same', items };
  });
}

function joined(words: Run[], fate: Fate): Piece[] {
  const pieces: Piece[] = [];
  for (const { text, look } of words) {
    const last = pieces.at(-1);
    if (last && !look.standsFor && JSON.stringify(last.look) === JSON.stringify(look)) last.text += text;
    else pieces.push({ text, look, fate });
  }
  return pieces;
}

function editedRow(before: Line, after: Line): Row {
  const stretches = align(wordsOf(before), wordsOf(after), MOST_WORD_EDITS);
  const pieces: Piece[] = [];
  let removed: Run[] = [];
  let added: Run[] = [];
  const flush = (): void => {
    // A space that both sides begin or end with did not change.
    const isShared = (at: number): boolean =>
      removed.at(at)?.text === ' ' && JSON.stringify(removed.at(at)) === JSON.stringify(added.at(at));
    const lead = isShared(0) ? [removed.shift()!, added.shift()!].slice(1) : [];
    const tail = isShared(-1) ? [removed.pop()!, added.pop()!].slice(1) : [];
    pieces.push(
      ...joined(lead, 'same'),
      ...joined(removed, 'removed'),
      ...joined(added, 'added'),
      ...joined(tail, 'same'),
    );
    [removed, added] = [[], []];
  };
  for (const [index, { fate, items }] of stretches.entries()) {
    // A lone space between two changes goes with them, or a rewritten phrase would read as confetti.
    const bridges = fate === 'same' && index > 0 && index < stretches.length - 1 && textOf(items) === ' ';
    if (fate === 'removed' || bridges) removed.push(...items);
    if (fate === 'added' || bridges) added.push(...items);
    if (fate === 'same' && !bridges) {
      flush();
      pieces.push(...joined(items, 'same'));
    }
  }
  flush();
  return { ...wholeRow({ ...after, runs: [] }, 'same'), fate: 'edited', pieces };
}

function wholeRow({ runs, ...line }: Line, fate: Fate): Row {
  return { ...line, fate, pieces: joined(runs, fate) };
}

function vocabulary(line: Line): Set<string> {
  return new Set(textOf(line.runs).match(/[\p{L}\p{N}]+/gu));
}

/** Pairs each old line with the new one that it most likely became. */
function replacedRows(removed: Line[], added: Line[]): Row[] {
  const rows: Row[] = [];
  const addedWords = added.map(vocabulary);
  const isOnlyPair = removed.length === 1 && added.length === 1;
  let next = 0;
  for (const line of removed) {
    const words = vocabulary(line);
    const likenesses = addedWords.slice(next, next + LOOKAHEAD).map((others, offset) => {
      const { block, place } = added[next + offset]!;
      if (block !== line.block || place?.join() !== line.place?.join()) return 0;
      const likeness = words.intersection(others).size / Math.max(words.size, others.size, 1);
      return isOnlyPair ? 1 : place ? Math.max(likeness, LEAST_LIKENESS) : likeness;
    });
    const best = Math.max(...likenesses);
    if (best < LEAST_LIKENESS) {
      rows.push(wholeRow(line, 'removed'));
      continue;
    }
    const partner = next + likenesses.indexOf(best);
    rows.push(...added.slice(next, partner).map((other) => wholeRow(other, 'added')), editedRow(line, added[partner]!));
    next = partner + 1;
  }
  return rows.concat(added.slice(next).map((line) => wholeRow(line, 'added')));
}

export function compareLines(before: Line[], after: Line[]): Row[] {
  const stretches = align(before, after, MOST_LINE_EDITS);
  return stretches.flatMap(({ fate, items }, index) => {
    const [previous, next] = [stretches[index - 1], stretches[index + 1]];
    if (fate === 'removed' && next?.fate === 'added') return replacedRows(items, next.items);
    if (fate === 'added' && previous?.fate === 'removed') return [];
    return items.map((line) => wholeRow(line, fate));
  });
}
