import { asText, type JsonObject } from '../../../common/json.ts';
import { readPages } from '../../../sql/pages.ts';
import { quoteName } from '../../../sql/quoting.ts';
import { ID_COLUMN } from '../guesses.ts';
import { Memo } from '../memo.ts';
import { ifOffered } from '../outcomes.ts';

const DEFAULT_PREFIX = 'CRM_';
const ROWS_PER_PAGE = 250;

export type TableColumn = {
  name: string;
  type: string;
  /** An insert fails unless it gives a value. */
  needsValue: boolean;
  hasDefault: boolean;
};
export type Table = { name: string; columns: TableColumn[] };

/** By column. A value that could not be read byte for byte is left out. */
export type StoredRow = Record<string, string | null>;

export const ID = quoteName(ID_COLUMN);

/** The text travels as hex, so neither quoting rules nor the site's own filter on statements can misread it. */
export function contains(column: string, text: string): string {
  const hex = Buffer.from(text).toString('hex');
  return `INSTR(CONVERT(${quoteName(column)} USING utf8mb4), CONVERT(UNHEX('${hex}') USING utf8mb4)) > 0`;
}

export function holdsText(column: TableColumn): boolean {
  return /char|text|json|enum|set/.test(column.type);
}

export function columnOf(table: Table, names: readonly string[]): TableColumn | undefined {
  return names.flatMap((name) => table.columns.filter((column) => column.name.toLowerCase() === name.toLowerCase()))[0];
}

/** Paneldesk's own fixed, read-only queries, through `db_query` or straight to the database. */
export abstract class SiteSql {
  readonly prefix: string;
  readonly #tables = new Memo<Table | undefined>();

  constructor(prefix = DEFAULT_PREFIX) {
    this.prefix = prefix;
  }

  /** For small answers: through `db_query`, long cells are cut and rows may be left off the end. */
  abstract select(sql: string): Promise<JsonObject[]>;
  /** Leaves out the rows that are not there. */
  abstract readRows(table: Table, columns: TableColumn[], ids: number[]): Promise<Map<number, StoredRow>>;

  /** Every row, however many answers that takes. `source` is what follows FROM. */
  selectAll(columns: string, source: string, order: string): Promise<JsonObject[]> {
    return readPages((sql) => this.select(sql), { columns, source, order, pageSize: ROWS_PER_PAGE });
  }

  /** The first of these tables that exists and may be read. A name may lack the site's prefix. */
  async findTable(names: readonly string[]): Promise<Table | undefined> {
    for (const name of names.filter((each) => /^\w+$/.test(each))) {
      const full = name.startsWith(this.prefix) ? name : this.prefix + name;
      const table = await this.#tables.get(full, () => this.#describe(full));
      if (table) return table;
    }
    return undefined;
  }

  forgetTables(): void {
    this.#tables.clear();
  }

  async #describe(name: string): Promise<Table | undefined> {
    const rows = await ifOffered(this.select(`DESCRIBE ${quoteName(name)}`));
    if (!rows?.length) return undefined;
    const columns = rows.map((row) => ({
      name: asText(row.Field),
      type: asText(row.Type).toLowerCase(),
      needsValue: row.Null === 'NO' && row.Default === null && !row.Extra,
      hasDefault: row.Default !== null,
    }));
    return { name, columns };
  }
}
