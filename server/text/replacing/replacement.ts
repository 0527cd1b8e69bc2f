import { Finder } from '../matching/finder.ts';
import { foldSpelling } from '../matching/fold.ts';
import { sharedEnds, type TextSpan } from '../spans.ts';

const WORD = /[\p{L}\p{N}\p{M}]+|\s+|[^]/gu;

/** What to find and what to put in its place. */
export class Replacement {
  readonly find: string;
  readonly replace: string;
  readonly finder: Finder;
  /** Only the words that differ, as spans of the folded find. The rest keeps its markup and its spelling. */
  readonly changedWords: TextSpan[];

  constructor(find: string, replace: string) {
    this.find = find;
    this.replace = replace;
    // Whoever replaces one dash or quote by another means that one, and not all that look like it.
    const isAboutSpelling =
      !/[\p{L}\p{N}]/u.test(find) || find.includes('--') || foldSpelling(find) === foldSpelling(replace);
    this.finder = new Finder(find, isAboutSpelling ? 'exact' : 'cased');
    this.changedWords = this.#changedWords();
  }

  #changedWords(): TextSpan[] {
    const [old, now] = [this.find.match(WORD) ?? [], this.replace.match(WORD) ?? []] as [string[], string[]];
    const { fold, folded } = this.finder;
    if (old.map(fold).join('') !== folded) return [{ start: 0, end: folded.length, text: this.replace }];
    const starts = [0];
    for (const word of old) starts.push((starts.at(-1) as number) + fold(word).length);
    const span = (from: number, to: number, words: string[]): TextSpan => ({
      start: starts[from] as number,
      end: starts[to] as number,
      text: words.join(''),
    });
    const [head, tail] = sharedEnds(old, now);
    if (old.length !== now.length) return [span(head, old.length - tail, now.slice(head, now.length - tail))];

    // Word for word, only a word that stays tells which side of a tag each new word belongs on.
    const spans: TextSpan[] = [];
    let [from, to] = [head, head];
    for (let at = head; at <= old.length; at++) {
      if (old[at] !== now[at]) [from, to] = [from === to ? at : from, at + 1];
      else if (from < to && /[\p{L}\p{N}]/u.test(old[at] ?? 'end')) {
        spans.push(span(from, to, now.slice(from, to)));
        from = to;
      }
    }
    return spans;
  }
}
