import type Database from 'better-sqlite3';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../common/problem.ts';
import { agentTables } from './migrations/format-1/agents.ts';
import { mediaTables } from './migrations/format-1/media.ts';
import { siteTables } from './migrations/format-1/sites.ts';
import { writeTables } from './migrations/format-1/writes.ts';
import { accessUpgrade } from './migrations/format-2/access.ts';
import { contractUpgrade } from './migrations/format-2/contract.ts';
import { historyUpgrade } from './migrations/format-2/history.ts';
import { mediaUpgrade } from './migrations/format-2/media.ts';
import { mirrorUpgrade } from './migrations/format-2/mirror.ts';
import { pagesUpgrade } from './migrations/format-2/pages.ts';
import { putBackUpgrade } from './migrations/format-2/put-back.ts';
import { reviewUpgrade } from './migrations/format-2/review.ts';
import { sendingUpgrade } from './migrations/format-2/sending.ts';
import { wordpressUpgrade } from './migrations/format-2/wordpress.ts';

/** Entry N makes format version N + 1. A released entry never changes: add another. */
export const MIGRATIONS: readonly string[] = [
  siteTables + agentTables + writeTables + mediaTables,
  contractUpgrade +
    wordpressUpgrade +
    sendingUpgrade +
    reviewUpgrade +
    historyUpgrade +
    mediaUpgrade +
    mirrorUpgrade +
    putBackUpgrade +
    pagesUpgrade +
    accessUpgrade,
];

export function migrate(database: Database.Database, home: string, migrations = MIGRATIONS): void {
  const version = database.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) {
    throw new Problem(
      'store_too_new',
      'A newer Paneldesk made this data folder, so it was left as it is. Install the latest version to open it.',
    );
  }
  if (version === migrations.length) return;
  if (version > 0) {
    mkdirSync(join(home, 'backups'), { recursive: true, mode: 0o700 });
    database.prepare('VACUUM INTO ?').run(join(home, 'backups', `format-${version}-${Date.now()}.db`));
  }
  // All or nothing, so that after a failure the earlier release still opens the folder.
  database.transaction(() => {
    for (const sql of migrations.slice(version)) database.exec(sql);
    database.pragma(`user_version = ${migrations.length}`);
  })();
}
