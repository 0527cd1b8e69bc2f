import type { Engine, Parameter, Row, Storage } from './engine.ts';

export class Database {
  readonly engine: Engine;

  constructor(engine: Engine) {
    this.engine = engine;
  }

  static async open(storage: Storage): Promise<Database> {
    if ('mysql' in storage) return new Database((await import('./mysql.ts')).openMysql(storage.mysql));
    return new Database((await import('./sqlite.ts')).openSqlite(storage.sqliteFile));
  }

  async query(sql: string, parameters: Parameter[] = []): Promise<Row[]> {
    return (await this.engine.execute(sql, parameters.map(bind))).rows;
  }

  async first(sql: string, parameters: Parameter[] = []): Promise<Row | undefined> {
    return (await this.query(sql, parameters))[0];
  }

  async count(from: string, parameters: Parameter[] = []): Promise<number> {
    return Number((await this.first(`SELECT COUNT(*) AS total FROM ${from}`, parameters))?.total);
  }

  /** The server's time, some seconds from now. */
  async time(seconds = 0): Promise<string> {
    return String((await this.first(`SELECT DATE_ADD(NOW(), INTERVAL ${seconds} SECOND) AS moment`))?.moment);
  }

  find(table: string, id: Parameter): Promise<Row | undefined> {
    return this.first(`SELECT * FROM ${table} WHERE id = ?`, [id]);
  }

  async insert(table: string, values: Record<string, Parameter>): Promise<number> {
    const names = Object.keys(values).map((name) => `\`${name}\``);
    const sql = `INSERT INTO ${table} (${names.join(', ')}) VALUES (${names.map(() => '?').join(', ')})`;
    return (await this.engine.execute(sql, Object.values(values).map(bind))).insertId;
  }

  async update(table: string, id: Parameter, values: Record<string, Parameter>): Promise<void> {
    const assignments = Object.keys(values).map((name) => `\`${name}\` = ?`);
    await this.query(`UPDATE ${table} SET ${assignments.join(', ')} WHERE id = ?`, [...Object.values(values), id]);
  }

  async remove(table: string, id: Parameter): Promise<void> {
    await this.query(`DELETE FROM ${table} WHERE id = ?`, [id]);
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}

function bind(parameter: Parameter): string | null {
  return parameter == null ? null : String(parameter);
}
