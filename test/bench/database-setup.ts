import { openDatabase } from '../../server/sites/database/index.ts';
import { GuardedDatabase } from '../../server/sites/database/guarded-database.ts';
import { startMariaDb } from '../support/mariadb.ts';

export const ARTICLES = 200_000;

export type BenchDatabase = Awaited<ReturnType<typeof startBenchDatabase>>;

/** A MariaDB with one large table, and the guard before it. */
async function startBenchDatabase() {
  const server = await startMariaDb(['--innodb-buffer-pool-size=256M', '--innodb-log-file-size=128M']);
  const account = await server.createDatabase('bench');
  await server.query(`
    CREATE TABLE articles (id INT PRIMARY KEY, title VARCHAR(255), body TEXT, views INT, created DATETIME);
    INSERT INTO articles SELECT seq, CONCAT('כתבה ', seq), REPEAT('טקסט לדוגמה ', 10), seq % 1000,
      '2026-01-01' + INTERVAL seq MINUTE FROM seq_1_to_${ARTICLES}`);
  const database = openDatabase(account);
  return { server, account, database, guarded: new GuardedDatabase(database.source, []) };
}

export async function withBenchDatabase<Figures>(measure: (bench: BenchDatabase) => Promise<Figures>) {
  const bench = await startBenchDatabase();
  try {
    return await measure(bench);
  } finally {
    await bench.database.close();
    await bench.server.close();
  }
}

export async function milliseconds(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;
}
