import { foldName } from './access.ts';
import { BRACKET_KEYWORDS, BUILT_IN_EVERYWHERE } from './functions.ts';
import { isName, pairBrackets, refusal, type Token } from './lexer.ts';

export interface Reference {
  schema?: string;
  name: string;
  /** The positions of its first and last tokens. */
  first: number;
  last: number;
}

export interface Recursion {
  name: string;
  /** The position of its closing bracket. */
  end: number;
  isOutermost: boolean;
}

/** What a piece of SQL reaches. It errs towards seeing a table or a call where there is none, which ends in a refusal. */
export interface Outline {
  /** `cte` is the CTE that the name should stand for, as it was spelt where it was defined. */
  tables: (Reference & { cte?: string })[];
  /** Calls that are not certainly to a harmless built-in function. */
  calls: (Reference & { key: string })[];
  /** It reaches columns without naming them, through `*`, NATURAL or TABLE. */
  expandsColumns: boolean;
  /** The CTEs that are read before their definition ends. */
  recursions: Recursion[];
  /** Everything that is read like a table: subqueries in FROM and CTEs too. */
  sourceCount: number;
  /** Joins with neither ON nor USING. */
  looseJoins: number;
  /** How deep one SELECT lies within others, itself included. */
  selectDepth: number;
}

/** One level of brackets. */
interface Level {
  /** The word before the opening bracket. */
  owner: string;
  isTable: boolean;
  hasSelect: boolean;
  inFrom: boolean;
  expectsTable: boolean;
  recursive: boolean;
  /** By its name in lower case, each CTE and the position from which it can be read. */
  ctes: Map<string, { name: string; from: number }>;
}

const TAKES_FROM = new Set(['EXTRACT', 'TRIM', 'SUBSTRING', 'SUBSTR', 'MID']);
/** Reserved on every server. EXCEPT is not: MySQL 5.7 takes it for an alias. */
const ENDS_FROM = new Set(['WHERE', 'HAVING', 'LIMIT', 'UNION', 'INTO', ';']);
/** After these a `*` is no multiplication. */
const FOLLOWS_STAR = new Set([',', 'FROM', 'INTO']);
const STARTS_QUERY = new Set(['SELECT', 'WITH', 'VALUES', 'TABLE']);

function newLevel(owner = '', isTable = false): Level {
  return {
    owner,
    isTable,
    hasSelect: false,
    inFrom: isTable,
    expectsTable: isTable,
    recursive: false,
    ctes: new Map(),
  };
}

/** `name` or `schema.name`, starting at `first`. */
export function referenceAt(tokens: Token[], first: number): Reference {
  const last = tokens[first + 1]?.key === '.' ? first + 2 : first;
  const name = tokens[last];
  if (!isName(tokens[first]) || !isName(name) || tokens[last + 1]?.key === '.')
    throw refusal(`A table's name was expected at "${tokens[first]?.text.slice(0, 40) ?? ''}".`, 'sql_syntax');
  return { schema: last > first ? tokens[first].value : undefined, name: name.value, first, last };
}

export function outline(tokens: Token[]): Outline {
  const found: Outline = {
    tables: [],
    calls: [],
    expandsColumns: false,
    recursions: [],
    sourceCount: 0,
    looseJoins: 0,
    selectDepth: 0,
  };
  const partners = pairBrackets(tokens);
  const levels = [newLevel()];
  const key = (at: number): string => tokens[at]?.key ?? '';
  /** A name here is followed by a list of columns, not of arguments. */
  let aliasAt = -1;

  /** Answers the position of the last token that it used. */
  function readTable(level: Level, at: number): number {
    if (key(at) === 'LATERAL' && key(at + 1) === '(') return at;
    level.expectsTable = false;
    if (key(at) === 'DUAL' || (key(at) === 'JSON_TABLE' && key(at + 1) === '(')) return at;
    const table = referenceAt(tokens, at);
    if (key(table.last + 1) === '(') throw refusal(`${table.name}() cannot be read as a table here.`);
    const visible = levels.flatMap(({ ctes }) => ctes.get(table.name.toLowerCase()) ?? []);
    found.tables.push({ ...table, cte: visible.findLast(({ from }) => !table.schema && from <= at)?.name });
    found.sourceCount++;
    return table.last;
  }

  function readCte(level: Level, at: number): boolean {
    if (!['WITH', 'RECURSIVE', ','].includes(key(at - 1))) return false;
    const as = key(at + 1) === '(' ? partners[at + 1]! + 1 : at + 1;
    if (key(as) !== 'AS' || key(as + 1) !== '(') return false;
    if (key(at - 1) === 'RECURSIVE') level.recursive = true;
    // After SELECT this form names a window.
    if (level.hasSelect) return true;
    const [name, end] = [tokens[at]!.value, partners[as + 1]!];
    level.ctes.set(name.toLowerCase(), { name, from: level.recursive ? at : end });
    if (level.recursive) found.recursions.push({ name, end, isOutermost: levels.length === 1 });
    return true;
  }

  function readCall(at: number): void {
    if (at === aliasAt || BRACKET_KEYWORDS.has(key(at))) return;
    // With a space before its bracket, COUNT and its like may be taken for stored functions.
    tokens[at + 1]!.spaced &&= !BUILT_IN_EVERYWHERE.has(key(at));
    if (BUILT_IN_EVERYWHERE.has(key(at))) return;
    let first = at;
    while (key(first - 1) === '.') first -= 2;
    found.calls.push({ ...referenceAt(tokens, first), key: key(at) });
  }

  function readClause(level: Level, at: number): void {
    const word = key(at);
    // As in USE INDEX FOR JOIN, or FOR ORDER BY.
    const isHint = key(at - 1) === 'FOR';
    if (word === 'SELECT') [level.hasSelect, level.inFrom] = [true, false];
    else if (word === 'FROM' && (level.hasSelect || !TAKES_FROM.has(level.owner)))
      level.inFrom = level.expectsTable = true;
    else if (word === 'TABLE') level.expectsTable = true;
    else if ((word === 'JOIN' && !isHint) || (level.inFrom && (word === ',' || word === 'STRAIGHT_JOIN'))) {
      level.inFrom = level.expectsTable = true;
      found.looseJoins++;
    } else if (level.inFrom && (word === 'ON' || word === 'USING' || word === 'NATURAL')) found.looseJoins--;
    else if (
      ENDS_FROM.has(word) ||
      ((word === 'GROUP' || word === 'ORDER') && key(at + 1) === 'BY' && !isHint) ||
      (word === 'WINDOW' && key(at + 2) === 'AS' && key(at + 3) === '(')
    )
      level.inFrom = false;
    // SQLite reads `IN name` as a table.
    else if (word === 'IN' && !/^(\(|BOOLEAN|NATURAL)$/.test(key(at + 1)) && level.owner !== 'POSITION')
      throw refusal('IN must be followed by a bracket.', 'sql_syntax');

    if (word === 'SELECT')
      found.selectDepth = Math.max(found.selectDepth, levels.filter((outer) => outer.hasSelect).length);
    const isStar = word === '*' && (key(at - 1) === '.' || FOLLOWS_STAR.has(key(at + 1)));
    if (isStar || word === 'TABLE' || (word === 'NATURAL' && key(at + 1) !== 'LANGUAGE')) found.expandsColumns = true;
  }

  for (let at = 0; at < tokens.length; at++) {
    const level = levels.at(-1)!;
    if (key(at) === '(') {
      const inner = newLevel(key(at - 1), level.expectsTable);
      if (STARTS_QUERY.has(key(at + 1))) {
        inner.inFrom = inner.expectsTable = false;
        if (inner.isTable) found.sourceCount++;
      }
      level.expectsTable = false;
      levels.push(inner);
    } else if (key(at) === ')') {
      if (levels.pop()!.isTable) aliasAt = key(at + 1) === 'AS' ? at + 2 : at + 1;
    } else if (level.expectsTable) at = readTable(level, at);
    else {
      readClause(level, at);
      if (isName(tokens[at]) && !readCte(level, at) && key(at + 1) === '(') readCall(at);
    }
  }
  const readers = Map.groupBy(found.tables, ({ name }) => foldName(name));
  found.recursions = found.recursions.filter(({ name, end }) => (readers.get(foldName(name))?.[0]?.first ?? end) < end);
  return found;
}
