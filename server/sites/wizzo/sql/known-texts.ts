import { hash } from 'node:crypto';

const MAX_CHARACTERS = 2_000_000;

export function md5(text: string): string {
  return hash('md5', text);
}

/** Long texts by their MD5. When the site reports that sum, the text need not be fetched again, and is still fresh. */
export class KnownTexts {
  readonly #texts = new Map<string, string>();
  #characters = 0;

  get(sum: string): string | undefined {
    return this.#texts.get(sum);
  }

  add(text: string): void {
    const sum = md5(text);
    if (!this.#texts.delete(sum)) this.#characters += text.length;
    this.#texts.set(sum, text);
    for (const [oldest, { length }] of this.#texts) {
      if (this.#characters <= MAX_CHARACTERS) break;
      this.#texts.delete(oldest);
      this.#characters -= length;
    }
  }
}
