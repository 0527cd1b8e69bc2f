import { statfsSync, statSync } from 'node:fs';
import { installedClients } from '../clients/client-state.ts';
import type { CheckResult } from '../common/checklist.ts';
import { toProblem, type ProblemData } from '../common/problem.ts';
import type { Core } from '../core.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { isSound } from '../store/integrity.ts';
import { diagnosis, type Diagnosis, type Finding } from './report.ts';

const LOW_DISK_BYTES = 500_000_000;

type Verdict = Pick<Finding, 'status' | 'detail' | 'code' | 'extra'>;

const passed = (detail: string): Verdict => ({ status: 'passed', detail });
const warning = (code: string, detail: string): Verdict => ({ status: 'warning', code, detail });
const failed = ({ code, error, extra }: ProblemData): Verdict => ({ status: 'failed', code, detail: error, extra });

const STORE_CHECKS: [id: string, name: string, check: (core: Core) => Verdict | Promise<Verdict>][] = [
  [
    'integrity',
    'Database',
    async ({ store, home }) => {
      if (await isSound(store)) return passed(`Sound, in ${home}`);
      throw Object.assign(new Error('The check found damage.'), { code: 'SQLITE_CORRUPT' });
    },
  ],
  [
    'writable',
    'Saving',
    ({ settings }) => {
      settings.setInternal('lastExamined', Date.now());
      return passed('The data folder takes changes.');
    },
  ],
  [
    'disk_space',
    'Disk space',
    ({ home }) => {
      const { bavail, bsize } = statfsSync(home);
      const free = `${((bavail * bsize) / 1e9).toFixed(1)} GB free`;
      return bavail * bsize < LOW_DISK_BYTES ? warning('disk_low', `Only ${free}. Free some space.`) : passed(free);
    },
  ],
  [
    'private',
    'Privacy',
    ({ home }) =>
      process.platform === 'win32' || (statSync(home).mode & 0o077) === 0
        ? passed('Only you can open the data folder.')
        : warning('folder_shared', `Other users of this computer can open the data folder. Run: chmod 700 "${home}"`),
  ],
  [
    'secrets_key',
    'Saved passwords',
    ({ secrets }) => {
      if (secrets.keyPlace === 'none') return passed('No key has been made.');
      return secrets.keyPlace === 'keychain'
        ? passed("Encrypted under a key in the system's keychain.")
        : warning('key_in_file', 'No keychain was found, so their key is in a file that only you can read.');
    },
  ],
  [
    'settled',
    'Writes',
    ({ writes }) => {
      const count = writes.stored.counts.changes('uncertain');
      return count
        ? warning(
            'uncertain_writes',
            `${count} sent with an unknown outcome. Look at the site, then settle them in the approvals.`,
          )
        : passed('None has an unknown outcome.');
    },
  ],
];

function examineStore(core: Core): Promise<Finding>[] {
  return STORE_CHECKS.map(async ([id, name, check]) => {
    const about = { area: 'store', id, name, subject: 'store' } as const;
    try {
      return { ...about, ...(await check(core)) };
    } catch (error) {
      return { ...about, ...failed(toProblem(error).toJSON()) };
    }
  });
}

async function examineSite(core: Core, site: Connection, index: number): Promise<Finding[]> {
  const results = await core.sites
    .recheck(site)
    .catch((error: unknown): CheckResult[] => [
      { id: 'connection', title: 'Connection', status: 'failed', problem: toProblem(error).toJSON() },
    ]);
  return results.map(({ id, title, status, problem }) => ({
    area: 'sites',
    id,
    name: `${site.name}: ${title}`,
    subject: `site ${index + 1} (${site.kind})`,
    status,
    detail: problem?.error ?? '',
    code: problem?.code,
    extra: problem?.extra,
  }));
}

function examineClients(core: Core): Finding[] {
  const broken = warning(
    'client_entry_broken',
    'It cannot reach Paneldesk: its entry is gone, its access has ended, or Paneldesk has moved. Mend it under AI apps.',
  );
  return installedClients(core).map(({ label, file, problem, isBroken }) => ({
    area: 'clients',
    id: 'settings_file',
    name: label,
    subject: label,
    ...(problem ? failed(problem) : isBroken ? broken : passed(`Its settings can be read: ${file}`)),
  }));
}

/** Checks the store, every site and every installed client. Nothing is changed on a site. */
export async function examine(core: Core): Promise<Diagnosis> {
  const sites = await Promise.all(core.sites.list().map((site, index) => examineSite(core, site, index)));
  return diagnosis(core.home, [...(await Promise.all(examineStore(core))), ...sites.flat(), ...examineClients(core)]);
}
