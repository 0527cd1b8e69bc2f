import { Problem } from '../../common/problem.ts';

/** What editors store for the characters that HTML escapes, and for the end of a line. */
const STORED_AS: Record<string, string> = {
  '&': '(?:&amp;|&#0?38;|&)',
  '"': '(?:&quot;|&#0?34;|")',
  "'": "(?:&#0?39;|&#x27;|&apos;|')",
  '<': '(?:&lt;|<)',
  '>': '(?:&gt;|>)',
  ' ': '(?:&nbsp;|\u00a0| )',
  '\n': '\\r?\\n',
  '\r\n': '\\r?\\n',
};

const HEAD_LENGTH = 32;
/** Characters that may be compared in vain: this many, and a few more for each one searched. */
const BASE_WASTE = 20_000_000;
const WASTE_A_CHARACTER = 12;

export type Match = { start: number; end: number };

/** Finds a text however its characters are stored, in a time that grows only with what is searched. */
export class Finder {
  readonly #head: RegExp;
  readonly #whole: RegExp;
  readonly #length: number;
  #wasteLeft = BASE_WASTE;

  constructor(find: string, { anyCase = false } = {}) {
    const parts = (find.match(/\r\n|[^]/g) ?? []).map(
      (part) => STORED_AS[part] ?? part.replace(/[\\^$.*+?()[\]{}|]/, '\\$&'),
    );
    this.#head = new RegExp(parts.slice(0, HEAD_LENGTH).join(''), anyCase ? 'gi' : 'g');
    this.#whole = new RegExp(parts.join(''), anyCase ? 'yi' : 'y');
    this.#length = find.length;
  }

  *matchesIn(text: string): Generator<Match> {
    this.#wasteLeft += text.length * WASTE_A_CHARACTER;
    for (let from = 0; ;) {
      this.#head.lastIndex = from;
      const start = this.#head.exec(text)?.index;
      if (start === undefined) return;
      this.#whole.lastIndex = start;
      const isMatch = this.#whole.test(text);
      from = isMatch ? this.#whole.lastIndex : start + 1;
      if (isMatch) yield { start, end: from };
      else if ((this.#wasteLeft -= this.#length) < 0) {
        throw new Problem(
          'too_repetitive',
          'The start of that text stands in too many places to search for all of it. Use a shorter text, or start it at a rarer word.',
        );
      }
    }
  }

  isIn(text: string): boolean {
    return !this.matchesIn(text).next().done;
  }

  countIn(text: string): number {
    return this.matchesIn(text).reduce((count) => count + 1, 0);
  }
}
