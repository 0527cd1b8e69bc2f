import { cellText } from '../sources/catalogue.ts';
import type { Row } from '../sources/sql-source.ts';
import { foldName } from './access.ts';
import { SECRET_SETTING } from './effects.ts';
import { isName, pairBrackets, refusal, tokenize, type Token } from './lexer.ts';
import { referenceAt, type Reference } from './outline.ts';

export interface Statement {
  form: 'query' | 'explain' | 'listing';
  /** The words before the part that may hold expressions. */
  head: Token[];
  /** The query, or the WHERE of a SHOW. */
  body: Token[];
  /** The table in `head` whose structure is asked for. */
  subject?: Reference;
  /** The database that `head` names. */
  schema?: string;
  /** Takes credentials out of a listing: answers nothing to drop the row. */
  screen?: (row: Row) => Row | undefined;
}

const EXPLAIN_OPTIONS =
  /^(EXPLAIN|DESCRIBE|DESC) (EXTENDED |PARTITIONS |ANALYZE )?(FORMAT = [\w?]+ )?(?=(SELECT|WITH|\() )/;
const SHOW_OF_TABLE = /^SHOW ((EXTENDED )?(FULL )?(COLUMNS|FIELDS|INDEX|INDEXES|KEYS) (FROM|IN)|CREATE (TABLE|VIEW)) /;
const SHOW_OF_DATABASE = /^SHOW ((EXTENDED )?(FULL )?(TABLES|TRIGGERS)|TABLE STATUS|OPEN TABLES|EVENTS) /;
const SHOW_CREATE_DATABASE = /^SHOW CREATE (DATABASE|SCHEMA) (IF NOT EXISTS )?[\w?]+ $/;
const SHOW_OF_SERVER =
  /^SHOW (DATABASES|SCHEMAS|CHAR(ACTER)? SET|CHARSET|COLLATION|(STORAGE )?ENGINES|PLUGINS|PRIVILEGES|(FUNCTION|PROCEDURE) STATUS|(GLOBAL |SESSION |LOCAL )?(STATUS|VARIABLES)) /;
const LONGEST_OPENING = 7;

/** How many tokens at the start match `pattern`. */
function opening(tokens: Token[], pattern: RegExp): number {
  const keys = tokens.slice(0, LONGEST_OPENING).map(({ key }) => `${key || '?'} `);
  return (pattern.exec(keys.join(''))?.[0].split(' ').length ?? 1) - 1;
}

function startsQuery(tokens: Token[]): boolean {
  const first = tokens.find(({ key }) => key !== '(')?.key;
  return first === 'SELECT' || first === 'WITH';
}

function withoutOuterBrackets(tokens: Token[]): Token[] {
  const partners = pairBrackets(tokens);
  let depth = 0;
  while (tokens[depth]?.key === '(' && partners[depth] === tokens.length - 1 - depth) depth++;
  return tokens.slice(depth, tokens.length - depth);
}

function readDescribe(tokens: Token[]): Statement {
  const length = opening(tokens, EXPLAIN_OPTIONS);
  if (length > 0 && startsQuery(tokens.slice(length)))
    return { form: 'explain', head: tokens.slice(0, length), body: tokens.slice(length) };
  const subject = referenceAt(tokens, 1);
  const [column, ...rest] = tokens.slice(subject.last + 1);
  if (rest.length > 0 || (column && !['word', 'name', 'string'].includes(column.kind)))
    throw refusal('Only a SELECT can be explained, and only a table described.');
  return { form: 'listing', head: tokens, body: [], subject };
}

function screenFor(head: Token[], body: Token[]): Statement['screen'] {
  const lists = (word: string): boolean => head.some(({ key }) => key === word);
  const refuseFilterOn = (column: string): void => {
    if (body.some((token) => isName(token) && foldName(token.value) === foldName(column)))
      throw refusal(
        `This listing cannot be filtered by ${column}, which may hold credentials. Use LIKE.`,
        'sql_closed',
      );
  };
  if (lists('VARIABLES')) {
    refuseFilterOn('Value');
    return (row) => (SECRET_SETTING.test(cellText(row.Variable_name)) ? undefined : row);
  }
  if (!lists('TRIGGERS')) return undefined;
  refuseFilterOn('Statement');
  return ({ Statement: _code, ...rest }) => rest;
}

function readShow(tokens: Token[]): Statement {
  if (opening(tokens, SHOW_CREATE_DATABASE) === tokens.length)
    return { form: 'listing', head: tokens, body: [], schema: tokens.at(-1)!.value };
  const ofTable = opening(tokens, SHOW_OF_TABLE);
  const ofDatabase = opening(tokens, SHOW_OF_DATABASE);
  const subject = ofTable > 0 ? referenceAt(tokens, ofTable) : undefined;
  let length = subject ? subject.last + 1 : ofDatabase || opening(tokens, SHOW_OF_SERVER);
  let schema: string | undefined;
  if ((ofTable || ofDatabase) && /^(FROM|IN)$/.test(tokens[length]?.key ?? '') && isName(tokens[length + 1])) {
    schema = tokens[length + 1]!.value;
    length += 2;
  }
  const [head, body] = [tokens.slice(0, length), tokens.slice(length)];
  if (length === 0 || (body[0] && body[0].key !== 'LIKE' && body[0].key !== 'WHERE'))
    throw refusal(
      'This form of SHOW is closed. Use SHOW TABLES, TABLE STATUS, COLUMNS, INDEX, CREATE TABLE, STATUS or VARIABLES.',
    );
  return { form: 'listing', head, body, subject, schema, screen: subject ? undefined : screenFor(head, body) };
}

export function readStatement(sql: string): Statement {
  const all = tokenize(sql);
  const tokens = all.slice(0, all.findLastIndex(({ key }) => key !== ';') + 1);
  if (tokens.some(({ key }) => key === ';')) throw refusal('Send one statement at a time.');
  const first = tokens[0]?.key;
  if (first === 'SHOW') return readShow(tokens);
  if (first === 'EXPLAIN' || first === 'DESCRIBE' || first === 'DESC') return readDescribe(tokens);
  if (startsQuery(tokens)) return { form: 'query', head: [], body: withoutOuterBrackets(tokens) };
  throw refusal(
    'Only SELECT, SHOW, DESCRIBE and EXPLAIN run here. Change records with the panel tools, such as save_record.',
  );
}
