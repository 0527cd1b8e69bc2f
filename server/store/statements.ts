import type Database from 'better-sqlite3';

/** A test against a list of any length, which is given as one JSON value. */
export const AMONG = 'IN (SELECT value FROM json_each(?))';

/**
 * SQLite may peek at a value that is compared or limited by, and then plans the statement anew at each run, which can
 * take ten times as long as running it. A plus sign changes no value, and keeps it from peeking.
 */
const plannedOnce = (sql: string): string => sql.replaceAll(/(?<== |LIMIT )[?@]/g, '+$&');

/** A SQLite database whose statements are prepared once, by their text. */
export class Statements {
  readonly database: Database.Database;
  readonly #statements = new Map<string, Database.Statement>();
  readonly #inTransaction: (work: () => unknown) => unknown;

  constructor(database: Database.Database) {
    this.database = database;
    this.#inTransaction = database.transaction((work: () => unknown) => work());
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.attempt(() => this.#prepared(sql).get(...parameters) as Row | undefined);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.attempt(() => this.#prepared(sql).all(...parameters) as Row[]);
  }

  run(sql: string, ...parameters: unknown[]): { id: number; changes: number } {
    const { lastInsertRowid, changes } = this.attempt(() => this.#prepared(sql).run(...parameters));
    return { id: Number(lastInsertRowid), changes };
  }

  transaction<Result>(work: () => Result): Result {
    return this.attempt(() => this.#inTransaction(work) as Result);
  }

  close(): void {
    this.database.close();
  }

  /** Every use of the database passes through here. */
  protected attempt<Result>(work: () => Result): Result {
    return work();
  }

  #prepared(sql: string): Database.Statement {
    if (!this.#statements.has(sql)) this.#statements.set(sql, this.database.prepare(plannedOnce(sql)));
    return this.#statements.get(sql)!;
  }
}
