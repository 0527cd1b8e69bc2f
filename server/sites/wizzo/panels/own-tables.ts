import { quoteName } from '../../../sql/quoting.ts';
import type { SiteDatabase, SqlParameter } from '../../../sql/site-database.ts';
import { type Guess, wrongGuess } from '../guesses.ts';
import { columnOf, type SiteSql, type Table, type TableColumn } from '../sql/site-sql.ts';

/** Seconds from now, by the database's clock. */
export type Moment = { inSeconds: number };
export const NOW: Moment = { inSeconds: 0 };
type Values<Role extends string> = Partial<Record<Role, string | number | Moment>>;

/** One of WIZZO's own tables, with its columns discovered by the role that they play. */
export class OwnTable<Role extends string> {
  readonly name: string;
  readonly #columns: Partial<Record<Role, TableColumn>>;

  private constructor(name: string, columns: Partial<Record<Role, TableColumn>>) {
    this.name = name;
    this.#columns = columns;
  }

  /** Fails unless every needed role has a column, and no other column would make an insert fail. */
  static async find<Role extends string>(
    sql: SiteSql,
    guess: Guess,
    names: string[],
    roles: Record<Role, readonly string[]>,
    needed: NoInfer<Role>[],
  ): Promise<OwnTable<Role>> {
    const table = await requireTable(sql, guess, names);
    const columns: Partial<Record<Role, TableColumn>> = {};
    for (const role of Object.keys(roles) as Role[]) columns[role] = columnOf(table, roles[role]);
    const missing = needed.find((role) => !columns[role]);
    if (missing) throw wrongGuess(guess, `${table.name} has no column named ${roles[missing].join(' or ')}`);
    const unknown = table.columns.find((column) => column.needsValue && !Object.values(columns).includes(column));
    if (unknown) throw wrongGuess(guess, `${table.name} needs a value for its column ${unknown.name}`);
    return new OwnTable(table.name, columns);
  }

  column(role: Role): TableColumn | undefined {
    return this.#columns[role];
  }

  async insert(database: SiteDatabase, values: Values<Role>): Promise<void> {
    const { clauses, parameters } = this.#assign(values);
    await database.execute(`INSERT INTO ${quoteName(this.name)} SET ${clauses.join(', ')}`, parameters);
  }

  /** Moves a row's moment of expiry on. Answers false if the row is gone or has expired already. */
  async prolong(database: SiteDatabase, expiry: Values<Role>, where: Values<Role>): Promise<boolean> {
    const [set, match] = [this.#assign(expiry), this.#assign(where)];
    const now = this.#assign(Object.fromEntries(Object.keys(expiry).map((role) => [role, NOW])) as Values<Role>, '>');
    const condition = [...match.clauses, ...now.clauses].join(' AND ');
    const parameters = [...match.parameters, ...now.parameters];
    const table = quoteName(this.name);
    await database.execute(`UPDATE ${table} SET ${set.clauses.join(', ')} WHERE ${condition}`, [
      ...set.parameters,
      ...parameters,
    ]);
    // The count of changed rows would miss one that was prolonged within the same second.
    return (await database.select(`SELECT 1 FROM ${table} WHERE ${condition}`, parameters)).length > 0;
  }

  #assign(values: Values<Role>, operator = '='): { clauses: string[]; parameters: SqlParameter[] } {
    const clauses: string[] = [];
    const parameters: SqlParameter[] = [];
    for (const role of Object.keys(values) as Role[]) {
      const [column, value] = [this.#columns[role], values[role]];
      if (!column || value === undefined) continue;
      const moment = column.type.includes('int') ? 'UNIX_TIMESTAMP() + ?' : 'DATE_ADD(NOW(), INTERVAL ? SECOND)';
      clauses.push(`${quoteName(column.name)} ${operator} ${typeof value === 'object' ? moment : '?'}`);
      parameters.push(typeof value === 'object' ? value.inSeconds : value);
    }
    return { clauses, parameters };
  }
}

export async function requireTable(sql: SiteSql, guess: Guess, names: string[]): Promise<Table> {
  const table = await sql.findTable(names);
  if (!table)
    throw wrongGuess(guess, `the database shows no table ${names.map((name) => sql.prefix + name).join(' or ')}`);
  return table;
}
