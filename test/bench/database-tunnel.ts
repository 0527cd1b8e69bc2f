import assert from 'node:assert/strict';
import { openDatabase } from '../../server/sites/database/index.ts';
import { startSshd } from '../support/sshd.ts';
import { median, milliseconds, withBenchDatabase } from './database-setup.ts';

const REPLY_BYTES = [100, 10_000, 100_000, 300_000];
const WARM_UP = 50;

/** What the tunnel adds to a query, with the two ways taking turns. The target is 1 ms at every size. */
export function measureTunnelOverhead(runs = 300) {
  return withBenchDatabase(async ({ account, database: direct }) => {
    const sshd = await startSshd();
    const tunnelled = openDatabase({ ...account, ssh: { ...sshd.settings, port: sshd.directPort } });
    try {
      const figures = [];
      for (const replyBytes of REPLY_BYTES) {
        const times: [number[], number[]] = [[], []];
        for (let run = 0; run < WARM_UP + runs; run++)
          for (const [way, database] of [direct, tunnelled].entries()) {
            const time = await milliseconds(async () => {
              const [row] = await database.select("SELECT REPEAT('x', ?) AS reply", [replyBytes]);
              assert.equal((row!.reply as string).length, replyBytes);
            });
            if (run >= WARM_UP) times[way]!.push(time);
          }
        const [directMs, tunnelledMs] = [median(times[0]), median(times[1])];
        figures.push({ replyBytes, directMs, tunnelledMs, addedMs: tunnelledMs - directMs });
      }
      return figures;
    } finally {
      await tunnelled.close();
      await sshd.close();
    }
  });
}

if (import.meta.main) console.table(await measureTunnelOverhead());
