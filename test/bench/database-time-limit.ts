import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { TIME_LIMIT_MS } from '../../server/sites/database/limits.ts';
import { failureOf, isRunning } from '../database/support.ts';
import { withBenchDatabase } from './database-setup.ts';

/** How long after its limit an endless query is answered, and is gone from the server. The target is one second. */
export function measureOverlongQuery() {
  return withBenchDatabase(async ({ server, guarded }) => {
    await guarded.query('SELECT 1');
    const limit = performance.now() + TIME_LIMIT_MS;
    const failure = failureOf(guarded.query('SELECT SUM(a.views * b.views) AS endless FROM articles a, articles b'));
    await sleep(TIME_LIMIT_MS / 2);
    assert.ok(await isRunning(server, 'AS endless'));
    assert.equal((await failure).code, 'sql_timeout');
    const answeredAfterMs = performance.now() - limit;
    while (await isRunning(server, 'AS endless')) await sleep(5);
    return { limitMs: TIME_LIMIT_MS, answeredAfterMs, goneAfterMs: performance.now() - limit };
  });
}

if (import.meta.main) console.log(await measureOverlongQuery());
