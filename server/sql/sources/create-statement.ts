import { tableKind } from './catalogue.ts';
import { pairBrackets, render, tokenize } from '../guard/lexer.ts';
import type { Column, Relation } from './sql-source.ts';

const QUOTED_TEXT = /(`(?:[^`]|``)*`)|'(?:[^'\\]|\\[^]|'')*'/g;
const COLUMN_LINE = /^ {2}`((?:[^`]|``)+)` (\w+)(.*)/gm;

/** Reads SHOW CREATE TABLE, which puts each column on a line of its own. */
export function readCreateTable(name: string, statement: string): Relation {
  const bare = statement.replace(QUOTED_TEXT, (_text, quotedName?: string) => quotedName ?? "''");
  const columns = [...bare.matchAll(COLUMN_LINE)].map(([, column, type, rest]): Column => ({
    name: column!.replaceAll('``', '`'),
    type: type!.toLowerCase(),
    generated: /\bAS \(/.test(rest!),
  }));
  return {
    name,
    kind: tableKind(/^\).*?\bENGINE=(\w+)/m.exec(statement.replace(QUOTED_TEXT, ''))?.[1] ?? ''),
    columns,
  };
}

/** The SELECT in SHOW CREATE VIEW. */
export function viewDefinition(statement: string): string | undefined {
  return /\bVIEW (?:`(?:[^`]|``)+`\.?)+(?: \((?:`(?:[^`]|``)+`,? ?)+\))? AS ([^]+)/.exec(statement)?.[1];
}

/** What follows the result type in SHOW CREATE FUNCTION, unless the function's sql_mode changes how it reads. */
export function functionBody(statement: string, sqlMode: string): string | undefined {
  const readsDifferently =
    /ORACLE|MSSQL/.test(sqlMode) ||
    (/ANSI_QUOTES/.test(sqlMode) && statement.includes('"')) ||
    (/NO_BACKSLASH_ESCAPES/.test(sqlMode) && statement.includes('\\'));
  if (readsDifferently) return undefined;
  try {
    const tokens = tokenize(statement.replace(/^CREATE DEFINER=(`(?:[^`]|``)*`@?)+/, ''));
    const afterType = tokens.findIndex(({ key }) => key === 'RETURNS') + 2;
    // A parameter's default is an expression too.
    if (tokens.slice(0, afterType).some(({ key }) => key === 'DEFAULT')) return undefined;
    const start = tokens[afterType]?.key === '(' ? pairBrackets(tokens)[afterType]! + 1 : afterType;
    return render(tokens.slice(start));
  } catch {
    return undefined;
  }
}
