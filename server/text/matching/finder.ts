import type { Range } from '../documents/passage.ts';
import { occurrences } from '../occurrences.ts';
import { OffsetMap } from '../offset-map.ts';
import { fold, foldMap, foldSpelling } from './fold.ts';

export const MAX_FIND_LENGTH = 2000;

/** `loose` folds spelling and letter case, `cased` only spelling, and `exact` nothing. */
export type Strictness = 'loose' | 'cased' | 'exact';

const FOLDS: Record<Strictness, (text: string) => string> = { loose: fold, cased: foldSpelling, exact: (text) => text };

export interface Match extends Range {
  /** Where a stretch of the folded find stands in this match. Undefined if it would split a character. */
  placeOf(start: number, end: number): Range | undefined;
}

/** Finds a text in one pass, however its quotes, dashes and spaces are spelt. */
export class Finder {
  readonly fold: (text: string) => string;
  readonly folded: string;
  readonly #isExact: boolean;

  constructor(find: string, strictness: Strictness) {
    // Nothing is left of a mark of direction or a soft hyphen, yet someone may be looking for just that.
    this.#isExact = strictness === 'exact' || foldSpelling(find) === '';
    this.fold = FOLDS[this.#isExact ? 'exact' : strictness];
    this.folded = this.fold(find);
  }

  /** In order, and none overlapping another. */
  *matchesIn(text: string): Generator<Match> {
    const found = occurrences(this.fold(text), this.folded);
    if (found.length === 0) return;
    const map = this.#isExact ? new OffsetMap([]) : foldMap(text);
    let free = 0;
    for (const at of found) {
      const placeOf: Match['placeOf'] = (from, to) => {
        const { start, end, cutsSpan } = map.back(at + from, at + to);
        return cutsSpan ? undefined : { start, end };
      };
      const whole = at < free ? undefined : placeOf(0, this.folded.length);
      if (!whole) continue;
      free = at + this.folded.length;
      yield { start: whole.start, end: whole.end, placeOf };
    }
  }
}
