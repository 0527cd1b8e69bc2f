import type { JsonObject } from '../../../common/json.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { MediaItem } from '../../contract/media-store.ts';
import { COLUMNS, ID_COLUMN, KEYS, TABLES } from '../guesses.ts';
import { first, firstText, toId } from '../shapes.ts';
import { columnOf, contains, ID, type SiteSql, type Table, type TableColumn } from '../sql/site-sql.ts';
import type { SummedTable } from '../sync/checksums.ts';

const { hidden, ...SHOWN } = COLUMNS.file;

export function toMediaItem(file: JsonObject): MediaItem {
  const name = firstText(file, SHOWN.name) ?? '';
  const extension = firstText(file, SHOWN.extension);
  const bytes = Number(first(file, SHOWN.bytes));
  const tags = firstText(file, SHOWN.tags)?.split(',');
  return {
    id: toId(first(file, KEYS.storageId)),
    name: extension && !name.toLowerCase().endsWith(`.${extension.toLowerCase()}`) ? `${name}.${extension}` : name,
    bytes: Number.isFinite(bytes) ? bytes : undefined,
    url: firstText(file, KEYS.link),
    description: firstText(file, SHOWN.description),
    tags: tags?.map((tag) => tag.trim()).filter(Boolean),
    copyright: firstText(file, SHOWN.copyright),
  };
}

export async function storageTable(sql: SiteSql): Promise<StorageTable | undefined> {
  const table = await sql.findTable(TABLES.storage);
  const name = table && columnOf(table, [ID_COLUMN]) && columnOf(table, SHOWN.name);
  return table && name && new StorageTable(sql, table);
}

/** The site's files, read from its database. */
class StorageTable {
  readonly #sql: SiteSql;
  readonly #table: Table;

  constructor(sql: SiteSql, table: Table) {
    this.#sql = sql;
    this.#table = table;
  }

  async read(ids: number[]): Promise<MediaItem[]> {
    if (ids.length === 0) return [];
    const rows = await this.#sql.readRows(this.#table, this.#columns(Object.values(SHOWN)), ids);
    return ids.flatMap((id) => (rows.has(id) ? [toMediaItem({ ...rows.get(id), id })] : []));
  }

  summed(): SummedTable<MediaItem> {
    const columns = this.#columns(Object.values(SHOWN));
    return {
      table: this.#table,
      columns,
      galleries: [],
      condition: this.#shown(),
      read: (ids) => this.read(ids),
      unseen: [],
    };
  }

  /** Newest first, without the hidden files. */
  async search({ text, extension, limit }: { text?: string; extension?: string; limit: number }): Promise<MediaItem[]> {
    const anyOf = (names: (readonly string[])[], part: string): string =>
      `(${this.#columns(names)
        .map(({ name }) => contains(name, part))
        .join(' OR ')})`;
    const conditions = [
      this.#shown(),
      ...(text ? [anyOf([SHOWN.name, SHOWN.description, SHOWN.tags, SHOWN.copyright], text)] : []),
      ...(extension ? [anyOf([[...SHOWN.extension, ...SHOWN.name]], extension)] : []),
    ];
    const source = `${quoteName(this.#table.name)} WHERE ${conditions.join(' AND ')}`;
    const rows = await this.#sql.select(`SELECT ${ID} AS id FROM ${source} ORDER BY ${ID} DESC LIMIT ${limit}`);
    return this.read(rows.map((row) => Number(row.id)));
  }

  #shown(): string {
    const column = columnOf(this.#table, hidden);
    return column ? `COALESCE(${quoteName(column.name)}, 0) = 0` : '1 = 1';
  }

  #columns(roles: (readonly string[])[]): TableColumn[] {
    return roles.flatMap((names) => columnOf(this.#table, names) ?? []);
  }
}
