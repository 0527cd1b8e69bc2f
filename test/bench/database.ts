import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { openDatabase } from '../../server/sql/index.ts';
import { TIME_LIMIT_MS } from '../../server/sql/limits.ts';
import { isRunning } from '../database/support.ts';
import { startSshd } from '../support/sshd.ts';
import type { Bench } from './bench.ts';
import { alternate, milliseconds } from './figures.ts';
import { dbHub } from './peers.ts';
import { type McpClient, mebibytesOf } from './wire.ts';

const ROWS = 200_000;
const SMALL = 'SELECT id, title, views FROM articles WHERE id > 1000 ORDER BY id LIMIT 20';
const WHOLE = 'SELECT * FROM articles';

/** Paneldesk is called over HTTP and DBHub over stdio: each by its most direct way. */
export async function select(bench: Bench) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk()];
  await site.sql(`CREATE TABLE articles (id INT PRIMARY KEY, title VARCHAR(255), body TEXT, views INT, created DATETIME);
    INSERT INTO articles SELECT seq, CONCAT('כתבה ', seq), REPEAT('טקסט לדוגמה ', 40), seq % 1000,
      '2026-01-01' + INTERVAL seq MINUTE FROM seq_1_to_${ROWS}`);
  await desk.api.sites.add.mutate({ file: { ...site.file, database: site.database } });
  const agent = await desk.addAgent(site.file, { sql: true });
  const tuned = bench.use(await dbHub(bench.folder, 'tuned', site.database));
  const defaults = bench.use(await dbHub(bench.folder, 'defaults', site.database));
  // The clock stops when the reply has arrived; reading the rows out of it is the client's own work.
  const selecting = (client: McpClient, sql: string, lastRow: number) => async () => {
    let text = '';
    const time = await milliseconds(
      async () => (text = await client.text(client === agent ? 'db_query' : 'execute_sql', { sql })),
    );
    assert.ok(text.includes(`"כתבה ${lastRow}"`));
    return time;
  };
  const small = await alternate(
    { rounds: 1000, warmUp: 1000 },
    {
      ours: selecting(agent, SMALL, 1020),
      tuned: selecting(tuned, SMALL, 1020),
      defaults: selecting(defaults, SMALL, 1020),
    },
  );
  const whole = await alternate(
    { rounds: 3 },
    {
      ours: selecting(agent, WHOLE, 10),
      tuned: selecting(tuned, WHOLE, 500),
      defaults: selecting(defaults, WHOLE, ROWS),
    },
  );
  const memory = {
    ours: [mebibytesOf(desk.pid)],
    tuned: [mebibytesOf(tuned.pid)],
    defaults: [mebibytesOf(defaults.pid)],
  };
  const { report } = bench;
  const rows = [
    ['A SELECT of 20 rows, guarded and logged', 'ms', small, { within: 1 }],
    ['A SELECT of 200,000 rows with no LIMIT', 'ms', whole, { times: 100 }],
    ['Memory after it', 'MiB', memory, { times: 10 }],
  ] as const;
  for (const [work, unit, figures, target] of rows) {
    report.compare({ work, unit, ours: figures.ours, against: 'DBHub, defaults', theirs: figures.defaults, target });
    report.compare({ work, unit, ours: figures.ours, against: 'DBHub, `max_rows = 500`', theirs: figures.tuned });
  }

  const { ours } = await alternate({ rounds: 1000 }, { ours: selecting(agent, WHOLE, 10) });
  const before = mebibytesOf(desk.pid);
  await alternate({ rounds: 1000 }, { ours: selecting(agent, WHOLE, 10) });
  report.figure({ work: 'A SELECT of 200,000 rows, 1,000 times', unit: 'ms', values: ours, limit: 50 });
  report.figure({ work: 'Growth in memory over 1,000 more', unit: 'MiB', values: [mebibytesOf(desk.pid) - before] });

  const limit = performance.now() + TIME_LIMIT_MS;
  const sql = 'SELECT SUM(a.views * b.views) AS endless FROM articles a, articles b';
  const refused = assert.rejects(agent.call('db_query', { sql }), /sql_timeout/);
  await sleep(TIME_LIMIT_MS / 2);
  assert.ok(await isRunning(site.mariadb, 'AS endless'));
  await refused;
  while (await isRunning(site.mariadb, 'AS endless')) await sleep(5);
  report.figure({
    work: 'An endless query is gone from the server, after its limit',
    unit: 'ms',
    values: [performance.now() - limit],
    limit: 1000,
  });
}

/** On the database layer itself, since the tools cut a reply long before these sizes. */
export async function tunnel(bench: Bench) {
  const account = await (await bench.mariaDb()).createDatabase('bench');
  const sshd = bench.adopt(await startSshd(), (running) => running.close());
  const open = (more: object) => bench.adopt(openDatabase({ ...account, ...more }), (database) => database.close());
  const [direct, tunnelled] = [open({}), open({ ssh: { ...sshd.settings, port: sshd.directPort } })];
  for (const bytes of [100, 10_000, 100_000, 300_000]) {
    const query = (database: typeof direct) => () =>
      milliseconds(async () => {
        const [row] = await database.select("SELECT REPEAT('x', ?) AS reply", [bytes]);
        assert.equal((row!.reply as string).length, bytes);
      });
    const times = await alternate({ rounds: 300, warmUp: 100 }, { ours: query(tunnelled), theirs: query(direct) });
    const work = `A reply of ${bytes.toLocaleString('en')} bytes through SSH`;
    bench.report.compare({ work, unit: 'ms', ...times, against: 'A direct connection', target: { within: 1 } });
  }
}
