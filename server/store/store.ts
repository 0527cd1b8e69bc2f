import Database from 'better-sqlite3';
import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { toProblem } from '../common/problem.ts';
import { migrate } from './migrate.ts';
import { Statements } from './statements.ts';

function openDatabase(home: string): Database.Database {
  let database: Database.Database | undefined;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const file = join(home, 'paneldesk.db');
    // SQLite opens a read-only file without a word, and leaves read-only files of its own beside it.
    if (existsSync(file)) accessSync(file, constants.W_OK);
    // The folder may have been there already, open to others. SQLite gives its own files the database's mode.
    else writeFileSync(file, '', { mode: 0o600 });
    database = new Database(file);
    migrate(database, home);
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    database.pragma('foreign_keys = ON');
    // The system caches the file too, and takes that memory back when it is needed.
    database.pragma('cache_size = -2000');
    return database;
  } catch (error) {
    database?.close();
    const isDenied = error instanceof Error && 'code' in error && (error.code === 'EACCES' || error.code === 'EPERM');
    throw toProblem(isDenied ? Object.assign(error, { code: 'EROFS' }) : error);
  }
}

/** The SQLite database of one data folder. */
export class Store extends Statements {
  constructor(home: string) {
    super(openDatabase(home));
  }

  /** A transaction that also survives a power cut: for queued writes, decisions and the intent to send. */
  durably<Result>(work: () => Result): Result {
    if (this.database.inTransaction) return this.transaction(work);
    this.database.pragma('synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.database.pragma('synchronous = NORMAL');
    }
  }
}
