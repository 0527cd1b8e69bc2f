import { distance } from 'fastest-levenshtein';
import { Problem } from '../problem.ts';

const MAX_LISTED = 60;
const MAX_COMPARED_LENGTH = 100;

export function nearest(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.slice(0, MAX_COMPARED_LENGTH).toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, typed.length / 2) + 1;
  for (const candidate of candidates) {
    const lower = candidate.toLowerCase();
    const overlaps = typed.length > 2 && lower.length > 2 && (lower.includes(typed) || typed.includes(lower));
    const gap = Math.min(distance(typed, lower), overlaps ? 2 : Infinity);
    if (gap < bestDistance) [best, bestDistance] = [candidate, gap];
  }
  return best;
}

type NameKind = 'site' | 'agent' | 'table' | 'panel' | 'field' | 'column' | 'action' | 'status' | 'option' | 'tool';

/** Refuses an unknown name, with the valid ones and the likeliest. */
export function unknownName(kind: NameKind, name: string, valid: readonly string[], where = ''): Problem {
  const guess = nearest(name, valid);
  const advice = guess ? `Did you mean "${guess}"?` : `Use one of extra.valid.`;
  return new Problem(
    `unknown_${kind}`,
    `There is no ${kind} "${name.slice(0, MAX_COMPARED_LENGTH)}"${where}. ${valid.length > 0 ? advice : `There are none.`}`,
    { name: name.slice(0, MAX_COMPARED_LENGTH), valid: valid.slice(0, MAX_LISTED), did_you_mean: guess },
  );
}
