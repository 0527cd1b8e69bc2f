import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { step } from './run.ts';

// micro-httpd and php-cgi satisfy WordPress's wish for a web server without bringing in a running Apache.
const DEBIAN_PACKAGES = [
  'mariadb-server',
  'wordpress',
  'php',
  'micro-httpd',
  'php-cgi',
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
