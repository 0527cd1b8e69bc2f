import type { Json } from '../common/json.ts';
import { MAX_ANSWER_BYTES, MAX_CELL_CHARACTERS, MAX_ROWS } from './limits.ts';
import type { Row, RowSink } from './sources/sql-source.ts';

/** Kept free for the words around the rows. */
const NOTES_BYTES = 800;
const SHORTEST_CELL = 10;

export type Answer = { rows: Row[]; row_count: number; truncated?: string };

/** Nothing where the cell fits. Counts whole characters, so that no emoji is split. */
function shorten(cell: Json, length: number): string | undefined {
  const text = typeof cell === 'object' && cell !== null ? JSON.stringify(cell) : cell;
  if (typeof text !== 'string' || text.length <= length) return undefined;
  const characters = Array.from(text.slice(0, 2 * length + 1));
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : undefined;
}

/** Gathers rows up to the limits of one answer, and remembers what it cut. */
export class AnswerBuilder implements RowSink {
  readonly #rows: Row[] = [];
  readonly #maxBytes: number;
  #bytes = NOTES_BYTES;
  #cellLength = MAX_CELL_CHARACTERS;
  #cutCells = 0;
  #hasMore = false;

  constructor(maxBytes = MAX_ANSWER_BYTES) {
    this.#maxBytes = maxBytes;
  }

  add(row: Row): boolean {
    const long = Object.entries(row).flatMap(([name, cell]) => {
      const short = shorten(cell, this.#cellLength);
      return short === undefined ? [] : [[name, short] as const];
    });
    const kept = long.length > 0 ? { ...row, ...Object.fromEntries(long) } : row;
    const bytes = this.#bytes + Buffer.byteLength(JSON.stringify(kept)) + 1;
    if (bytes > this.#maxBytes && this.#rows.length === 0 && this.#cellLength > SHORTEST_CELL) {
      // A wide row with shorter cells is more use than no row.
      this.#cellLength = Math.floor(this.#cellLength / 2);
      return this.add(row);
    }
    if (bytes > this.#maxBytes || this.#rows.length === MAX_ROWS) {
      this.cutShort();
      return false;
    }
    this.#rows.push(kept);
    this.#bytes = bytes;
    this.#cutCells += long.length;
    return true;
  }

  cutShort(): void {
    this.#hasMore = true;
  }

  answer(): Answer {
    const count = this.#rows.length;
    const cuts = [
      this.#hasMore &&
        `Only the first ${count} rows are shown: an answer holds ${MAX_ROWS} rows or ${this.#maxBytes / 1000} KB. Ask for fewer columns, or go on with ORDER BY, LIMIT and OFFSET.`,
      this.#cutCells > 0 &&
        `${this.#cutCells} of the cells, ending in "…", were cut at ${this.#cellLength} characters. Never write those back: read on with SUBSTRING(), or use get_record.`,
    ];
    return { rows: this.#rows, row_count: count, truncated: cuts.filter(Boolean).join(' ') || undefined };
  }
}
