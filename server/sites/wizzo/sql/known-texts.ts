import { hash } from 'node:crypto';

export const MAX_TEXT_BYTES = 4_000_000;
/** Room for the longest text before and after an edit, so that neither the check nor the comparison fetches it again. */
const MAX_CHARACTERS = 2.25 * MAX_TEXT_BYTES;

const SUMS = {
  md5: (column: string): string => `MD5(${column})`,
  sha256: (column: string): string => `SHA2(${column}, 256)`,
};

/** Long texts by their sum. When the site reports that sum, the text need not be fetched again, and is still fresh. */
export class KnownTexts {
  readonly algorithm: keyof typeof SUMS;
  readonly #texts = new Map<string, string>();
  #characters = 0;

  constructor(algorithm: keyof typeof SUMS) {
    this.algorithm = algorithm;
  }

  sumOf(text: string): string {
    return hash(this.algorithm, text);
  }

  sumInSql(column: string): string {
    return SUMS[this.algorithm](column);
  }

  get(sum: string): string | undefined {
    return this.#texts.get(sum);
  }

  add(text: string): void {
    const sum = this.sumOf(text);
    if (!this.#texts.delete(sum)) this.#characters += text.length;
    this.#texts.set(sum, text);
    for (const [oldest, { length }] of this.#texts) {
      if (this.#characters <= MAX_CHARACTERS) break;
      this.#texts.delete(oldest);
      this.#characters -= length;
    }
  }
}
