import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startDesk, type Desk, type TestAgent } from '../support/desk.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';

let desk: Desk;
beforeAll(async () => {
  desk = await startDesk();
});
afterAll(() => desk.close());

const ways = [
  { way: 'forwarded to the stand-in on SQLite', mariadb: false, file: 'tokenFile' },
  { way: 'forwarded to the stand-in on MariaDB', mariadb: true, file: 'tokenFile' },
  { way: "on the stand-in's own database", mariadb: true, file: 'panelsFile' },
] as const;

describe.each(ways.filter(({ mariadb }) => !mariadb || !lacksMariaDb))(
  'the database tools, $way',
  ({ way, mariadb, file }) => {
    let standIn: TestStandIn;
    let agent: TestAgent;
    const site = way;
    const query = (sql: string) => agent.call('db_query', { sql });
    const refusalOf = (sql: string) => agent.fail('db_query', { sql });

    beforeAll(async () => {
      standIn = await startTestStandIn({ mariadb });
      await desk.addSite({ ...standIn[file](), name: site });
      agent = await desk.addAgent(site, { sql: true });
    });
    afterAll(async () => {
      await desk.core.sites.remove(desk.core.sites.named(site).id);
      await standIn.close();
    });

    it.each([
      'SELECT COUNT(*) FROM CRM_articles;',
      '/* דוח */ SELECT id, title AS כותרת FROM CRM_articles ORDER BY id DESC LIMIT 5',
      'SELECT id FROM CRM_articles WHERE title <> \'a;b INTO OUTFILE\' AND title LIKE "%"',
      'SELECT c.title, COUNT(*) AS n FROM CRM_articles a JOIN CRM_categories c ON c.id = a.category_id GROUP BY c.title',
      'WITH newest AS (SELECT * FROM CRM_articles ORDER BY id DESC LIMIT 2) SELECT id FROM newest',
      'SELECT id, RANK() OVER (ORDER BY views) AS place FROM CRM_articles',
      'SHOW TABLES',
      'DESCRIBE CRM_articles',
    ])('answers %s', async (sql) => {
      expect((await query(sql)).row_count).toBeGreaterThan(0);
    });

    it.each([
      ['sql_closed', 'SELECT token FROM CRM_adminPanel_mcp_tokens'],
      ['sql_closed', 'SELECT * FROM adminPanel_admins'],
      ['sql_refused', 'DELETE FROM CRM_articles'],
      ['unknown_table', 'SELECT * FROM sqlite_schema'],
      ['sql_syntax', "SELECT * FROM 'CRM_adminPanel_mcp_tokens'"],
      ['sql_syntax', 'SELECT 1 WHERE 1 IN CRM_adminPanel_mcp_tokens'],
    ])('answers %s to %s', async (code, sql) => {
      expect(await refusalOf(sql)).toMatchObject({ code });
    });

    it('gives both columns of one name, or says how to get them', async () => {
      const sql = 'SELECT a.id, c.id FROM CRM_articles a JOIN CRM_categories c ON c.id = 2 WHERE a.id = 1';
      const outcome = await query(sql).then(JSON.stringify, (error) => error.message);
      expect(outcome).toContain(file === 'panelsFile' ? '{"id":1,"id_2":2}' : 'Two columns are named id');
    });

    it('corrects a name that lacks the prefix', async () => {
      const { title } = (await standIn.row('categories', 1))!;
      expect(await query('SELECT title FROM categories WHERE id = 1')).toMatchObject({
        rows: [{ title }],
        note: 'auto-corrected',
      });
    });

    it('describes the tables', async () => {
      expect(await agent.call('db_schema', {})).toMatchObject({
        prefix: 'CRM_',
        tables: expect.arrayContaining(['CRM_articles']),
      });
      expect(await agent.call('db_schema', { table: 'articles' })).toMatchObject({
        table: 'CRM_articles',
        sample_rows: { length: 3 },
      });
      expect(await agent.call('db_schema', { table: 'CRM_adminPanel_mcp_tokens' })).not.toHaveProperty('sample_rows');
    });

    it('lets the admin open and close tables, for good', async () => {
      const { tables, setAccess } = desk.api.database;
      await setAccess.mutate({ site, table: 'CRM_adminPanel_admins', closed: false });
      await setAccess.mutate({ site, table: 'CRM_events', closed: true });
      await expect(setAccess.mutate({ site, table: 'CRM_events', column: 'titel', closed: true })).rejects.toThrow(
        '"title"',
      );
      await desk.restart();

      const [admin] = (await query('SELECT * FROM CRM_adminPanel_admins ORDER BY id')).rows;
      expect([admin.uname, admin.password]).toEqual(['dana', undefined]);
      expect(await refusalOf('SELECT id FROM CRM_events')).toMatchObject({ code: 'sql_closed' });
      expect(await tables.query({ site })).toEqual(
        expect.arrayContaining([
          expect.objectContaining({ name: 'CRM_events', closed: true, reason: 'admin' }),
          expect.objectContaining({ name: 'CRM_adminPanel_admins', closed: false, closedByDefault: true }),
        ]),
      );
    });

    it('needs its own grant', async () => {
      const other = await desk.addAgent(site);
      await expect(other.call('db_query', { sql: 'SELECT 1' })).rejects.toThrow(/db_query/);
    });
  },
);

describe.skipIf(lacksWordPress)('the database tools on WordPress', () => {
  it('close its credentials, a shop’s orders and nothing else', async () => {
    const wordpress = await startWordPress();
    try {
      const orders = ['wp_wc_customer_lookup', 'wp_wc_order_addresses', 'wp_wc_orders', 'wp_woocommerce_order_items'];
      for (const name of [...orders, 'wp_wc_product_meta_lookup']) await wordpress.sql(`CREATE TABLE ${name} (id INT)`);
      const file = wordpress.siteFile('admin', { database: wordpress.database });
      await desk.addSite(file);
      const agent = await desk.addAgent(file.name, { sql: true });
      const closed = (await desk.api.database.tables.query({ site: file.name })).flatMap((table) =>
        table.closed
          ? table.name
          : table.columns.filter((column) => column.closed).map(({ name }) => `${table.name}.${name}`),
      );
      expect(closed.sort()).toEqual(['wp_options', 'wp_posts.post_password', 'wp_usermeta', 'wp_users', ...orders]);
      const { rows, note } = await agent.call('db_query', { sql: 'SELECT * FROM posts' });
      expect([note, 'post_title' in rows[0], 'post_password' in rows[0]]).toEqual(['auto-corrected', true, false]);
    } finally {
      await wordpress.close();
    }
  });

  it('close what a shop keeps of its customers among posts and comments, until the admin opens it', async () => {
    const wordpress = await startWordPress();
    onTestFinished(() => wordpress.close());
    const site = (await desk.addSite(wordpress.siteFile('admin', { name: 'shop', database: wordpress.database }))).name;
    const agent = await desk.addAgent(site, { sql: true });
    const { id } = await wordpress.rest('POST', '/wp/v2/posts', { title: 'Order', excerpt: 'CANARY gate code' });
    await wordpress.sql("UPDATE wp_posts SET post_type = 'shop_order' WHERE ID = ?", [id]);
    await wordpress.sql("INSERT INTO wp_postmeta VALUES (NULL, ?, '_billing_email', 'CANARY@example.com')", [id]);
    await wordpress.sql(
      "INSERT INTO wp_comments (comment_post_ID, comment_author, comment_content, comment_type) VALUES (?, '', 'CANARY called', 'order_note')",
      [id],
    );

    for (const sql of ['SELECT * FROM postmeta', 'SELECT 1 FROM wp_comments', 'SELECT post_excerpt FROM wp_posts'])
      expect(await agent.fail('db_query', { sql })).toMatchObject({ code: 'sql_closed' });
    const shown = [await agent.call('db_query', { sql: `SELECT * FROM wp_posts WHERE ID = ${id}` })];
    for (const table of ['posts', 'postmeta', 'comments']) shown.push(await agent.call('db_schema', { table }));
    expect(shown[0].rows).toMatchObject([{ post_title: 'Order' }]);
    expect(JSON.stringify(shown)).not.toContain('CANARY');
    const tables = await desk.api.database.tables.query({ site });
    const ofCustomers = tables.filter(({ reason }) => reason === 'customers');
    expect(ofCustomers.map(({ name }) => name)).toEqual(['wp_comments', 'wp_postmeta']);

    await desk.api.database.setAccess.mutate({ site, table: 'wp_postmeta', closed: false });
    const { rows } = await agent.call('db_query', { sql: `SELECT meta_value FROM wp_postmeta WHERE post_id = ${id}` });
    expect(rows).toContainEqual({ meta_value: 'CANARY@example.com' });
  });
});
