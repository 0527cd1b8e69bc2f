import { asText, type JsonObject } from '../../../common/json.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { SiteDatabase } from '../../../sql/site-database.ts';
import { ID, SiteSql, type StoredRow, type Table, type TableColumn } from './site-sql.ts';

export class DirectSql extends SiteSql {
  readonly #database: SiteDatabase;

  constructor(database: SiteDatabase, prefix?: string) {
    super(prefix);
    this.#database = database;
  }

  select(sql: string): Promise<JsonObject[]> {
    return this.#database.select(sql);
  }

  async readRows(table: Table, columns: TableColumn[], ids: number[]): Promise<Map<number, StoredRow>> {
    const cells = columns.map((column, at) => `CAST(${quoteName(column.name)} AS CHAR) AS v${at}`);
    const rows = await this.select(
      `SELECT ${[`${ID} AS id`, ...cells].join(', ')} FROM ${quoteName(table.name)} WHERE ${ID} IN (${ids.join(', ')})`,
    );
    return new Map(
      rows.map((row) => [
        Number(row.id),
        Object.fromEntries(
          columns.map(({ name }, at) => [name, row[`v${at}`] === null ? null : asText(row[`v${at}`])]),
        ),
      ]),
    );
  }
}
