import { DATABASE_NAME } from './mysql-functions.ts';

const STRING_OR_COMMENT = /'(?:[^'\\]|\\.|'')*'|"(?:[^"\\]|\\.|"")*"|`[^`]*`|\/\*.*?\*\/|(?:#|--\s)[^\n]*/gs;
/** Before `%` and `_` MySQL keeps the backslash, for LIKE to read. */
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', Z: '\x1a', '%': '\\%', _: '\\_' };

const USER_TABLES = "sqlite_schema AS t WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*'";
const TABLES = `(SELECT DATABASE() AS TABLE_SCHEMA, t.name AS TABLE_NAME, 'BASE TABLE' AS TABLE_TYPE FROM ${USER_TABLES})`;
const COLUMNS = `(SELECT DATABASE() AS TABLE_SCHEMA, t.name AS TABLE_NAME, c.name AS COLUMN_NAME,
  c.cid + 1 AS ORDINAL_POSITION, lower(c.type) AS COLUMN_TYPE, lower(rtrim(c.type, '(0123456789)')) AS DATA_TYPE,
  iif(c.\`notnull\` OR c.pk, 'NO', 'YES') AS IS_NULLABLE, iif(c.pk, 'PRI', '') AS COLUMN_KEY
  FROM pragma_table_info(t.name) AS c, ${USER_TABLES})`;
const EMPTY_CATALOGUE = `(SELECT '' AS TABLE_SCHEMA, '' AS TABLE_NAME, '' AS VIEW_DEFINITION,
  '' AS ROUTINE_SCHEMA, '' AS ROUTINE_NAME, '' AS ROUTINE_TYPE, '' AS ROUTINE_DEFINITION WHERE 0)`;
/** Makes a statement about a missing table fail, as MySQL's does. */
const TABLE_EXISTS = '(SELECT COUNT(*) FROM `$1` WHERE 0) = 0';

const WHOLE_STATEMENTS: [RegExp, string][] = [
  [
    /^SHOW\s+TABLES\s*(LIKE\s.*)?$/is,
    `SELECT TABLE_NAME AS Tables_in_${DATABASE_NAME} FROM ${TABLES} WHERE TABLE_NAME $1 IS NOT 0 ORDER BY 1`,
  ],
  [
    /^SHOW\s+FULL\s+TABLES$/i,
    `SELECT TABLE_NAME AS Tables_in_${DATABASE_NAME}, TABLE_TYPE AS Table_type FROM ${TABLES} ORDER BY 1`,
  ],
  [
    /^(?:SHOW\s+(?:FULL\s+)?(?:COLUMNS|FIELDS)\s+(?:FROM|IN)|DESCRIBE|DESC|EXPLAIN)\s+`?(\w+)`?$/i,
    `SELECT name AS Field, lower(type) AS Type, iif(\`notnull\` OR pk, 'NO', 'YES') AS \`Null\`, iif(pk, 'PRI', '') AS \`Key\`,
      trim(dflt_value, '''') AS \`Default\`, iif(pk, 'auto_increment', '') AS Extra FROM pragma_table_info('$1') WHERE ${TABLE_EXISTS}`,
  ],
  [
    /^SHOW\s+(?:INDEX|INDEXES|KEYS)\s+(?:FROM|IN)\s+`?(\w+)`?$/i,
    `SELECT '$1' AS \`Table\`, 0 AS Non_unique, 'PRIMARY' AS Key_name, 1 AS Seq_in_index, 'id' AS Column_name WHERE ${TABLE_EXISTS}`,
  ],
  [
    /^SHOW\s+CREATE\s+TABLE\s+`?(\w+)`?$/i,
    `SELECT name AS \`Table\`, sql AS \`Create Table\` FROM sqlite_schema WHERE name = '$1' AND ${TABLE_EXISTS}`,
  ],
];

/** Applied while each string stands as `'<its number>'`, so none of them can touch a string's text. */
const PHRASES: [RegExp, string][] = [
  [/\b0x([\da-f]+)\b/gi, "X'$1h'"],
  [/\b_utf8(?:mb4)?\s*(X?'\w+')/gi, 'CAST($1 AS TEXT)'],
  [/\s(?:COLLATE|CHARACTER\s+SET)\s+utf8\w*/gi, ''],
  [/\sUSING\s+(utf8\w*|binary)\s*\)/gi, ", '$1')"],
  [/\bAS\s+BINARY\s*\)/gi, 'AS BLOB)'],
  [/\bAS\s+(?:UN)?SIGNED\s*\)/gi, 'AS INTEGER)'],
  [/\bBINARY\s+(X?'\w+'|[\w.`]+(?![\w.`(]))/gi, 'CAST($1 AS TEXT)'],
  [/\bINTERVAL\s+(-?\d+)\s+(\w+)/gi, "$1, '$2'"],
  [/\bISNULL\s*\(/gi, 'IS_NULL('],
  [/<=>/g, ' IS '],
  [/`?\binformation_schema`?\.`?TABLES\b`?/gi, TABLES],
  [/`?\binformation_schema`?\.`?COLUMNS\b`?/gi, COLUMNS],
  [/`?\binformation_schema`?\.`?(?:VIEWS|ROUTINES)\b`?/gi, EMPTY_CATALOGUE],
];

function stringValue(literal: string): string {
  const escapeOrQuote = literal.startsWith('"') ? /\\(.)|""/gs : /\\(.)|''/gs;
  return literal
    .slice(1, -1)
    .replace(escapeOrQuote, (match, escaped?: string) => (escaped ? (ESCAPES[escaped] ?? escaped) : match.slice(1)));
}

/** Rewrites the everyday part of MySQL's dialect. What it does not know, SQLite refuses. */
export function toSqlite(mysql: string): string {
  const strings: string[] = [];
  let sql = mysql
    .replace(STRING_OR_COMMENT, (match) => {
      if (match.startsWith('`')) return match;
      return /^['"]/.test(match) ? `'${strings.push(stringValue(match)) - 1}'` : ' ';
    })
    .trim();
  for (const [pattern, replacement] of [...WHOLE_STATEMENTS, ...PHRASES]) sql = sql.replace(pattern, replacement);
  return sql.replace(/X'([\da-fA-F]+)h'|'(\d+)'/g, (_match, hex?: string, index?: string) =>
    hex ? `X'${hex}'` : `'${strings[Number(index)]?.replaceAll("'", "''")}'`,
  );
}
