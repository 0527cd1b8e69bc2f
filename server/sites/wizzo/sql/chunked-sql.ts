import PQueue from 'p-queue';
import { batches } from '../../../common/pacing/batches.ts';
import { asText, type JsonObject } from '../../../common/json.ts';
import { toProblem } from '../../../common/problem.ts';
import { quoteName } from '../../../sql/quoting.ts';
import { LANES } from '../../http/site-http.ts';
import { wrongGuess } from '../guesses.ts';
import { KnownTexts, MAX_TEXT_BYTES } from './known-texts.ts';
import { holdsText, ID, SiteSql, type StoredRow, type Table, type TableColumn } from './site-sql.ts';

/**
 * `db_query` cuts cells at 400 and answers at 20 KB, but the pages do not say whether that is before or after JSON's
 * escapes. Each step down is taken only after an answer came back cut.
 */
const CUTS = [
  { cell: 400, answer: 17_000 },
  { cell: 400, answer: 6000 },
  { cell: 100, answer: 3000 },
] as const;
type Cut = (typeof CUTS)[number];

const ROWS_PER_QUERY = 8;
const PIECE_OVERHEAD_BYTES = 12;
const MAX_ATTEMPTS = CUTS.length + 1;

type LongText = { id: number; column: string; sum: string; characters: number; bytes: number; pieces: string[] };
type Piece = { text: LongText; index: number };

/** Exact reads through `db_query`: one round for the rows, with a sum of each text, and one for the rest of the long ones. */
export class ChunkedSql extends SiteSql {
  #known = new KnownTexts('md5');
  readonly select: (sql: string) => Promise<JsonObject[]>;
  #step = 0;

  constructor(select: (sql: string) => Promise<JsonObject[]>) {
    super();
    this.select = select;
  }

  /** For a text that is about to be saved, so that reading it back costs one round. */
  expect(text: string): void {
    if (text.length > CUTS[2].cell) this.#known.add(text);
  }

  async readRows(table: Table, columns: TableColumn[], ids: number[]): Promise<Map<number, StoredRow>> {
    const { algorithm } = this.#known;
    try {
      return await this.#readRows(table, columns, ids);
    } catch (error) {
      // MySQL 9.6 and later have MD5() only as an optional component.
      if (algorithm !== 'md5' || !/MD5 does not exist|denied.*\.MD5/i.test(toProblem(error).message)) throw error;
      this.#known = new KnownTexts('sha256');
      return this.#readRows(table, columns, ids);
    }
  }

  async #readRows(table: Table, columns: TableColumn[], ids: number[]): Promise<Map<number, StoredRow>> {
    const rows = new Map<number, StoredRow>();
    const failedSums = new Set<string>();
    let wanted = ids;
    for (let attempt = 0; attempt < MAX_ATTEMPTS && wanted.length > 0; attempt++) {
      const step = this.#step;
      const cut = CUTS[step] ?? CUTS[0];
      const heads = await Promise.all(
        batches(wanted, ROWS_PER_QUERY).map((run) => this.#heads(table, headCells(columns, cut, this.#known), run)),
      );
      const long: LongText[] = [];
      for (const id of wanted) rows.delete(id);
      for (const head of heads.flat()) rows.set(Number(head.id), this.#readHead(head, columns, long));

      // A sum that fails twice is no colleague's edit between our queries: the text cannot come through intact.
      const fetched = long.filter((text) => text.bytes <= MAX_TEXT_BYTES && !failedSums.has(text.sum));
      await this.#fetchPieces(table, fetched, cut);
      const failed = fetched.filter((text) => !this.#accept(text, rows));
      const cutShort = failed.some((text) => wasCut(text, cut)) && step < CUTS.length - 1;
      if (cutShort) this.#step = Math.max(this.#step, step + 1);
      else for (const text of failed) failedSums.add(text.sum);
      wanted = [...new Set(failed.map((text) => text.id))];
    }
    return rows;
  }

  async #heads(table: Table, cells: string[], ids: number[]): Promise<JsonObject[]> {
    const source = `${quoteName(table.name)} WHERE ${ID} IN (${ids.join(', ')})`;
    const total = `(SELECT COUNT(*) FROM ${source}) AS total`;
    const heads = await this.select(`SELECT ${[`${ID} AS id`, ...cells, total].join(', ')} FROM ${source}`);
    const [counted] = heads.length > 0 ? heads : await this.select(`SELECT ${total}`);
    if (heads.length >= Number(counted?.total ?? 0)) return heads;

    // Not even one row fitted, so its columns come in two halves.
    if (heads.length === 0 && cells.length > 1) {
      const halves = await Promise.all(
        batches(cells, Math.ceil(cells.length / 2)).map((half) => this.#heads(table, half, ids)),
      );
      return [...Map.groupBy(halves.flat(), (head) => head.id).values()].map(
        (parts) => Object.assign({}, ...parts) as JsonObject,
      );
    }
    const rest = ids.filter((id) => !heads.some((head) => Number(head.id) === id));
    if (rest.length === ids.length) throw wrongGuess('query_rows', 'the rows that were asked for did not come back');
    const more = await Promise.all(batches(rest, heads.length).map((run) => this.#heads(table, cells, run)));
    return [...heads, ...more.flat()];
  }

  #readHead(head: JsonObject, columns: TableColumn[], long: LongText[]): StoredRow {
    const row: StoredRow = {};
    for (const [at, column] of columns.entries()) {
      const [value, sum] = [head[`v${at}`], head[`m${at}`]];
      if (value === undefined) continue;
      const start = asText(value);
      if (!holdsText(column) || sum === null) {
        row[column.name] = value === null ? null : start;
        continue;
      }
      const whole = this.#known.sumOf(start) === sum ? start : this.#known.get(asText(sum));
      if (whole !== undefined) row[column.name] = whole;
      else {
        const size = { characters: Number(head[`c${at}`]), bytes: Number(head[`b${at}`]) };
        long.push({ id: Number(head.id), column: column.name, sum: asText(sum), ...size, pieces: [start] });
      }
    }
    return row;
  }

  /** Pieces of any rows and columns share an answer, as the cells of its one row. */
  async #fetchPieces(table: Table, texts: LongText[], cut: Cut): Promise<void> {
    const pieces = texts.flatMap((text) =>
      Array.from({ length: Math.ceil(text.characters / cut.cell) - 1 }, (_, at): Piece => ({ text, index: at + 1 })),
    );
    const weigh = ({ text, index }: Piece): number =>
      (text.bytes / text.characters) * pieceLength(text, index, cut) + PIECE_OVERHEAD_BYTES;
    const fetchRun = async (run: Piece[]): Promise<void> => {
      const [answer] = await this.select(piecesQuery(table, run, cut));
      for (const [at, { text, index }] of run.entries()) text.pieces[index] = asText(answer?.[`p${at}`]);
    };
    // A request that waits for a lane uses up its time limit, and a long text takes hundreds.
    const turns = new PQueue({ concurrency: LANES.read });
    const runs = batches(pieces, cut.answer, weigh);
    await turns.addAll(runs.map((run) => () => fetchRun(run))).finally(() => turns.clear());
  }

  #accept(text: LongText, rows: Map<number, StoredRow>): boolean {
    const whole = text.pieces.join('');
    const row = rows.get(text.id);
    if (!row || this.#known.sumOf(whole) !== text.sum) return false;
    row[text.column] = whole;
    this.#known.add(whole);
    return true;
  }
}

function headCells(columns: TableColumn[], cut: Cut, known: KnownTexts): string[] {
  return columns.map((column, at) => {
    const name = quoteName(column.name);
    if (!holdsText(column)) return `${name} AS v${at}`;
    return `SUBSTRING(${name}, 1, ${cut.cell}) AS v${at}, ${known.sumInSql(name)} AS m${at}, CHAR_LENGTH(${name}) AS c${at}, LENGTH(${name}) AS b${at}`;
  });
}

/**
 * The server reads a whole text to give any part of it. So each text's stretch is taken once, in a subquery that its
 * LIMIT keeps from being merged, and the pieces are cut from that.
 */
function piecesQuery(table: Table, run: Piece[], { cell }: Cut): string {
  const stretches = [...Map.groupBy(run, ({ text }) => text)];
  const sources = stretches.map(
    ([{ column, id }, pieces], at) =>
      `(SELECT SUBSTRING(${quoteName(column)}, ${pieces[0]!.index * cell + 1}, ${pieces.length * cell}) FROM ${quoteName(table.name)} WHERE ${ID} = ${id}) AS s${at}`,
  );
  const cells = stretches
    .flatMap(([, pieces], at) => pieces.map((_, nth) => `SUBSTRING(s${at}, ${nth * cell + 1}, ${cell})`))
    .map((piece, at) => `${piece} AS p${at}`);
  return `SELECT ${cells.join(', ')} FROM (SELECT ${sources.join(', ')} LIMIT 1 OFFSET 0) AS stretches`;
}

function pieceLength(text: LongText, index: number, cut: Cut): number {
  return Math.min(cut.cell, text.characters - index * cut.cell);
}

function wasCut(text: LongText, cut: Cut): boolean {
  return text.pieces.some((piece, index) => Array.from(piece).length !== pieceLength(text, index, cut));
}
