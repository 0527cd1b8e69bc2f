import { MAX_ROWS } from '../limits.ts';
import { quoteName } from '../quoting.ts';
import { isName, pairBrackets, type Token } from './lexer.ts';
import type { Reference } from './outline.ts';

const FOLLOWS_TABLE =
  /^(WHERE|GROUP|HAVING|WINDOW|ORDER|LIMIT|OFFSET|FETCH|UNION|EXCEPT|INTERSECT|JOIN|INNER|CROSS|LEFT|RIGHT|NATURAL|STRAIGHT_JOIN|ON|USING|USE|FORCE|IGNORE|PARTITION|FOR)$/;
const INDEX_HINT = /^(USE|FORCE|IGNORE) (INDEX|KEY) (FOR (JOIN|ORDER BY|GROUP BY) )?\(/;
const LONGEST_HINT_OPENING = 6;

/** Take out only tokens of a known shape: without a keyword or a bracket, a name may become a table. */
function replaceText(tokens: Token[], first: number, last: number, text: string): void {
  for (let at = first; at <= last; at++) tokens[at]!.text = at === first ? text : '';
}

/** The position of the alias that follows a table. */
function aliasOf(tokens: Token[], { last }: Reference): number | undefined {
  const next = tokens[last + 1];
  if (next?.key === 'AS') return last + 2;
  return isName(next) && !FOLLOWS_TABLE.test(next.key) ? last + 1 : undefined;
}

export function renameSubject(tokens: Token[], { first, last }: Reference, name: string): void {
  tokens[first]!.spaced = true;
  replaceText(tokens, first, last, quoteName(name));
}

/** Reads `source` in the table's place, under the name by which the rest of the statement knows it. */
function substitute(tokens: Token[], table: Reference, source: string): void {
  const alias = aliasOf(tokens, table) === undefined ? ` AS ${quoteName(table.name)}` : '';
  replaceText(tokens, table.first, table.last, `${source}${alias}`);
  const next = tokens[table.last + 1];
  if (next) next.spaced = true;
  // An alias belongs to no database, so `site.posts.id` becomes `posts.id`.
  for (const [at, token] of tokens.entries()) {
    const isQualified = isName(token) && token.value === table.schema && tokens[at + 1]?.key === '.';
    if (isQualified && tokens[at + 2]?.value === table.name && tokens[at + 3]?.key === '.')
      replaceText(tokens, at, at + 1, ' ');
  }
}

export function renameTable(tokens: Token[], table: Reference, name: string): void {
  substitute(tokens, table, quoteName(name));
}

/** Puts a subquery of the open columns in the table's place, so that no `*` or NATURAL JOIN can reach the others. */
export function narrowTable(tokens: Token[], table: Reference, name: string, columns: string[]): void {
  substitute(tokens, table, `(SELECT ${columns.map(quoteName).join(', ')} FROM ${quoteName(name)})`);
  // A subquery takes no index hints, and they never change the result.
  for (let at = (aliasOf(tokens, table) ?? table.last) + 1; ;) {
    const keys = tokens.slice(at, at + LONGEST_HINT_OPENING).map(({ key }) => key || 'name');
    if (!INDEX_HINT.test(keys.join(' '))) return;
    const bracket = at + keys.indexOf('(');
    const end = tokens.findIndex(({ key }, position) => position > bracket && (key === '(' || key === ')'));
    if (tokens[end]?.key !== ')') return;
    replaceText(tokens, at, end, ' ');
    at = end + 1;
  }
}

/** A query's own LIMIT overrides the session's. One row more than an answer holds shows that there are more. */
export function lowerLimit(tokens: Token[]): void {
  const at = tokens.findLastIndex(({ key }) => key === 'LIMIT');
  const shape = tokens.slice(at, at + 5).map(({ key, kind }) => key || kind);
  if (at < 0 || !/^LIMIT number( (,|OFFSET) number)?$/.test(shape.join(' '))) return;
  const count = tokens[shape[2] === ',' ? at + 3 : at + 1]!;
  if (Number(count.value) > MAX_ROWS) count.text = String(MAX_ROWS + 1);
}

export function hasOwnLimit(tokens: Token[]): boolean {
  const partners = pairBrackets(tokens);
  for (let at = 0; at < tokens.length; at = (partners[at] ?? at) + 1)
    if (/^(LIMIT|FETCH|ROWS)$/.test(tokens[at]!.key)) return true;
  return false;
}
