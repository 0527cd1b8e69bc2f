import { wordSet } from '../../common/text.ts';
import { closed } from './access.ts';
import type { Reference } from './outline.ts';

/** The tables on structure and status. The others show other sessions, sampled values, accounts or settings. */
const OPEN_CATALOGUE = wordSet(`
  TABLES COLUMNS VIEWS STATISTICS PARTITIONS SCHEMATA KEY_COLUMN_USAGE TABLE_CONSTRAINTS REFERENTIAL_CONSTRAINTS
  CHECK_CONSTRAINTS PARAMETERS VIEW_TABLE_USAGE VIEW_ROUTINE_USAGE GEOMETRY_COLUMNS ST_GEOMETRY_COLUMNS ENGINES PLUGINS
  CHARACTER_SETS COLLATIONS COLLATION_CHARACTER_SET_APPLICABILITY KEYWORDS SQL_FUNCTIONS GLOBAL_STATUS SESSION_STATUS
  TABLE_STATISTICS INDEX_STATISTICS
`);
/** Stored code may have a key written into it. */
const CODE_COLUMNS = new Map([
  ['ROUTINES', 'ROUTINE_DEFINITION'],
  ['TRIGGERS', 'ACTION_STATEMENT'],
  ['EVENTS', 'EVENT_DEFINITION'],
]);

export function isCatalogue({ schema }: Reference): boolean {
  return schema?.toLowerCase() === 'information_schema';
}

export function admitCatalogue(table: string, names: Set<string>, expandsColumns: boolean): void {
  const code = CODE_COLUMNS.get(table);
  if (!code && !OPEN_CATALOGUE.has(table))
    throw closed(
      `information_schema.${table} is closed. Those on structure, such as TABLES and COLUMNS, are open.`,
      table,
    );
  if (code && (expandsColumns || names.has(code)))
    throw closed(`The column ${code} is closed. Name the other columns that you need.`, table, code);
}
