import { asObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { ForwardedSource } from '../../sql/sources/forwarded-source.ts';
import { isAbout, type Choice } from '../../sql/guard/access.ts';
import { GuardedDatabase } from '../../sql/guarded-database.ts';
import type { SqlSource } from '../../sql/sources/sql-source.ts';
import type { Connection } from './connection.ts';

function choicesOf(connection: Connection): Choice[] {
  return (connection.preferences.sqlAccess ?? []) as Choice[];
}

function sourceOf(connection: Connection): SqlSource {
  const { database, capabilities, name } = connection;
  if (database) return database.source;
  if (capabilities?.forwardsSql)
    return new ForwardedSource(
      (sql) => connection.callTool('db_query', { sql }).then(asObject),
      capabilities.tablePrefix,
    );
  throw new Problem('no_database', `"${name}" has no database. Add one to the site's connection first.`, { name });
}

export function hasSql(connection: Connection): boolean {
  try {
    return sourceOf(connection) !== undefined;
  } catch {
    // The tool list must answer even where the site's details cannot be unsealed.
    return false;
  }
}

/** The site's own database where it has one, and otherwise its `db_query`. */
export function guardedDatabase(connection: Connection): GuardedDatabase {
  // The database has a login of its own, which a refusal of the site's leaves usable.
  const { loginRefusal } = connection;
  if (loginRefusal?.code === 'database_login_refused' || loginRefusal?.code === 'ssh_login_refused') throw loginRefusal;
  return new GuardedDatabase(sourceOf(connection), choicesOf(connection));
}

export async function chooseAccess(connection: Connection, asked: Choice): Promise<void> {
  const choice = await guardedDatabase(connection).confirm(asked);
  const others = choicesOf(connection).filter((earlier) => !isAbout(earlier, choice.table, choice.column));
  connection.setPreferences({ sqlAccess: [...others, choice] });
}
