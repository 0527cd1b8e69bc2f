import * as fc from 'fast-check';
import { createConnection, type Connection } from 'mysql2/promise';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { render, tokenize } from '../../server/sql/guard/lexer.ts';
import { outline } from '../../server/sql/guard/outline.ts';
import { readStatement } from '../../server/sql/guard/statement.ts';
import { quoteName } from '../../server/sql/quoting.ts';
import { unpackFields, packFields } from '../../server/sql/ssh/openssh-key.ts';
import type { SqlServer } from '../support/mariadb.ts';
import { sqlServers } from '../support/mysql.ts';
import { closeDatabases, open } from './support.ts';

const SEED = { seed: 20_270_102, numRuns: 1500 };
const pieces = (list: string[], maxLength: number) =>
  fc.array(fc.constantFrom(...list), { maxLength }).map((parts) => parts.join(''));

const noise = pieces(
  [
    ...Array.from(`'"\`\\;#*/-, a%_0nZ?\n\r\tש🦒\u00a0\u0085`),
    "''",
    '""',
    '-- ',
    '/*',
    '*/',
    "\\'",
    '\\\\',
    ';SELECT ',
  ],
  5,
);
const literal = fc.tuple(fc.constantFrom("'", '"'), noise).map(([quote, text]) => `${quote}${text}${quote}`);
const gap = fc.oneof(
  fc.constantFrom('', ' ', '\v'),
  noise.map((text) => `/*${text}*/`),
  fc.tuple(fc.constantFrom('#', '-- ', '--\t', '--', '--\x7f'), noise).map(([start, text]) => `${start}${text}\n`),
);
const script = fc
  .array(fc.tuple(gap, literal, gap, fc.constantFrom(',', ',', '; SELECT ')), { minLength: 1, maxLength: 3 })
  .map((parts) => `SELECT ${parts.flat().join('')}'end'`);

/** What the lexer expects of a script that selects only strings: one row of values for each statement. */
function predict(sql: string) {
  let tokens;
  try {
    tokens = tokenize(sql);
  } catch {
    return 'unreadable';
  }
  const shape = tokens
    .map(({ key, kind }) => (kind === 'string' ? 's' : key === 'SELECT' ? 'S' : /^[,;]$/.test(key) ? key : '?'))
    .join('');
  if (!/^Ss+(,s+)*(;Ss+(,s+)*)*$/.test(shape)) return undefined;
  const rows: string[][] = [];
  for (const { key, kind, value } of tokens) {
    if (key === 'SELECT') rows.push(['']);
    else if (key === ',') rows.at(-1)!.push('');
    else if (kind === 'string') rows.at(-1)!.push(rows.at(-1)!.pop() + value);
  }
  return { rows, sent: render(tokens) };
}

describe.each(sqlServers)('the lexer beside $flavour', ({ start }) => {
  let server: SqlServer;
  let connection: Connection;
  beforeAll(async () => {
    server = await start();
    const { name: _name, ...login } = server.root('');
    connection = await createConnection({ ...login, multipleStatements: true, rowsAsArray: true, disableEval: true });
  });
  afterAll(async () => {
    connection.destroy();
    await closeDatabases();
    await server.close();
  });

  async function ask(sql: string): Promise<string[][] | undefined> {
    const [results] = await connection.query<any[]>(sql).catch(() => []);
    return results && (Array.isArray(results[0][0]) ? results.map((rows) => rows[0]) : results);
  }

  it('agrees on where strings, comments and statements end', async () => {
    let compared = 0;
    await fc.assert(
      fc.asyncProperty(script, async (sql) => {
        const predicted = predict(sql);
        if (typeof predicted !== 'object') return;
        compared++;
        expect(await ask(sql)).toEqual(predicted.rows);
        expect(await ask(predicted.sent)).toEqual(predicted.rows);
      }),
      SEED,
    );
    expect(compared).toBeGreaterThan(200);
  });

  it('finds every column in a table definition, whatever its names, defaults and comments hold', async () => {
    await server.createDatabase('shapes');
    const { source } = open(server.root('shapes'));
    const text = pieces([...Array.from('\'"`\\,\nש'), '\n  `x` int', ' AS (', '\n) ENGINE=MERGE'], 4);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 3 }), async (parts) => {
        const columns = parts.map(([name, ...rest], at) => [`${name.slice(0, 20)}c${at}`, ...rest]);
        const definitions = columns.map(([name]) => `${quoteName(name!)} VARCHAR(99) DEFAULT ? COMMENT ?`).join();
        const values = columns.flatMap(([, ...rest]) => rest);
        await server.query(`DROP TABLE IF EXISTS t; CREATE TABLE t (${definitions}) ENGINE=MEMORY`, values);
        expect(await source.relation('t')).toEqual({
          name: 't',
          kind: 'table',
          columns: columns.map(([name]) => ({ name, type: 'varchar', generated: false })),
        });
      }),
      { ...SEED, numRuns: 100 },
    );
  });

  it('sends text that has the same shape under every quoting mode', async () => {
    await connection.query("SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'");
    await fc.assert(
      fc.asyncProperty(script, async (sql) => {
        const predicted = predict(sql);
        if (typeof predicted !== 'object') return;
        expect((await ask(predicted.sent))?.map((row) => row.length)).toEqual(predicted.rows.map((row) => row.length));
      }),
      SEED,
    );
  });
});

describe('any text', () => {
  const words = 'SELECT FROM JOIN WITH AS IN SHOW DESC TABLE LIMIT FOR t x 1 1e .5 @a'.split(' ');
  const soup = pieces([...words, ...words.map((word) => ` ${word} `), ...Array.from('().,*-/;\'"`\\#\n é')], 14);

  it('is read or refused, and reads the same once rendered', async () => {
    let read = 0;
    await fc.assert(
      fc.property(fc.constantFrom('SELECT ', 'SHOW ', 'DESC ', ''), soup, (start, rest) => {
        let tokens;
        try {
          outline(readStatement(start + rest).body);
          tokens = tokenize(start + rest);
        } catch (error) {
          return error instanceof Problem;
        }
        read++;
        const meaning = (list: typeof tokens) => JSON.stringify(list.map(({ kind, value }) => [kind, value]));
        return meaning(tokenize(render(tokens))) === meaning(tokens);
      }),
      { ...SEED, numRuns: 30_000 },
    );
    expect(read).toBeGreaterThan(1000);
  });

  it("survives SSH's wire form", async () => {
    await fc.assert(
      fc.property(fc.array(fc.uint8Array().map((bytes) => Buffer.from(bytes))), (fields) => {
        expect(unpackFields(packFields(...fields))).toEqual(fields);
      }),
      { ...SEED, numRuns: 100 },
    );
  });
});
