import { Checklist, type CheckResult } from '../common/checklist.ts';
import { DirectSource } from './sources/direct-source.ts';
import { crossesNetworkInClear, databaseLogin } from './pool/database-login.ts';
import { LinkPool } from './pool/link-pool.ts';
import type { DatabaseSettings } from './settings.ts';
import type { SiteDatabase } from './site-database.ts';
import { Tunnel } from './ssh/tunnel.ts';

function unencryptedWarning({ host }: DatabaseSettings): CheckResult {
  return {
    id: 'database_encryption',
    title: 'The database connection is encrypted',
    status: 'warning',
    problem: {
      code: 'database_unencrypted',
      error: `TLS is turned off, so anyone on the way to ${host} can read the site's data. Turn TLS on, or connect through SSH.`,
      extra: { host },
    },
  };
}

export function openDatabase(settings: DatabaseSettings): SiteDatabase {
  const tunnel = settings.ssh && new Tunnel(settings.ssh);
  const logIn = databaseLogin(settings, tunnel);
  const pool = new LinkPool(logIn);
  const source = new DirectSource(settings, logIn);

  return {
    source,
    select: (sql, parameters) => pool.read((link) => link.select(sql, parameters)),
    async execute(sql, parameters) {
      const header = await pool.use((link) => link.run(sql, parameters));
      return { affectedRows: header?.affectedRows ?? 0, insertId: header?.insertId ?? 0 };
    },
    openStream: tunnel?.openStream.bind(tunnel),
    async check() {
      const checks = new Checklist();
      if (tunnel) await checks.run('ssh_login', 'The SSH login works', 'failed', () => tunnel.logInNow());
      await checks.run('database_login', 'The database login works', 'failed', async () => (await logIn()).close());
      return crossesNetworkInClear(settings) ? [...checks.results, unencryptedWarning(settings)] : checks.results;
    },
    async close() {
      pool.close();
      source.close();
      await tunnel?.close();
    },
  };
}
