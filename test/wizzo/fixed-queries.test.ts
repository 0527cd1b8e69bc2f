import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { sessionTable } from '../../server/sites/wizzo/panels/admin-tables.ts';
import { Pass } from '../../server/sites/wizzo/panels/pass.ts';
import { ChunkedSql } from '../../server/sites/wizzo/sql/chunked-sql.ts';
import { DirectSql } from '../../server/sites/wizzo/sql/direct-sql.ts';
import { contains } from '../../server/sites/wizzo/sql/site-sql.ts';
import { openDatabase } from '../../server/sql/index.ts';
import type { SqlServer } from '../support/mariadb.ts';
import { sqlServers } from '../support/mysql.ts';

const BODY = 'שלום 😀 world. '.repeat(300);

describe.each(sqlServers)("the drivers' own statements on $flavour", ({ start }) => {
  let server: SqlServer;
  let database: ReturnType<typeof openDatabase>;

  beforeAll(async () => {
    server = await start();
    database = openDatabase(await server.createDatabase('site'));
    await server.query(
      `CREATE TABLE CRM_notes (id INT PRIMARY KEY, body TEXT COLLATE utf8mb4_unicode_ci, price DECIMAL(6, 2), due DATETIME);
       INSERT INTO CRM_notes VALUES (1, ?, 12.5, '2027-01-02 03:04:05'), (2, NULL, NULL, NULL);
       CREATE TABLE CRM_adminPanel_sessions (user_id INT NOT NULL, hash CHAR(32) NOT NULL, expires INT NOT NULL)`,
      [BODY],
    );
  });
  afterAll(async () => {
    await database.close();
    await server.close();
  });

  it.each([
    ['whole', () => new DirectSql(database)],
    ['in pieces', () => new ChunkedSql((sql) => database.select(sql))],
  ])('read rows %s, and search them', async (_how, open) => {
    const sql = open();
    const table = (await sql.findTable(['missing', 'notes']))!;
    expect(Object.fromEntries(await sql.readRows(table, table.columns, [1, 2, 3]))).toEqual({
      1: { id: '1', body: BODY, price: '12.50', due: '2027-01-02 03:04:05' },
      2: { id: '2', body: null, price: null, due: null },
    });
    expect(await sql.selectAll('id', `CRM_notes WHERE ${contains('body', 'שלום 😀')}`, 'id')).toMatchObject([
      { id: 1 },
    ]);
  });

  it('fit a session into a table with other names, a short token and a Unix time', async () => {
    const notes = new Map();
    const table = () => sessionTable(new DirectSql(database));
    const pass = new Pass({ database, notes, noteKey: 'row', table, values: { admin: 7 }, secrets: [] });
    const secret = await pass.get();
    const live = 'SELECT user_id, hash FROM CRM_adminPanel_sessions WHERE expires > UNIX_TIMESTAMP() + 500';
    expect(await database.select(live)).toEqual([{ user_id: 7, hash: secret }]);
    expect(await pass.revive(secret)).toBe(false);
    await pass.remove();
    expect(await database.select(live)).toEqual([]);
  });
});
