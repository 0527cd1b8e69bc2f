import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { cachedFolder, lacksMariaDb, run, startMariaDb, startSqlServer } from './mariadb.ts';
import { findProgram } from './programs.ts';

const LIGHT = [
  '--innodb-redo-log-capacity=8M',
  '--innodb-buffer-pool-size=32M',
  '--performance-schema=OFF',
  '--skip-log-bin',
];

/** MySQL is a second opinion: without micromamba or a network its tests are skipped, under CI too. */
async function installMySql() {
  const micromamba = findProgram('micromamba');
  try {
    if (!micromamba) throw new Error('micromamba is not installed');
    const folder = await cachedFolder('mysql-server', (draft) =>
      run(micromamba, ['create', '-y', '-q', '-p', join(draft, 'env'), '-c', 'conda-forge', 'mysql-server']),
    );
    const program = join(folder, 'env', 'bin', 'mysqld');
    if (!existsSync(program)) throw new Error(`${program} is missing`);
    return { program, base: `--basedir=${join(folder, 'env')}` };
  } catch (error) {
    console.warn(`Skipping the tests that need MySQL: ${String(error).slice(0, 200)}`);
    return undefined;
  }
}

const mysql = await installMySql();

/** A throw-away MySQL 8 or later, with the same handles as `startMariaDb`. */
async function startMySql(options: string[] = []) {
  const { program, base } = mysql!;
  const template = await cachedFolder('mysql-data', (folder) =>
    run(program, [
      '--no-defaults',
      base,
      '--initialize-insecure',
      `--datadir=${folder}`,
      `--user=${userInfo().username}`,
      ...LIGHT,
    ]),
  );
  return startSqlServer(program, template, [base, '--mysqlx=OFF', ...LIGHT, ...options]);
}

/** The servers that are installed, for `describe.each`. */
export const sqlServers = [
  ...(lacksMariaDb ? [] : [{ flavour: 'MariaDB', start: startMariaDb }]),
  ...(mysql ? [{ flavour: 'MySQL', start: startMySql }] : []),
];
