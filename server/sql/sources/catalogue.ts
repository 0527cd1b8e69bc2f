import type { Relation, Row, TableKinds } from './sql-source.ts';

const LINKED_ENGINE = /^(MRG_|MERGE|FEDERATED|CONNECT|SPIDER|SPHINX|OQGRAPH)/i;

export function tableKind(engine: string): Relation['kind'] {
  return LINKED_ENGINE.test(engine) ? 'linked' : 'table';
}

/** The text in a cell of the server's own listings. */
export function cellText(cell: Row[string] | undefined): string {
  return typeof cell === 'string' ? cell : '';
}

/** Reads `columns FROM rest` whole, in the given order. */
export type ReadAll = (columns: string, rest: string, order: string) => Promise<Row[]>;

export async function readTableKinds(readAll: ReadAll, condition = ''): Promise<TableKinds> {
  const tables = await readAll(
    'TABLE_NAME AS t, TABLE_TYPE AS k, ENGINE AS e',
    `information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() ${condition}`,
    'TABLE_NAME',
  );
  return new Map(
    tables.map(({ t, k, e }) => [cellText(t), /VIEW/.test(cellText(k)) ? 'view' : tableKind(cellText(e))]),
  );
}

/** `condition` narrows the tables, and starts with AND. */
export async function readRelations(readAll: ReadAll, condition = ''): Promise<Relation[]> {
  const [kinds, columns] = await Promise.all([
    readTableKinds(readAll, condition),
    readAll(
      'TABLE_NAME AS t, COLUMN_NAME AS c, DATA_TYPE AS d, EXTRA AS x',
      `information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() ${condition}`,
      'TABLE_NAME, ORDINAL_POSITION',
    ),
  ]);
  const columnsOf = Map.groupBy(columns, ({ t }) => cellText(t));
  return [...kinds].map(([name, kind]) => ({
    name,
    kind,
    columns: (columnsOf.get(name) ?? []).map(({ c, d, x }) => toColumn(c, d, x)),
  }));
}

/** From the cells of SHOW COLUMNS, or their like in information_schema. */
export function toColumn(...[name, type, extra]: (Row[string] | undefined)[]): Relation['columns'][number] {
  return {
    name: cellText(name),
    type: /^\w*/.exec(cellText(type).toLowerCase())![0],
    generated: /VIRTUAL|STORED|PERSISTENT/i.test(cellText(extra)),
  };
}

/** WordPress's where it is installed, and otherwise the one that most tables share. */
export function tablePrefix(tables: TableKinds): string {
  const names = [...tables.keys()].filter((name) => tables.get(name) !== 'view');
  const starts = names.flatMap((name) => /^(.*)postmeta$/.exec(name)?.[1] ?? []);
  if (starts.length > 0) return starts.reduce((shortest, start) => (start.length < shortest.length ? start : shortest));
  const groups = Map.groupBy(names, (name) => /^[^_]+_/.exec(name)?.[0] ?? '');
  return [...groups].sort(([, a], [, b]) => b.length - a.length)[0]?.[0] ?? '';
}
