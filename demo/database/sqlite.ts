import Sqlite from 'better-sqlite3';
import { messageOf } from '../php.ts';
import type { Engine, Row } from './engine.ts';
import { DATABASE_NAME, MYSQL_FUNCTIONS, type SqlValue } from './mysql-functions.ts';
import { toSqlite } from './mysql-syntax.ts';

export function openSqlite(file: string): Engine {
  const sqlite = new Sqlite(file);
  sqlite.pragma('journal_mode = WAL');
  sqlite.pragma('synchronous = NORMAL');
  for (const [name, implementation] of Object.entries(MYSQL_FUNCTIONS)) {
    sqlite.function(name, { varargs: true }, implementation);
  }

  function execute(sql: string, parameters: (string | null)[]): { rows: Row[]; insertId: number } {
    const statement = sqlite.prepare<unknown[], Record<string, SqlValue>>(toSqlite(sql));
    if (!statement.reader) return { rows: [], insertId: Number(statement.run(parameters).lastInsertRowid) };
    // SQLite numbers a name that a subquery repeats, where MySQL refuses it.
    const repeated = statement.columns().flatMap(({ name }) => /^(.+):\d+$/.exec(name)?.[1] ?? []);
    if (repeated[0] && !sql.includes(`${repeated[0]}:`)) throw new Error(`Duplicate column name '${repeated[0]}'`);
    const rows = statement
      .all(parameters)
      .map((row) => Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value?.toString() ?? null])));
    return { rows, insertId: 0 };
  }

  return {
    dialect: 'sqlite',
    async execute(sql, parameters) {
      try {
        return execute(sql, parameters);
      } catch (error) {
        const message = messageOf(error)
          .replace(/^no such table: (.*)/, `Table '${DATABASE_NAME}.$1' doesn't exist`)
          .replace(/^no such column: (\S*).*/, "Unknown column '$1' in 'field list'");
        throw new Error(message, { cause: error });
      }
    },
    close: async () => void sqlite.close(),
  };
}
