import Database from 'better-sqlite3';
import { join } from 'node:path';
import { toProblem } from '../common/problem.ts';

/**
 * Takes the data folder for this process, or gives nothing if another has it. The lock is SQLite's, on an empty file:
 * the system frees it however the process ends, so there is never a stale one to guess about.
 */
export function lockFolder(home: string): { release(): void } | undefined {
  let file: Database.Database | undefined;
  try {
    const opened = (file = new Database(join(home, 'owner.lock'), { timeout: 0 }));
    opened.pragma('journal_mode = MEMORY');
    // Of several that ask at once, exactly one gets a write lock; an exclusive one could be refused to them all.
    opened.exec('BEGIN IMMEDIATE');
    return { release: () => opened.close() };
  } catch (error) {
    file?.close();
    if (error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY')) return undefined;
    throw toProblem(error);
  }
}
