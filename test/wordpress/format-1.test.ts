import Database from 'better-sqlite3';
import { expect, it, onTestFinished } from 'vitest';
import { wordpress } from '../../server/sites/wordpress/index.ts';
import { MIGRATIONS, migrate } from '../../server/store/migrate.ts';
import { scratchFolder } from '../support/scratch.ts';

const address = { panel: 'posts', params: { lang: 'he' } };
const schema = {
  collection: 'posts',
  table: { id: 'posts', columns: [], filters: [], canDelete: true },
  form: {
    actions: ['Publish'],
    fields: [
      { name: 'status', label: 'Status', type: 'select', publishes: true },
      { name: 'date', label: 'Date', type: 'date', siteManaged: true, publishes: true },
    ],
  },
  driverNotes: {
    name: 'posts',
    title: 'Posts',
    family: 'post',
    route: '/wp/v2/posts',
    ownOnly: false,
    userId: 1,
    zone: { name: 'Asia/Jerusalem', offsetHours: 2 },
    readFields: ['id', 'status', 'date'],
    rawFields: [],
    cells: ['status', 'date'],
    parameters: ['page', 'offset'],
    orders: ['id'],
    batches: true,
    filtered: {},
  },
};
const operation = { kind: 'update', address, id: 7, fields: { date: '2099-01-01T09:00:00' } };

function formatOneWithSite() {
  const home = scratchFolder('format-1');
  const database = new Database(':memory:');
  onTestFinished(home.remove);
  migrate(database, home.path, MIGRATIONS.slice(0, 1));
  database.exec(
    `INSERT INTO sites (id, name, kind, url, sealed_file, created_at) VALUES (1, 'blog', 'wordpress', '', '', 0)`,
  );
  return { home, database };
}

it('plans offline on a WordPress schema of format 1, a waiting write that had params among it', async () => {
  const { home, database } = formatOneWithSite();
  database.exec(`
    INSERT INTO schemas VALUES (1, 'panels', '[{"name":"posts"}]', 1), (1, '${JSON.stringify(address)}', '${JSON.stringify(schema)}', 1);
    INSERT INTO writes (id, site_id, tool, title, status, size, created_at, updated_at, needs_tools)
      VALUES (1, 1, 'save_record', '', 'pending', 1, 0, 0, '[]');
    INSERT INTO changes (id, write_id, position, site_id, kind, record_key, status, unread, fingerprint, updated_at)
      VALUES (1, 1, 0, 1, 'update', 'posts/7', 'pending', 0, '', 0);
    INSERT INTO change_plans VALUES (1, '${JSON.stringify({ operation, title: 'Later' })}');`);
  migrate(database, home.path);

  const stored = (sql: string, ...values: string[]) =>
    JSON.parse(
      database
        .prepare(sql)
        .pluck()
        .get(...values) as string,
    );
  const waiting = stored('SELECT plan FROM change_plans').operation;
  const cached = (key: string) => stored('SELECT value FROM schemas WHERE key = ?', key);
  expect([waiting.address, cached('panels')]).toEqual([{ panel: 'posts' }, [{ name: 'posts' }]]);

  const file = { kind: 'wordpress', name: 'blog', url: 'http://127.0.0.1:1', user: 'a', password: 'b' } as const;
  const site = wordpress.connect(file, { notes: new Map(), described: () => [], allowedHosts: () => [] });
  const panel = { address: waiting.address, schema: cached(JSON.stringify(waiting.address)) };
  const record = { id: 7, title: 'Later', values: { status: 'publish' }, cells: {} };
  expect(site.forecast({ panel, operation: waiting, record })).toMatchObject({
    operation: { fields: { status: 'future', date: '2099-01-01T09:00:00+02:00' } },
    cautions: [{ code: 'scheduled' }],
  });
  await site.close();
});

it("empties a user's address in what format 1 read of their comment, and keeps a visitor's", () => {
  const { home, database } = formatOneWithSite();
  database.exec(`
    INSERT INTO writes (id, site_id, tool, title, status, size, created_at, updated_at, needs_tools)
      VALUES (1, 1, 'form_action', '', 'pending', 2, 0, 0, '[]');`);
  for (const author of [0, 1]) {
    const [id, values] = [author + 1, { author, author_email: 'dana@example.invalid' }];
    database.exec(`
      INSERT INTO changes (id, write_id, position, site_id, kind, record_key, status, unread, fingerprint, updated_at)
        VALUES (${id}, 1, ${id}, 1, 'action', 'comments#${id}', 'pending', 0, '', 0);
      INSERT INTO change_plans VALUES (${id}, '${JSON.stringify({ before: values })}');
      INSERT INTO change_results (change_id, result, intent)
        VALUES (${id}, '${JSON.stringify({ after: values })}', '${JSON.stringify({ record: { values } })}');
      INSERT INTO record_copies (site_id, record_key, read_at, record) VALUES (1, 'comments#${id}', 0, '${JSON.stringify({ values })}');`);
  }
  migrate(database, home.path);

  for (const source of [
    "plan ->> '$.before.author_email' FROM change_plans",
    "result ->> '$.after.author_email' FROM change_results",
    "intent ->> '$.record.values.author_email' FROM change_results",
    "item ->> '$.values.author_email' FROM handover",
  ])
    expect(database.prepare(`SELECT ${source}`).pluck().all()).toEqual(['dana@example.invalid', '']);
});
