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

export const MAX_FIND_LENGTH = 2000;
const HEAD_LENGTH = 32;
/** Characters that may be compared in vain: this many, and a few more for each one searched. */
const BASE_WASTE = 20_000_000;
const WASTE_A_CHARACTER = 12;

export function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function patternOf(part: string, inJsonToo: boolean): string {
  const plain = STORED_AS[part] ?? part.replace(/[\\^$.*+?()[\]{}|]/, '\\$&');
  if (!inJsonToo || !/^(["'&<>/]|[^\0-~])$/.test(part)) return plain;
  return `(?:${plain}|\\${unicodeEscape(part)}${part === '"' || part === '/' ? `|\\\\${part}` : ''})`;
}

export type Match = { start: number; end: number };

/** Finds a text however its characters are stored, in a time that grows only with what is searched. */
export class Finder {
  readonly #head: RegExp;
  readonly #whole: RegExp;
  readonly #length: number;
  #wasteLeft = BASE_WASTE;

  /** `loosely` is in any letter case and inside JSON's escapes: for looking, since such a match cannot be replaced as it is. */
  constructor(find: string, { loosely = false } = {}) {
    const parts = (find.match(/\r\n|[^]/g) ?? []).map((part) => patternOf(part, loosely));
    this.#head = new RegExp(parts.slice(0, HEAD_LENGTH).join(''), loosely ? 'gi' : 'g');
    this.#whole = new RegExp(parts.join(''), loosely ? 'yi' : 'y');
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
