import type { MirrorFile } from '../store/mirror-file.ts';

export type Observation<Value> = { value: Value; at: number };

/** What an audit had to ask the site, kept for the next one and for while the site is down. */
export class Observations {
  readonly #file: MirrorFile;

  constructor(file: MirrorFile) {
    this.#file = file;
  }

  get<Value>(subject: string): Observation<Value> | undefined {
    const row = this.#file.get<{ value: string }>('SELECT value FROM facts WHERE key = ?', `observed ${subject}`);
    return row && this.#file.parse(row.value);
  }

  set(subject: string, value: unknown): void {
    this.#file.run(
      'REPLACE INTO facts VALUES (?, ?)',
      `observed ${subject}`,
      JSON.stringify({ value, at: Date.now() }),
    );
  }
}
