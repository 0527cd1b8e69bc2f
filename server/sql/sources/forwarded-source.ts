import { isObject, type JsonObject } from '../../common/json.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
import { cellText, readRelations, readTableKinds, type ReadAll } from './catalogue.ts';
import { timedOut } from '../failures.ts';
import { refuseUnstoppable } from './forwarded-load.ts';
import { refusal, render, type Token } from '../guard/lexer.ts';
import { hasOwnLimit } from '../guard/rewrite.ts';
import { MAX_READ_BYTES, MAX_ROWS, TIME_LIMIT_MS } from '../limits.ts';
import { readPages } from '../pages.ts';
import { quoteString } from '../quoting.ts';
import type { Relation, Row, RowSink, SqlSource, TableKinds, VettedStatement } from './sql-source.ts';

/** Small enough that the site never cuts a page of names. */
const CATALOGUE_PAGE = 80;
/** The site refuses these even inside a string. */
const OFFENDS_SITE = /;|INTO\s+(OUT|DUMP)FILE/i;
/** MySQL obeys these hints, and would otherwise cut GROUP_CONCAT at 1 KB. MariaDB 10 takes them for a comment. */
const TIMED_SELECT = `SELECT /*+ MAX_EXECUTION_TIME(${TIME_LIMIT_MS}) SET_VAR(group_concat_max_len = ${MAX_READ_BYTES}) */`;
const STOPPED_BY_HINT = 'maximum statement execution time exceeded';
/** They change no result, and a subquery may not have them. */
const OUTERMOST_OPTION = /^(HIGH_PRIORITY|SQL_(CALC_FOUND_ROWS|BUFFER_RESULT|CACHE|NO_CACHE))$/;

function unreadableAnswer(): Problem {
  return new Problem(
    'sql_answer_unreadable',
    "The site's db_query answered in a form that Paneldesk does not know. Add the site's database to the connection instead.",
  );
}

function inHex(token: Token, at: number, tokens: Token[]): Token {
  if (token.kind !== 'string' || !OFFENDS_SITE.test(token.value)) return token;
  const before = tokens[at - 1]?.key ?? '';
  const charset = before === 'SEPARATOR' || before.startsWith('_') ? '' : '_utf8mb4 ';
  return { ...token, spaced: true, text: `${charset}X'${Buffer.from(token.value).toString('hex')}'` };
}

/** The site takes only statements that start with SELECT. A subquery keeps its order where it has a LIMIT. */
function asSiteQuery(tokens: Token[]): string {
  const sql = hasOwnLimit(tokens) ? render(tokens) : `${render(tokens)} LIMIT ${MAX_ROWS + 1}`;
  return tokens[0]?.key === 'SELECT' ? sql : `SELECT * FROM (${sql}) AS answer`;
}

/** The site keeps one cell for each name in a row, so it would drop the others without a word. */
function repeatedColumn({ message }: Error): Problem | undefined {
  const name = /Duplicate column name '(.*)'/.exec(message)?.[1];
  if (name === undefined) return undefined;
  return refusal(
    `Two columns are named ${name}, and the site would answer with only one of them. Name the columns in place of *, and give each an alias of its own with AS.`,
  );
}

/** Runs agents' SQL through the site's own `db_query`, which cuts every cell at 400 characters. */
export class ForwardedSource implements SqlSource {
  readonly forwarded = true;
  readonly #forward: (sql: string) => Promise<JsonObject>;
  readonly #prefix: string | undefined;
  #databaseName: Promise<string> | undefined;

  constructor(forward: (sql: string) => Promise<JsonObject>, prefix: string | undefined) {
    this.#forward = forward;
    this.#prefix = prefix;
  }

  databaseName(): Promise<string> {
    return (this.#databaseName ??= this.#ask('SELECT DATABASE() AS name').then(({ rows }) => cellText(rows[0]?.name)));
  }

  statedPrefix(): string | undefined {
    return this.#prefix;
  }

  tables(): Promise<TableKinds> {
    return readTableKinds(this.#readAll);
  }

  relations(): Promise<Relation[]> {
    return readRelations(this.#readAll);
  }

  async relation(name: string): Promise<Relation | undefined> {
    if (OFFENDS_SITE.test(name)) return undefined;
    const found = await readRelations(this.#readAll, `AND TABLE_NAME = ${quoteString(name)}`);
    return found.find((relation) => relation.name === name);
  }

  async storedFunction(name: string): Promise<{ body?: string } | undefined> {
    const { rows } = await this.#ask(
      `SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE() AND ROUTINE_TYPE = 'FUNCTION' AND ROUTINE_NAME = ${quoteString(name)}`,
    );
    return rows.length > 0 ? {} : undefined;
  }

  async select(sql: string): Promise<Row[]> {
    return (await this.#ask(sql)).rows;
  }

  async run(statement: VettedStatement, sink: RowSink): Promise<void> {
    const tokens = statement.tokens.map(inHex);
    const sql = statement.isQuery ? asSiteQuery(tokens) : render(tokens);
    try {
      await refuseUnstoppable((question) => this.#ask(question), sql, { ...statement, tokens });
      const { rows, isCut } = await this.#ask(sql.replace(/^SELECT/i, TIMED_SELECT));
      if (rows.length > 0) await this.#requireDistinctNames(tokens);
      if (rows.every((row) => sink.add(row)) && isCut) sink.cutShort();
    } catch (error) {
      if (!(error instanceof Error)) throw error;
      throw error.message.includes(STOPPED_BY_HINT) ? timedOut() : (repeatedColumn(error) ?? error);
    }
  }

  /**
   * Only the server knows what each * stands for. It refuses a subquery that repeats a name, and runs none under
   * LIMIT 0. A query that starts otherwise than with SELECT has been sent as a subquery already.
   */
  async #requireDistinctNames(tokens: Token[]): Promise<void> {
    if (tokens[0]?.key !== 'SELECT' || !tokens.some(({ key }) => key === ',' || key === '*')) return;
    const query = render(tokens.map((token) => (OUTERMOST_OPTION.test(token.key) ? { ...token, text: ' ' } : token)));
    await this.#ask(`${TIMED_SELECT} * FROM (${query}) AS answer LIMIT 0`).catch((error: unknown) => {
      if (!isRefusal(error) || repeatedColumn(error)) throw error;
      throw refusal(
        `The site could not tell whether two columns share a name, of which it would answer with only one. Give each column an alias of its own with AS. ${error.message}`,
      );
    });
  }

  async #ask(sql: string): Promise<{ rows: Row[]; isCut: boolean }> {
    const { rows, truncated } = await this.#forward(sql);
    if (!Array.isArray(rows) || !rows.every(isObject)) throw unreadableAnswer();
    return { rows: rows as Row[], isCut: Boolean(truncated) || rows.length >= MAX_ROWS };
  }

  /** The count proves that the list is whole: a column lost to the site's cuts might be the closed one. */
  async #readPages(columns: string, source: string, order: string): Promise<Row[]> {
    const rows = await readPages((sql) => this.select(sql), { columns, source, order, pageSize: CATALOGUE_PAGE });
    if (rows.length < Number(rows.at(-1)?.total)) throw unreadableAnswer();
    return rows as Row[];
  }

  /** A site that is not on MySQL, such as the demo, has no engines or generated columns to tell of. */
  readonly #readAll: ReadAll = (columns, rest, order) =>
    this.#readPages(columns, rest, order).catch((error: Error) => {
      const absent = /Unknown column '(ENGINE|EXTRA)'/.exec(error.message)?.[1];
      if (!absent) throw error;
      return this.#readPages(columns.replace(absent, "''"), rest, order);
    });
}
