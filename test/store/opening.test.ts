import { execFileSync } from 'node:child_process';
import Database from 'better-sqlite3';
import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { migrate, MIGRATIONS } from '../../server/store/migrate.ts';
import { Store } from '../../server/store/store.ts';
import { runCli } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

let home: ReturnType<typeof scratchFolder>;
let file: string;

function withDatabase<Result>(path: string, work: (database: Database.Database) => Result) {
  const database = new Database(path);
  try {
    return work(database);
  } finally {
    database.close();
  }
}

const stateOf = (path: string) =>
  withDatabase(path, (database) => [
    database.pragma('user_version', { simple: true }),
    database.prepare('SELECT value FROM settings').pluck().all(),
  ]);
const upgrade = (...steps: string[]) =>
  withDatabase(file, (database) => migrate(database, home.path, [...MIGRATIONS, ...steps]));

beforeEach(() => {
  home = scratchFolder('store');
  file = join(home.path, 'paneldesk.db');
  const store = new Store(home.path);
  store.run("INSERT INTO settings VALUES ('kept', 'before')");
  store.close();
});
afterEach(() => home.remove());

it.each([
  ['from a newer release', 'store_too_new', () => upgrade('CREATE TABLE later (id)')],
  ['overwritten', 'store_damaged', () => writeFileSync(file, 'Not a database. '.repeat(500))],
  ['cut short', 'store_damaged', () => writeFileSync(file, readFileSync(file).subarray(0, 20_000))],
])('says so when the database is %s, and leaves it as it is', async (_state, code, spoil) => {
  spoil();
  const bytes = readFileSync(file);
  expect(await runCli(home.path, ['site', 'list', '--json'])).toMatchObject({ code: 1, json: { code } });
  expect(readFileSync(file).equals(bytes)).toBe(true);
});

it('says so at once when the database is read-only', () => {
  chmodSync(home.path, 0o755);
  chmodSync(file, 0o444);
  // Root may write to any file, so the store is opened as a user who may not.
  const script = `const { Store } = await import(process.argv[1]);
    if (process.getuid?.() === 0) process.setuid(65534);
    try { new Store(process.argv[2]); } catch (error) { console.log(error.code); }`;
  const module = new URL('../../server/store/store.ts', import.meta.url).href;
  const said = execFileSync(process.execPath, ['--input-type=module', '-e', script, module, home.path]);
  expect(said.toString().trim()).toBe('store_read_only');
});

it('backs the database up before a migration', () => {
  upgrade("UPDATE settings SET value = 'after'");
  const backups = readdirSync(join(home.path, 'backups')).map((name) => stateOf(join(home.path, 'backups', name)));
  expect([backups, stateOf(file)]).toEqual([[[MIGRATIONS.length, ['before']]], [MIGRATIONS.length + 1, ['after']]]);
});

it('leaves the earlier format whole when a later step of a migration fails', () => {
  expect(() => upgrade("UPDATE settings SET value = 'after'", 'DROP TABLE missing')).toThrow('missing');
  expect(stateOf(file)).toEqual([MIGRATIONS.length, ['before']]);
});
