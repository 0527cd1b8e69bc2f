import type { ConnectionOptions } from 'mysql2';
import type { Problem } from '../../common/problem.ts';
import { cellText, readRelations, readTableKinds, toColumn, type ReadAll } from './catalogue.ts';
import { functionBody, readCreateTable, viewDefinition } from './create-statement.ts';
import { failedWith, timedOut } from '../failures.ts';
import { render } from '../guard/lexer.ts';
import { MAX_READ_BYTES, MAX_ROWS, TIME_LIMIT_MS } from '../limits.ts';
import { LinkPool } from '../pool/link-pool.ts';
import type { Link } from '../pool/link.ts';
import { quoteName } from '../quoting.ts';
import type { DatabaseSettings } from '../settings.ts';
import type { Relation, Row, RowSink, SqlSource, TableKinds, VettedStatement } from './sql-source.ts';

const NO_SUCH_TABLE = [1146, 1103, 1059];
const NO_ACCESS_TO_TABLE = 1142;
const NO_SUCH_FUNCTION = 1305;
const STOPPED_BY_TIME_LIMIT = [1969, 3024];
/** The server's own timer goes first. Ours is for the statements that it does not cover. */
const KILL_DELAY_MS = 250;
/** Past this, a new connection is cheaper than reading rows that nobody wants. */
const MAX_UNWANTED_BYTES = 256 * 1024;
const EVERY_ITERATION = 4_294_967_295;
const EVERY_ROW = '18446744073709551615';

async function makeReadOnly(link: Link): Promise<Link> {
  const seconds = TIME_LIMIT_MS / 1000;
  // Only time ends a recursion: at its own limit of rounds, MariaDB answers with part of the rows and no error.
  const limits = link.isMariaDb
    ? `max_statement_time = ${seconds}, max_recursive_iterations = ${EVERY_ITERATION}`
    : `max_execution_time = ${TIME_LIMIT_MS} /*!80003 , cte_max_recursion_depth = ${EVERY_ITERATION} */`;
  try {
    // A fixed sql_mode makes the server read quotes and backslashes as the guard does.
    await link.run(
      `SET SESSION sql_mode = 'IGNORE_SPACE', sql_quote_show_create = 1, sql_select_limit = ${MAX_ROWS + 1}, lock_wait_timeout = ${seconds}, group_concat_max_len = ${MAX_READ_BYTES}, ${limits}`,
    );
    await link.run('SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
    return link;
  } catch (error) {
    link.destroy();
    throw error;
  }
}

/** Runs agents' SQL on read-only, time-limited connections that nothing else uses. */
export class DirectSource implements SqlSource {
  readonly forwarded = false;
  readonly #settings: DatabaseSettings;
  readonly #pool: LinkPool;

  constructor(settings: DatabaseSettings, logIn: (options: ConnectionOptions) => Promise<Link>) {
    this.#settings = settings;
    this.#pool = new LinkPool(async () => makeReadOnly(await logIn({ maxAllowedPacket: MAX_READ_BYTES })));
  }

  databaseName(): Promise<string> {
    return Promise.resolve(this.#settings.name);
  }

  statedPrefix(): string | undefined {
    return this.#settings.prefix;
  }

  tables(): Promise<TableKinds> {
    return readTableKinds(this.#readAll);
  }

  relations(): Promise<Relation[]> {
    return readRelations(this.#readAll);
  }

  /** SHOW CREATE TABLE needs no temporary table on the server, so it is quick enough to ask before every query. */
  async relation(name: string): Promise<Relation | undefined> {
    // MariaDB takes #mysql50#name as a second name for a table.
    if (name.startsWith('#')) return undefined;
    let shown: Row | undefined;
    try {
      [shown] = await this.select(`SHOW CREATE TABLE ${quoteName(name)}`);
    } catch (error) {
      if (failedWith(error, ...NO_SUCH_TABLE)) return undefined;
      if (!failedWith(error, NO_ACCESS_TO_TABLE)) throw error;
      // The account may read only some columns, or a view but not its definition.
      return (await this.relations()).find((relation) => relation.name === name);
    }
    if (shown?.View === undefined) return readCreateTable(cellText(shown?.Table), cellText(shown?.['Create Table']));
    const columns = await this.select(`SHOW COLUMNS FROM ${quoteName(name)}`);
    return {
      name: cellText(shown.View),
      kind: 'view',
      columns: columns.map((column) => toColumn(column.Field, column.Type)),
      definition: viewDefinition(cellText(shown['Create View'])),
    };
  }

  async storedFunction(name: string): Promise<{ body?: string } | undefined> {
    try {
      const [shown] = await this.select(`SHOW CREATE FUNCTION ${quoteName(name)}`);
      const statement = cellText(shown?.['Create Function']);
      return { body: statement ? functionBody(statement, cellText(shown?.sql_mode)) : undefined };
    } catch (error) {
      if (failedWith(error, NO_SUCH_FUNCTION)) return undefined;
      throw error;
    }
  }

  run(statement: VettedStatement, sink: RowSink, signal?: AbortSignal): Promise<void> {
    return this.#pool.use(async (link) => {
      if (signal?.aborted) throw timedOut();
      // Closing the socket alone would leave the server working.
      const stop = (problem?: Problem): void => {
        if (link.broken) return;
        link.destroy(problem);
        this.#pool.aside(`KILL QUERY ${link.threadId}`).catch(() => {});
      };
      const stopForTime = (): void => stop(timedOut());
      const timer = setTimeout(stopForTime, TIME_LIMIT_MS + KILL_DELAY_MS);
      signal?.addEventListener('abort', stopForTime);

      let stopAtByte = link.bytesRead + MAX_READ_BYTES;
      let wanted = true;
      let hasEnough = false;
      try {
        await link.run(render(statement.tokens), undefined, (row) => {
          if (wanted && !sink.add(row)) {
            wanted = false;
            stopAtByte = link.bytesRead + MAX_UNWANTED_BYTES;
          }
          if (link.bytesRead <= stopAtByte) return;
          if (wanted) sink.cutShort();
          hasEnough = true;
          stop();
        });
      } catch (error) {
        if (!hasEnough && wanted) throw failedWith(error, ...STOPPED_BY_TIME_LIMIT) ? timedOut() : error;
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener('abort', stopForTime);
        if (statement.leavesState) link.close();
      }
    });
  }

  close(): void {
    this.#pool.close();
  }

  select(sql: string): Promise<Row[]> {
    return this.#pool.read((link) => link.select(sql));
  }

  readonly #readAll: ReadAll = (columns, rest, order) =>
    this.select(`SELECT ${columns} FROM ${rest} ORDER BY ${order} LIMIT ${EVERY_ROW}`);
}
