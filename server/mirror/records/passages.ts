import { deflateRawSync, inflateRawSync } from 'node:zlib';
import { fold } from '../../text/matching/fold.ts';
import type { MirrorFile } from '../store/mirror-file.ts';

const PASSAGE_LENGTH = 32_000;
/** Room for the longest record that a site can send. */
const PASSAGES_A_RECORD = 2 ** 13;
/** A longer text is looked up by its start, which no passage's end can then cut. */
const LOOKED_UP = 200;
const MAX_TRIGRAMS = 24;

export type Lookup = {
  /** The keys of the records that may hold the text. Absent where any may. */
  candidates?: number[];
  isIn(key: number): boolean;
};

const idsOf = (key: number): [number, number] => [key * PASSAGES_A_RECORD, (key + 1) * PASSAGES_A_RECORD - 1];
const quoted = (trigram: string): string => `"${trigram.replaceAll('"', '""')}"`;
const isSearchable = (text: string): boolean => !/[\0\p{Surrogate}]/u.test(text);

/** The text index: trigrams narrow the records down, and the stored text confirms each. */
export class Passages {
  readonly #file: MirrorFile;

  constructor(file: MirrorFile) {
    this.#file = file;
  }

  *add(key: number, text: string): Generator<void> {
    for (let start = 0, [id] = idsOf(key); start < text.length; start += PASSAGE_LENGTH, id++) {
      const passage = text.slice(start, start + PASSAGE_LENGTH + 2 * LOOKED_UP + 1);
      this.#file.run('INSERT INTO passages VALUES (?, ?)', id, deflateRawSync(passage, { level: 1 }));
      // Padded, so that a trigram starts at each of its letters.
      const indexed = `${passage.replaceAll('\0', ' ')}  `;
      this.#file.run('INSERT INTO passage_index (rowid, text) VALUES (?, ?)', BigInt(id), indexed);
      yield;
    }
  }

  remove(key: number): void {
    this.#file.run('DELETE FROM passages WHERE id BETWEEN ? AND ?', ...idsOf(key));
  }

  lookUp(text: string): Lookup {
    const letters = Array.from(fold(text)).slice(0, LOOKED_UP);
    const bytes = Buffer.from(letters.join(''));
    return {
      candidates: letters.length < 3 ? this.#starting(letters.join('')) : this.#withTrigramsOf(letters),
      isIn: (key) =>
        this.#file
          .all<{ text: Buffer }>('SELECT text FROM passages WHERE id BETWEEN ? AND ?', ...idsOf(key))
          .some((passage) => this.#file.decode(() => inflateRawSync(passage.text)).includes(bytes)),
    };
  }

  #withTrigramsOf(letters: string[]): number[] | undefined {
    const trigrams = [...new Set(letters.slice(2).map((_, at) => letters.slice(at, at + 3).join('')))]
      .filter(isSearchable)
      .filter((_, at, all) => at % Math.ceil(all.length / MAX_TRIGRAMS) === 0);
    return trigrams.length > 0 ? this.#matching(trigrams.map(quoted).join(' ')) : undefined;
  }

  /** One or two letters that start many trigrams are common enough to be found by looking through the records. */
  #starting(start: string): number[] | undefined {
    if (start === '' || !isSearchable(start)) return undefined;
    const sql = `SELECT term FROM trigrams WHERE term >= ? AND term <= ? LIMIT ${MAX_TRIGRAMS}`;
    const terms = this.#file.all<{ term: string }>(sql, start, `${start}\u{10ffff}`).map(({ term }) => quoted(term));
    if (terms.length === MAX_TRIGRAMS) return undefined;
    return terms.length > 0 ? this.#matching(terms.join(' OR ')) : [];
  }

  #matching(match: string): number[] {
    const sql = `SELECT json_group_array(rowid / ${PASSAGES_A_RECORD}) AS keys FROM passage_index WHERE passage_index MATCH ?`;
    return JSON.parse(this.#file.get<{ keys: string }>(sql, match)!.keys) as number[];
  }
}
