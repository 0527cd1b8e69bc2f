import type Database from 'better-sqlite3';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Problem } from '../common/problem.ts';
import { agentTables } from './migrations/agents.ts';
import { mediaTables } from './migrations/media.ts';
import { siteTables } from './migrations/sites.ts';
import { writeTables } from './migrations/writes.ts';

/** Entry N makes format version N + 1. A released entry never changes: add another. */
export const MIGRATIONS: readonly string[] = [siteTables + agentTables + writeTables + mediaTables];

export function migrate(database: Database.Database, home: string, migrations = MIGRATIONS): void {
  const version = database.pragma('user_version', { simple: true }) as number;
  if (version > migrations.length) {
    throw new Problem(
      'store_too_new',
      'A newer Paneldesk made this data folder, so it was left as it is. Install the latest version to open it.',
    );
  }
  if (version > 0 && version < migrations.length) {
    mkdirSync(join(home, 'backups'), { recursive: true });
    database.prepare('VACUUM INTO ?').run(join(home, 'backups', `format-${version}-${Date.now()}.db`));
  }
  for (const [index, sql] of migrations.entries()) {
    if (index < version) continue;
    database.transaction(() => {
      database.exec(sql);
      database.pragma(`user_version = ${index + 1}`);
    })();
  }
}
