import { MAX_ROWS } from '../limits.ts';
import { quoteName } from '../quoting.ts';
import { isName, pairBrackets, type Token } from './lexer.ts';
import type { Reference } from './outline.ts';

const FOLLOWS_TABLE =
  /^(WHERE|GROUP|HAVING|WINDOW|ORDER|LIMIT|OFFSET|FETCH|UNION|EXCEPT|INTERSECT|JOIN|INNER|CROSS|LEFT|RIGHT|NATURAL|STRAIGHT_JOIN|ON|USING|USE|FORCE|IGNORE|PARTITION|FOR)$/;
const INDEX_HINT = /^(USE|FORCE|IGNORE)$/;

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
  for (let at = 2; at < tokens.length; at++)
    if (tokens[at]!.value === table.name && tokens[at - 1]!.key === '.' && tokens[at + 1]?.key === '.')
      replaceText(tokens, at - 2, at - 1, ' ');
}

export function renameTable(tokens: Token[], table: Reference, name: string): void {
  substitute(tokens, table, quoteName(name));
}

/** Puts a subquery of the open columns in the table's place, so that no `*` or NATURAL JOIN can reach the others. */
export function narrowTable(tokens: Token[], table: Reference, name: string, columns: string[]): void {
  substitute(tokens, table, `(SELECT ${columns.map(quoteName).join(', ')} FROM ${quoteName(name)})`);
  // A subquery takes no index hints, and they never change the result.
  let at = (aliasOf(tokens, table) ?? table.last) + 1;
  while (INDEX_HINT.test(tokens[at]?.key ?? '')) {
    const end = tokens.findIndex(({ key }, position) => position > at && key === ')');
    if (end < 0 || tokens.slice(at, end).filter(({ key }) => key === '(').length !== 1) return;
    replaceText(tokens, at, end, '');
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
