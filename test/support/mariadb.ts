import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { createConnection, escapeId, type Connection } from 'mysql2/promise';
import { testCache } from '../../scripts/run.ts';
import { findProgram, lacks } from './programs.ts';
import { freePort, scratchFolder } from './scratch.ts';

export const run = promisify(execFile);

const START_LIMIT_MS = 120_000;
const mariadbd = findProgram('mariadbd');
const installer = findProgram('mariadb-install-db');

export const lacksMariaDb = lacks('MariaDB', mariadbd && installer);

/** Fits the `database` part of a site file as it is. */
export interface Account {
  host: string;
  port: number;
  user: string;
  password: string;
  name: string;
}

export type SqlServer = Awaited<ReturnType<typeof startSqlServer>>;

/** A folder in the user's cache, built once. Parallel builders race, and the first rename wins. */
export async function cachedFolder(name: string, build: (folder: string) => Promise<unknown>) {
  const folder = join(testCache, name);
  if (existsSync(folder)) return folder;
  mkdirSync(testCache, { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    await build(draft);
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(folder)) throw error;
  }
  return folder;
}

/** Ends `child` when this process ends, even by a kill: the watcher's input closes then. */
export function endWithThisProcess(child: ChildProcess) {
  const watcher = spawn('sh', ['-c', 'read _; kill -9 "$0"', String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.once('exit', () => watcher.kill());
}

/** Runs `program` (mariadbd or mysqld) on loopback, on a copy of the data folder `template`. */
export async function startSqlServer(program: string, template: string, options: string[]) {
  const folder = scratchFolder('sql');
  const inFolder = (name: string) => join(folder.path, name);
  const port = await freePort();
  const root = { host: '127.0.0.1', port, user: 'root', password: randomBytes(12).toString('hex') };
  await cp(template, inFolder('data'), { recursive: true });
  writeFileSync(
    inFolder('init.sql'),
    `CREATE USER IF NOT EXISTS root@'127.0.0.1';
     ALTER USER root@'127.0.0.1' IDENTIFIED BY '${root.password}';
     GRANT ALL ON *.* TO root@'127.0.0.1' WITH GRANT OPTION;\n`,
  );

  let server: ChildProcess | undefined;
  let admin: Connection | undefined;

  async function start() {
    const child = spawn(
      program,
      [
        '--no-defaults',
        `--user=${userInfo().username}`,
        `--datadir=${inFolder('data')}`,
        `--tmpdir=${folder.path}`,
        `--socket=${inFolder('socket')}`,
        `--pid-file=${inFolder('pid')}`,
        `--log-error=${inFolder('error.log')}`,
        `--init-file=${inFolder('init.sql')}`,
        '--bind-address=127.0.0.1',
        `--port=${port}`,
        '--skip-name-resolve',
        '--character-set-server=utf8mb4',
        '--max-allowed-packet=64M',
        '--innodb-flush-log-at-trx-commit=2',
        ...options,
      ],
      { stdio: 'ignore' },
    );
    server = child;
    endWithThisProcess(child);
    const giveUpAt = Date.now() + START_LIMIT_MS;
    while (child.exitCode === null && Date.now() < giveUpAt) {
      admin = await createConnection({
        ...root,
        multipleStatements: true,
        dateStrings: true,
        allowPublicKeyRetrieval: true,
      }).catch(() => undefined);
      if (admin) return void admin.on('error', () => {});
      await sleep(50);
    }
    child.kill('SIGKILL');
    throw new Error(`${program} did not start:\n${readFileSync(inFolder('error.log'), 'utf8').slice(-2000)}`);
  }

  async function end(signal: NodeJS.Signals) {
    admin?.destroy();
    if (!server || server.exitCode !== null || server.signalCode) return;
    server.kill(signal);
    await once(server, 'exit');
  }

  /** Runs as root, on one connection. Takes several statements at once. */
  async function query<Result = Record<string, any>[]>(sql: string, values: unknown[] = []) {
    const [result] = await admin!.query(sql, values);
    return result as Result;
  }

  /** Makes an account that has `privileges` on the database `name` alone. */
  async function createAccount(name: string, privileges = 'ALL'): Promise<Account> {
    const user = `user_${randomBytes(4).toString('hex')}`;
    const password = randomBytes(12).toString('hex');
    await query(`CREATE USER ?@'127.0.0.1' IDENTIFIED BY ?`, [user, password]);
    await query(`GRANT ${privileges} ON ${escapeId(name)}.* TO ?@'127.0.0.1'`, [user]);
    return { host: root.host, port, user, password, name };
  }

  await start();
  return {
    host: root.host,
    port,
    /** Scratch space, removed by `close`. */
    folder: folder.path,
    /** The all-powerful account, pointed at the database `name`. */
    root: (name: string): Account => ({ ...root, name }),
    query,
    createAccount,
    /** Makes a database with an account of its own, and makes it the default of `query`. */
    async createDatabase(name: string) {
      await query(`CREATE DATABASE ${escapeId(name)} CHARACTER SET utf8mb4; USE ${escapeId(name)}`);
      return createAccount(name);
    },
    /** Keeps the data; `start` brings the server back on the same port, with no default database. */
    stop: () => end('SIGTERM'),
    start,
    /** Stops the server for good and removes its files. */
    async close() {
      await end('SIGKILL');
      folder.remove();
    },
  };
}

const LIGHT = [
  '--innodb-log-file-size=8M',
  '--innodb-buffer-pool-size=32M',
  '--aria-pagecache-buffer-size=8M',
  '--key-buffer-size=1M',
];

/** A throw-away MariaDB. `options` are more arguments for the server. */
export async function startMariaDb(options: string[] = []) {
  const { stdout } = await run(mariadbd!, ['--version']);
  const template = await cachedFolder(`mariadb-${/\d+\.\d+\.\d+/.exec(stdout)?.[0]}`, (folder) =>
    run(installer!, [
      '--no-defaults',
      `--datadir=${folder}`,
      `--user=${userInfo().username}`,
      '--skip-test-db',
      '--skip-name-resolve',
      ...LIGHT,
    ]),
  );
  return startSqlServer(mariadbd!, template, [...LIGHT, ...options]);
}
