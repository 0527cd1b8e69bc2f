import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { unpackWordPress } from './debian-wordpress.ts';
import { step } from './run.ts';

const DEBIAN_PACKAGES = [
  'mariadb-server',
  'debian-archive-keyring',
  'ca-certificates',
  'php-cli',
  'php-mysql',
  'php-gd',
  'php-xml',
  'php-mbstring',
  'chromium',
  'fonts-noto-core',
  'openssh-server',
  'openssh-client',
  'libnss-wrapper',
  'putty-tools',
  'libimage-exiftool-perl',
  'openssl',
  'curl',
  'git',
  'procps',
];

function isInstalled(name: string): boolean {
  return spawnSync('dpkg-query', ['-W', '-f=${db:Status-Status}', name], { encoding: 'utf8' }).stdout === 'installed';
}

/** Installs the real services that the tests run against, where that is ours to do; otherwise names them. */
export async function installSystemPackages(): Promise<void> {
  if (!existsSync('/etc/debian_version')) {
    console.error('Tests that need MariaDB, WordPress with PHP, Chromium or OpenSSH are skipped where it is missing.');
    return;
  }
  await installDebianPackages();
  for (const release of ['newest', 'oldest'] as const) {
    try {
      unpackWordPress(release);
    } catch (error) {
      // The tests use an earlier copy if there is one, and otherwise say that they lack it.
      console.error(`Could not get the ${release} WordPress from Debian: ${String(error)}`);
    }
  }
}

async function installDebianPackages(): Promise<void> {
  const missing = DEBIAN_PACKAGES.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  const install = ['install', '-y', '--no-install-recommends', ...missing];
  if (process.getuid?.() !== 0) {
    console.error(`Some tests will be skipped. To run them all: sudo apt-get ${install.join(' ')}`);
    return;
  }
  console.error(`Installing for the tests: ${missing.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await step('apt-get', ['update', '-qq'], { env });
  await step('apt-get', ['-qq', ...install], { env });
}
