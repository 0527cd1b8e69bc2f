import assert from 'node:assert/strict';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ARTICLES, median, milliseconds, withBenchDatabase } from './database-setup.ts';

const MIB = 1024 * 1024;
const WARM_UP = 50;

function liveMebibytes() {
  setFlagsFromString('--expose-gc');
  (runInNewContext('gc') as () => void)();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / MIB;
}

/** A guarded SELECT of the whole table, with no LIMIT. The target is 50 ms and no growth in memory. */
export function measureLargeSelect(runs = 200) {
  return withBenchDatabase(async ({ guarded }) => {
    const select = async () => assert.ok((await guarded.query('SELECT * FROM articles')).truncated);
    await guarded.query('SELECT 1');
    const firstMs = await milliseconds(select);
    for (let run = 0; run < WARM_UP; run++) await select();
    const before = liveMebibytes();
    const times = [];
    let peakRssMiB = 0;
    for (let run = 0; run < runs; run++) {
      times.push(await milliseconds(select));
      peakRssMiB = Math.max(peakRssMiB, process.memoryUsage.rss() / MIB);
    }
    return { tableRows: ARTICLES, firstMs, medianMs: median(times), growthMiB: liveMebibytes() - before, peakRssMiB };
  });
}

/** What the guard adds to a SELECT of 20 rows, without the MCP call around it. */
export function measureGuardOverhead(runs = 2000) {
  return withBenchDatabase(async ({ guarded, database }) => {
    const sql = 'SELECT id, title, views FROM articles WHERE id > 1000 ORDER BY id LIMIT 20';
    const [bare, checked]: [number[], number[]] = [[], []];
    for (let run = 0; run < runs; run++) {
      bare.push(await milliseconds(async () => assert.equal((await database.select(sql)).length, 20)));
      checked.push(await milliseconds(async () => assert.equal((await guarded.query(sql)).row_count, 20)));
    }
    return { unguardedMs: median(bare), guardedMs: median(checked) };
  });
}

if (import.meta.main) console.log(await measureLargeSelect(), await measureGuardOverhead());
