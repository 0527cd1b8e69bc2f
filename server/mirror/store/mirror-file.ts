import Database from 'better-sqlite3';
import { hash } from 'node:crypto';
import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, Problem } from '../../common/problem.ts';
import { Statements } from '../../store/statements.ts';
import { TABLES } from './tables.ts';

const ENDINGS = ['', '-wal', '-shm'];
const CACHE_KIB = 2000;

/** Ends whatever was working on a file that has been closed or thrown away. */
export class MirrorClosed extends Problem {
  constructor() {
    super('mirror_rebuilding', 'Paneldesk is making its copy of the site anew. Try again in a moment.');
  }
}

const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error));

export function removeMirrorFile(path: string): void {
  for (const ending of ENDINGS) rmSync(path + ending, { force: true });
}

/** Undefined where the file is damaged, or was made for another login or by another release. */
function openFor(path: string, owner: string): Database.Database | undefined {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileSync(path, '', { flag: 'a', mode: 0o600 });
  const database = new Database(path);
  try {
    // Waiting for the disk would stall calls, and nothing here is the only copy.
    database.exec(`PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL; PRAGMA cache_size = -${CACHE_KIB}`);
    const made = hash('sha256', TABLES + owner);
    if (!database.prepare("SELECT 1 FROM sqlite_schema WHERE name = 'facts'").get()) {
      database.transaction(() => database.exec(TABLES).prepare("INSERT INTO facts VALUES ('made', ?)").run(made))();
    }
    if (database.prepare("SELECT value FROM facts WHERE key = 'made'").pluck().get() === made) return database;
  } catch (error) {
    if (!isDamage(error)) throw (database.close(), error);
  }
  database.close();
  return undefined;
}

/** One site's disposable database. When it turns out to be damaged, it closes and removes itself. */
export class MirrorFile extends Statements {
  readonly #path: string;

  /** `owner` names the site and the login whose view of it the file holds. */
  constructor(path: string, owner: string) {
    super(openFor(path, owner) ?? (removeMirrorFile(path), openFor(path, owner)!));
    this.#path = path;
  }

  get isOpen(): boolean {
    return this.database.open;
  }

  get bytes(): number {
    return ENDINGS.reduce((sum, end) => sum + (statSync(this.#path + end, { throwIfNoEntry: false })?.size ?? 0), 0);
  }

  protected override attempt<Result>(work: () => Result): Result {
    if (!this.isOpen) throw new MirrorClosed();
    try {
      return work();
    } catch (error) {
      if (!isDamage(error) || this.database.inTransaction) throw error;
      this.close();
      removeMirrorFile(this.#path);
      throw new MirrorClosed();
    }
  }

  /** A stored value that no longer decodes is damage too, of a kind that SQLite does not notice. */
  decode<Value>(read: () => Value): Value {
    return this.attempt(() => {
      try {
        return read();
      } catch (cause) {
        throw Object.assign(new Error('A stored value is damaged', { cause }), { code: 'SQLITE_CORRUPT' });
      }
    });
  }

  parse<Value>(json: string): Value {
    return this.decode(() => JSON.parse(json) as Value);
  }
}
