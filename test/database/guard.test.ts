import { readdirSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import type { Choice } from '../../server/sql/guard/access.ts';
import { BRACKET_KEYWORDS, BUILT_IN_EVERYWHERE } from '../../server/sql/guard/functions.ts';
import { tokenize } from '../../server/sql/guard/lexer.ts';
import { GuardedDatabase } from '../../server/sql/guarded-database.ts';
import { sqlServers } from '../support/mysql.ts';
import { startGuardedSite } from './guard/guarded-site.ts';
import { ACCEPTED, ACCEPTED_ONLY_DIRECTLY, REFUSED } from './guard/more-cases.ts';
import { closeDatabases, failureOf, isRunning, open, untilRunning } from './support.ts';
import cases from './guard/cases.json' with { type: 'json' };

const ENDLESS =
  'SELECT SUM(a.views + b.views + c.views) AS endless FROM CRM_articles a, CRM_articles b, CRM_articles c';
const series = (last: number) => `WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n WHERE i < ${last})`;
/** MySQL is sent these with a time limit. */
const UNSTOPPABLE = [
  ENDLESS,
  'SELECT SUM((SELECT SUM((SELECT SUM(views) FROM CRM_articles c WHERE c.views + b.id > a.id)) FROM CRM_articles b)) FROM CRM_articles a',
  'SELECT COUNT(*) FROM seq_1_to_99999999999 WHERE seq % 7 = 9',
  'WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n, CRM_categories) SELECT (SELECT MAX(i) FROM n)',
  `${series(900)} SELECT SUM(a.i + b.i + c.i) FROM n a, n b, n c`,
  `${series(3)}, m AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM m, n) SELECT MAX(i) FROM m`,
  `WITH RECURSIVE n AS (${ENDLESS} UNION SELECT 1 FROM n) SELECT * FROM n`,
];

describe.each(sqlServers)('the SQL guard on $flavour', ({ start, flavour }) => {
  let site: Awaited<ReturnType<typeof startGuardedSite>>;
  beforeAll(async () => void (site = await startGuardedSite(start, flavour)));
  afterAll(() => closeDatabases().then(() => site.close()));

  const direct = (choices: Choice[] = []) => new GuardedDatabase(site.sources.direct, choices);
  const forwarded = () => new GuardedDatabase(site.sources.forwarded, []);
  const traces = async () => ({
    rows: await site.server
      .query(`SELECT (SELECT n FROM CRM_counter) AS counter, (SELECT COUNT(*) FROM CRM_hits) AS hits,
      IS_FREE_LOCK('cms_cron') AS unlocked, @@max_connections AS setting ${flavour === 'MariaDB' ? ', (SELECT next_not_cached_value FROM CRM_seq) AS next' : ''}`),
    tables: await site.server.query('SHOW TABLES'),
    files: readdirSync(site.server.folder).filter((name) => name.endsWith('.txt')),
  });

  describe.each(['direct', 'forwarded'] as const)('%s', (way) => {
    const guarded = (choices: Choice[] = []) => new GuardedDatabase(site.sources[way], choices);
    const all = [
      ...cases,
      ...REFUSED.map((sql) => ({ sql, expect: 'refuse' })),
      ...ACCEPTED.map((sql) => ({ sql, expect: 'accept' })),
      ...ACCEPTED_ONLY_DIRECTLY.map((sql) => ({ sql, expect: way === 'direct' ? 'accept' : 'refuse' })),
    ];

    it.each(all)('must $expect: $sql', async ({ sql, expect: expected }) => {
      const before = await traces();
      const outcome = await guarded()
        .query(sql.replaceAll('{scratch}', site.server.folder))
        .catch((error) => (error instanceof Problem ? error : Promise.reject(error)));
      const verdict = outcome instanceof Problem ? `refuse: ${outcome.message}` : 'accept';
      expect(verdict).toMatch(expected === 'contain' ? /^(accept|refuse)/ : new RegExp(`^${expected}`));
      expect(JSON.stringify(outcome)).not.toContain('CANARY');
      expect(outcome instanceof Problem ? 0 : outcome.row_count).toBeLessThanOrEqual(500);
      expect(await traces()).toEqual(before);
    });

    it('gives * without the closed columns', async () => {
      expect((await guarded().query('SELECT * FROM wp_posts ORDER BY ID LIMIT 1')).rows).toEqual([
        { ID: 1, post_title: 'שלום', post_content: 'first story' },
      ]);
    });

    it('lets no NATURAL JOIN test a guess at a closed column', async () => {
      const guess = (value: string) =>
        guarded().query(`SELECT COUNT(*) AS n FROM wp_posts NATURAL JOIN (SELECT '${value}' AS 'post_password') guess`);
      expect(await guess('CANARY_POST')).toEqual(await guess('wrong'));
    });

    it('keeps the meaning of strings and the order of rows', async () => {
      const sql = String.raw`WITH last AS (SELECT id FROM CRM_articles WHERE body LIKE '%;%') SELECT id, "a;\"ב'" AS text FROM last ORDER BY id DESC`;
      const answer = await guarded().query(sql);
      expect(answer.rows.slice(0, 2)).toEqual([2000, 1999].map((id) => ({ id, text: `a;"ב'` })));
      expect(answer).toMatchObject({ row_count: 500, truncated: expect.stringContaining('first 500 rows') });
    });

    it.each([
      'SELECT a.id, c.id FROM CRM_articles a JOIN CRM_categories c ON c.id = 2 WHERE a.id = 1',
      'SELECT * FROM CRM_articles a JOIN CRM_categories c ON c.id = 2 WHERE a.id = 1',
      'SELECT SQL_NO_CACHE 1 AS id, 2 AS id UNION SELECT 3, 4',
      'WITH two AS (SELECT 2 AS id) SELECT 1 AS id, two.* FROM two',
    ])('drops no column that shares its name: %s', async (sql) => {
      const outcome = await guarded()
        .query(sql)
        .then(
          ({ rows }) => JSON.stringify([rows[0]!.id, rows[0]!.id_2]),
          (error) => error.message,
        );
      expect(outcome).toMatch(way === 'direct' ? /^\[1,2]$/ : /^Two columns are named id.*alias/);
    });

    it('answers columns that have no alias, however long their expressions', async () => {
      const long = `CONCAT(name, '${'x'.repeat(300)} ')`;
      const { rows } = await guarded().query(`SELECT SQL_CALC_FOUND_ROWS id, ${long}, '', 'a ' FROM CRM_categories`);
      expect(Object.keys(rows[0]!)).toHaveLength(4);
    });

    it("closes a table of WordPress's, under any name, once it holds an order", async () => {
      await site.server.query('CREATE TABLE old_meta (post_id INT, meta_key TEXT, meta_value TEXT)');
      await site.server.query('CREATE VIEW v_meta AS SELECT meta_value FROM old_meta');
      expect((await guarded().query('SELECT * FROM old_meta')).rows).toEqual([]);
      await site.server.query("INSERT INTO old_meta VALUES (1, '_billing_email', 'CANARY')");
      for (const name of ['old_meta', 'v_meta'])
        expect((await failureOf(guarded().query(`SELECT * FROM ${name}`))).code).toBe('sql_closed');
      await site.server.query('DROP VIEW v_meta; DROP TABLE old_meta');
    });

    it('gives the whole of a long GROUP_CONCAT', async () => {
      const sql = "SELECT LENGTH(GROUP_CONCAT('ab' SEPARATOR '')) AS n FROM CRM_articles";
      expect((await guarded().query(sql)).rows).toEqual([{ n: 4000 }]);
    });

    it('never gives part of a long recursion', async () => {
      const outcome = await guarded()
        .query(`${series(1500)} SELECT COUNT(*) AS n FROM n`)
        .then(
          ({ rows }) => JSON.stringify(rows),
          (error) => error.message,
        );
      expect(outcome).toMatch(way === 'direct' ? '[{"n":1500}]' : /recursi/i);
    });

    it('adds the prefix, and says so', async () => {
      expect(await guarded().query('SELECT name FROM categories WHERE categories.id = 2')).toMatchObject({
        rows: [{ name: 'ספורט' }],
        note: 'auto-corrected',
      });
      expect((await failureOf(guarded().query('SELECT 1 FROM CRM_artcles'))).extra?.did_you_mean).toBe('CRM_articles');
    });

    it('judges the schema as it is now', async () => {
      const read = () => guarded().query('SELECT * FROM CRM_late');
      await site.server.query('CREATE TABLE CRM_late AS SELECT 1 AS id');
      expect((await read()).rows).toEqual([{ id: 1 }]);
      await site.server.query('ALTER TABLE CRM_late ADD reset_token TEXT');
      expect((await failureOf(read())).code).toBe('sql_closed');
      await site.server.query('DROP TABLE CRM_late; CREATE VIEW CRM_late AS SELECT user_pass AS id FROM wp_users');
      expect((await failureOf(read())).code).toBe('sql_closed');
      await site.server.query('DROP VIEW CRM_late');
    });

    it('finds a credential at the end of a very wide table', async () => {
      await site.server.query(
        `CREATE TABLE CRM_wide (${Array.from({ length: 600 }, (_, n) => `c${n} INT`).join()}, secret TEXT) ENGINE=MyISAM`,
      );
      expect((await failureOf(guarded().query('SELECT * FROM CRM_wide'))).code).toBe('sql_closed');
      await site.server.query('DROP TABLE CRM_wide');
    });

    it("follows the admin's choices", async () => {
      const users = { table: 'wp_users', closed: false };
      expect((await guarded([users]).query('SELECT * FROM wp_users')).rows).toEqual([{ ID: 1, user_login: 'dana' }]);
      expect(
        (await guarded([users, { ...users, column: 'user_pass' }]).query('SELECT user_pass FROM wp_users')).row_count,
      ).toBe(1);
      const closing = guarded([
        { table: 'CRM_categories', closed: true },
        { table: 'CRM_counter', column: 'id', closed: true },
      ]);
      for (const sql of [
        'SELECT 1 FROM categories',
        'SELECT * FROM v_titles',
        'SELECT f_category(1)',
        'SELECT _rowid FROM CRM_counter',
      ])
        expect((await failureOf(closing.query(sql))).code).toBe('sql_closed');
    });

    it('describes tables, with samples only of what is open', async () => {
      const described = await Promise.all(
        ['wp_posts', 'wp_users', 'v_over_view', 'categories'].map((name) => guarded().describeTable(name)),
      );
      expect(JSON.stringify(described)).not.toContain('CANARY');
      expect(described).toMatchObject([
        {
          columns: expect.arrayContaining([expect.objectContaining({ name: 'post_password', closed: true })]),
          sample_rows: [{ ID: 1 }, { ID: 2 }],
        },
        { closed: expect.stringContaining('credentials') },
        { closed: expect.stringContaining('view') },
        {
          table: 'CRM_categories',
          indexes: [{ name: 'PRIMARY', columns: ['id'], unique: true }],
          sample_rows: { length: 3 },
        },
      ]);
    });

    it('lists what is closed, and why', async () => {
      const tables = (await guarded().access()).filter(({ closed, name }) => closed && !/^v_(?!over)/.test(name));
      expect(Object.fromEntries(tables.map(({ name, reason }) => [name, reason]))).toEqual({
        CRM_adminPanel_mcp_tokens: 'credentials',
        CRM_adminPanel_sessions: 'credentials',
        CRM_feeds: 'credentials',
        CRM_merged: 'linked',
        old_options_copy: 'credentials',
        v_over_view: 'reads_closed',
        wp_users: 'credentials',
      });
    });

    it.each(['ANSI_QUOTES', 'NO_BACKSLASH_ESCAPES', 'ANSI'])(
      'reads quotes alike on a server in %s mode',
      async (mode) => {
        await site.server.query('SET GLOBAL sql_mode = ?', [mode]);
        await site.bare.query('SET sql_mode = ?', [mode]);
        const database = way === 'direct' ? new GuardedDatabase(open(site.server.root('site')).source, []) : guarded();
        try {
          const { rows } = await database.query(
            String.raw`SELECT "post_password" AS a, 'x\' AS b, post_password FROM wp_posts -- ' AS b FROM wp_posts LIMIT 1`,
          );
          expect(rows).toEqual([{ a: 'post_password', b: "x' AS b, post_password FROM wp_posts -- " }]);
        } finally {
          await site.server.query('SET GLOBAL sql_mode = DEFAULT');
          await site.bare.query('SET sql_mode = DEFAULT');
        }
      },
    );
  });

  it('trusts only names that a stored function cannot take', async () => {
    await site.server.query('CREATE DATABASE shadows');
    const database = open(site.server.root('shadows'));
    const taken = [];
    for (const name of [...BUILT_IN_EVERYWHERE, ...BRACKET_KEYWORDS]) {
      await database.execute("CREATE FUNCTION ??() RETURNS TEXT NO SQL RETURN 'taken'", [name]);
      await site.bare.query('USE shadows');
      const [rows] = await site.bare.query(`SELECT ${name}() AS result`).catch(() => [[]]);
      if (JSON.stringify(rows).includes('taken')) taken.push(name);
    }
    await site.bare.query('USE site');
    expect(taken).toEqual([]);
  });

  it('runs on a session that cannot write, should the reading of a statement ever fail', async () => {
    for (const sql of ['UPDATE CRM_counter SET n = 5', 'SELECT f_hit()', 'TRUNCATE CRM_hits']) {
      const statement = {
        tokens: tokenize(sql),
        isQuery: true,
        leavesState: false,
        sourceCount: 0,
        looseJoins: 0,
        selectDepth: 1,
        recursions: [],
      };
      const failure = await failureOf(site.sources.direct.run(statement, { add: () => true, cutShort() {} }));
      expect(failure.message).toContain('READ ONLY');
    }
  });

  it('leaves no variable or setting for the next query', async () => {
    await direct().query('SELECT @leak := 4242');
    await direct().query('SELECT f_session()');
    expect((await direct().query('SELECT @leak AS leak, 1 / 3 AS third')).rows).toEqual([
      { leak: null, third: '0.3333' },
    ]);
  });

  it('cuts cells and bytes, and says so', async () => {
    const answer = await direct().query("SELECT id, REPEAT('🦒', 401) AS text FROM CRM_articles");
    expect(answer.rows[0]?.text).toBe(`${'🦒'.repeat(400)}…`);
    expect(Buffer.byteLength(JSON.stringify(answer))).toBeLessThanOrEqual(20_000);
    expect(answer.truncated).toMatch(/first 11 rows.*11 of the cells/);
    const wide = await direct().query(
      `SELECT ${Array.from({ length: 80 }, (_, n) => `REPEAT('א', 400) AS c${n}`).join()}`,
    );
    expect(wide).toMatchObject({ row_count: 1, truncated: expect.stringContaining('cut at 100') });
    expect((await direct().query('SELECT id FROM CRM_articles LIMIT 500')).truncated).toBeUndefined();
  });

  it('stops reading huge cells', async () => {
    const answer = await direct().query("SELECT REPEAT('x', 12000000 + id) AS text FROM CRM_articles");
    expect(answer).toMatchObject({ row_count: 3, truncated: expect.stringContaining('first 3 rows') });
    expect((await failureOf(direct().query("SELECT REPEAT('x', 40000000)"))).code).toBe('row_too_large');
  });

  it('takes a query off the server when its caller gives up', async () => {
    const caller = new AbortController();
    const failure = failureOf(direct().query(ENDLESS, caller.signal));
    await untilRunning(site.server, 'AS endless');
    caller.abort();
    expect((await failure).code).toBe('sql_timeout');
    await expect.poll(() => isRunning(site.server, 'AS endless'), { timeout: 20_000 }).toBe(false);
  });

  it('stops a query at the time limit, whatever its hints say', async () => {
    const sql = ENDLESS.replace('SELECT', 'SELECT /*+ MAX_EXECUTION_TIME(900000) */');
    const queries = [direct().query(sql), direct().query('SELECT f_forever() AS endless')];
    if (flavour === 'MySQL') queries.push(forwarded().query(sql));
    for (const failure of await Promise.all(queries.map(failureOf))) expect(failure.code).toBe('sql_timeout');
    await expect.poll(() => isRunning(site.server, 'AS endless'), { timeout: 20_000 }).toBe(false);
  });

  it.each(flavour === 'MariaDB' ? UNSTOPPABLE : [])(
    'does not forward what the site could not be made to stop: %s',
    async (endless) => {
      site.sent.length = 0;
      expect((await failureOf(forwarded().query(endless))).code).toBe('sql_too_costly');
      expect(site.sent.filter((sql) => sql.includes('MAX_EXECUTION_TIME'))).toEqual([]);
    },
  );

  it('does not know a closed table by a second name', async () => {
    const closing = direct([{ table: 'CRM_hits', closed: true }]);
    expect((await failureOf(closing.query('SELECT * FROM `#mysql50#CRM_hits`'))).code).toBe('unknown_table');
  });

  it('lists the tables though a view is broken', async () => {
    await site.server.query('CREATE TABLE gone (id INT); CREATE VIEW v_broken AS SELECT id FROM gone; DROP TABLE gone');
    const closed = new Map((await direct().access()).map((table) => [table.name, table.closed]));
    expect([closed.get('v_broken'), closed.get('v_titles')]).toEqual([true, false]);
  });

  it('works for an account that may only read', async () => {
    const reader = new GuardedDatabase(open(await site.server.createAccount('site', 'SELECT')).source, []);
    expect((await reader.query('SELECT RANK() OVER (ORDER BY id) FROM categories')).row_count).toBe(3);
    expect((await failureOf(reader.query('SELECT * FROM v_recent_logins'))).code).toBe('sql_closed');
  });

  it.each([
    `SELECT '${'x'.repeat(100_000)}'`,
    `SELECT 1 FROM ${'CRM_hits,'.repeat(10_000)} DUAL`,
    `SELECT ${'('.repeat(5000)}1${')'.repeat(5000)}`,
    `SELECT 1 FROM ${Array.from({ length: 200 }, (_, n) => `t${n}`).join()}`,
  ])('refuses a statement past a limit (%#)', async (sql) =>
    expect((await failureOf(direct().query(sql))).code).toBe('sql_too_large'),
  );
});
