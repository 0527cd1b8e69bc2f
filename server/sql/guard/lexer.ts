import type { ProblemCode } from '../../common/problem-codes/index.ts';
import { Problem } from '../../common/problem.ts';
import { MAX_NESTING, MAX_SQL_CHARACTERS } from '../limits.ts';
import { quoteName, quoteString } from '../quoting.ts';

export interface Token {
  /** A `word` may be a keyword. A `name` cannot: it is in backticks or beside a dot. */
  kind: 'word' | 'name' | 'string' | 'number' | 'variable' | 'symbol';
  /** Without quotes or escapes. */
  value: string;
  /** What is sent. Every server finds the same token in it, whatever its sql_mode. */
  text: string;
  /** A word in capitals, or a symbol. Empty for the other kinds. */
  key: string;
  spaced: boolean;
}

export function refusal(message: string, code: ProblemCode = 'sql_refused'): Problem {
  return new Problem(code, message);
}

const BLANK = /[ \t\n\v\f\r]+|(?:#|--(?![^\p{Cc} ]|[\x80-\x9f]))[^\n]*|\/\*(?!M?!)[^]*?\*\//uy;
const STRING = /'(?:[^'\\]|\\[^]|'')*'(?!')|"(?:[^"\\]|\\[^]|"")*"(?!")/y;
const BINARY_LITERAL = /x'[\da-f]*'|b'[01]*'/iy;
const QUOTED_NAME = /`(?:[^`]|``)*`(?!`)/y;
const FRACTION = /(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?|\d+e[+-]?\d+/iy;
const WORD = /[\w\x80-\uffff][\w$\x80-\uffff]*/y;
const VARIABLE = /@@?[a-z_][\w$]*(?:\.[\w$]+)*(?![\w$.\x80-\uffff])/iy;
const SYMBOL = /:=|[-+*/%=<>!~^&|(),.;:]/y;

const ESCAPES: Record<string, string> = {
  0: '\0',
  b: '\b',
  n: '\n',
  r: '\r',
  t: '\t',
  Z: '\x1a',
  '%': '\\%',
  _: '\\_',
};

/** The keywords that the guard acts on. Where it takes one for a name, backticks make the server agree. */
const STEERING_WORD =
  /^(SELECT|FROM|JOIN|STRAIGHT_JOIN|NATURAL|TABLE|WHERE|GROUP|HAVING|ORDER|LIMIT|UNION|WINDOW|WITH|INTO|FOR|IN|LOCK|UPDATE|DELETE|INSERT|REPLACE|PROCEDURE|SHARE|VALUE|DISTINCT|DISTINCTROW|ALL)$/;

function unescape(literal: string): string {
  const pattern = literal.startsWith("'") ? /\\([^])|''/g : /\\([^])|""/g;
  return literal.slice(1, -1).replace(pattern, (pair, escaped?: string) => {
    return escaped === undefined ? pair[0]! : (ESCAPES[escaped] ?? escaped);
  });
}

function unreadable(rest: string): Problem {
  if (/^\/\*M?!/.test(rest))
    return refusal('The server would run the text inside a /*! comment. Write it as plain SQL, or remove it.');
  const cause = /^(['"`]|\/\*)/.test(rest) ? 'A quote or a comment is never closed' : 'This is not plain SQL';
  return refusal(`${cause}, at: ${rest.slice(0, 40)}`, 'sql_syntax');
}

function markNamesBesideDots(tokens: Token[]): void {
  tokens.forEach((token, at) => {
    if (token.kind !== 'word' || (tokens[at - 1]?.key !== '.' && tokens[at + 1]?.key !== '.')) return;
    if (STEERING_WORD.test(token.key)) token.text = quoteName(token.value);
    token.kind = 'name';
    token.key = '';
  });
}

/** Comments and optimizer hints are dropped. Anything that servers read in different ways is refused. */
export function tokenize(typed: string): Token[] {
  if (typed.length > MAX_SQL_CHARACTERS)
    throw refusal(`The statement is over ${MAX_SQL_CHARACTERS} characters long. Shorten it.`, 'sql_too_large');
  if (typed.includes('\0')) throw refusal('The statement holds a NUL character. Remove it.', 'sql_syntax');
  const sql = typed.toWellFormed();
  const tokens: Token[] = [];
  let at = 0;
  let spaced = false;

  const peek = (pattern: RegExp): string | undefined => {
    pattern.lastIndex = at;
    return pattern.exec(sql)?.[0];
  };
  const take = (pattern: RegExp): string | undefined => {
    const found = peek(pattern);
    at += found?.length ?? 0;
    return found;
  };
  const add = (kind: Token['kind'], value: string, text = value): void => {
    tokens.push({ kind, value, text, key: kind === 'word' || kind === 'symbol' ? value.toUpperCase() : '', spaced });
    spaced = false;
  };

  while (at < sql.length) {
    const last: Token | undefined = spaced ? undefined : tokens.at(-1);
    const continuesName = last?.key === '.' || (sql[at] === '.' && (last?.kind === 'word' || last?.kind === 'name'));
    let found: string | undefined;
    if (take(BLANK)) spaced = true;
    else if ((found = take(STRING))) {
      // Joined to the token before it, a string that had double quotes could turn into x'..' or into one string.
      spaced ||= last?.kind === 'string' || last?.kind === 'number' || (found[0] === '"' && last?.kind === 'word');
      add('string', unescape(found), quoteString(unescape(found)));
    } else if ((found = take(QUOTED_NAME))) {
      spaced ||= last?.kind === 'name';
      add('name', found.slice(1, -1).replaceAll('``', '`'), found);
    } else if (!continuesName && (found = take(BINARY_LITERAL) ?? take(FRACTION))) {
      if (peek(WORD) ?? peek(/[.$]/y)) throw unreadable(sql.slice(at - found.length));
      add('number', found);
    } else if ((found = take(WORD))) {
      // In some character sets a byte of a non-ASCII letter counts as a space.
      if (/[\x80-\uffff]/.test(found)) add('name', found, quoteName(found));
      else add(/^\d+$/.test(found) && !continuesName ? 'number' : 'word', found);
    } else if ((found = take(VARIABLE))) add('variable', found);
    else if (!sql.startsWith('/*', at) && (found = take(SYMBOL))) {
      // Two dashes that end up before a space would start a comment.
      spaced ||= found === '-' && last?.key === '-';
      add('symbol', found);
    } else throw unreadable(sql.slice(at));
  }
  markNamesBesideDots(tokens);
  return tokens;
}

export function render(tokens: Token[]): string {
  return tokens
    .map(({ spaced, text }) => (spaced && text ? ` ${text}` : text))
    .join('')
    .trimStart();
}

export function isName(token: Token | undefined): token is Token {
  return token?.kind === 'word' || token?.kind === 'name';
}

/** For each bracket, the position of its partner. */
export function pairBrackets(tokens: Token[]): number[] {
  const partners: number[] = [];
  const open: number[] = [];
  for (const [at, { key }] of tokens.entries()) {
    if (key === '(' && open.push(at) > MAX_NESTING)
      throw refusal(`Brackets are nested over ${MAX_NESTING} deep. Simplify the statement.`, 'sql_too_large');
    if (key !== ')') continue;
    const start = open.pop();
    if (start === undefined) throw refusal('A closing bracket has no opening one.', 'sql_syntax');
    partners[start] = at;
    partners[at] = start;
  }
  if (open.length > 0) throw refusal('A bracket is never closed.', 'sql_syntax');
  return partners;
}
