import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { testCache } from './run.ts';

const RELEASES = {
  newest: { suite: 'sid', theme: 'twentytwentyfive' },
  oldest: { suite: 'bookworm', theme: 'twentytwentythree' },
};
export type Release = keyof typeof RELEASES;

const KEYRING = '/usr/share/keyrings/debian-archive-keyring.gpg';
/** Debian takes these libraries out of WordPress, and leaves links to their own packages. */
const LINKED_LIBRARY = /^(libjs-|libphp-|node-|php-getid3$)/;
const CACHE = join(testCache, 'debian');

/** Where `unpackWordPress` leaves a release: WordPress's own folder, with one theme and no links. */
export function unpackedWordPress(release: Release): string {
  return join(CACHE, release);
}

function output(command: string, args: string[], cwd?: string): string {
  return execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
}

/** The Debian mirror that this machine installs from. */
function archiveAddress(): string {
  const addresses = (...filter: string[]): string[] =>
    output('apt-get', ['indextargets', '--format', '$(REPO_URI)', ...filter]).match(/\S+/g) ?? [];
  // Before its first update apt knows no labels, only addresses.
  const address =
    addresses('Label: Debian')[0] ?? addresses('--no-release-info').find((each) => each.endsWith('/debian/'));
  if (!address) throw new Error("apt has no Debian archive among its sources. Add one, and run 'apt-get update'.");
  return address;
}

/** Options that make apt read one suite, with its state in `folder`, and know nothing of the system's packages. */
function isolatedApt(folder: string, suite: string): string[] {
  for (const name of ['lists/partial', 'archives/partial', 'empty']) mkdirSync(join(folder, name), { recursive: true });
  writeFileSync(join(folder, 'sources.list'), `deb [signed-by=${KEYRING}] ${archiveAddress()} ${suite} main\n`);
  // The system's hooks would act on the system, and only a file can clear a list.
  writeFileSync(join(folder, 'apt.conf'), '#clear APT::Update;\n');
  const settings = [
    `Dir::Etc::SourceList=${join(folder, 'sources.list')}`,
    `Dir::Etc::SourceParts=${join(folder, 'empty')}`,
    `Dir::Etc::PreferencesParts=${join(folder, 'empty')}`,
    `Dir::State::Lists=${join(folder, 'lists')}`,
    'Dir::State::status=/dev/null',
    `Dir::Cache=${folder}`,
    'Dir::Cache::pkgcache=pkgcache.bin',
    'APT::Default-Release=',
    'Acquire::Languages=none',
    'Acquire::Retries=3',
  ];
  return ['-c', join(folder, 'apt.conf'), ...settings.flatMap((setting) => ['-o', setting])];
}

function withLinkedLibraries(apt: string[], name: string, found = new Set<string>()): Set<string> {
  if (found.has(name)) return found;
  found.add(name);
  for (const [, needed = ''] of output('apt-cache', [...apt, 'show', name])
    .match(/^Depends:.*/m)?.[0]
    .matchAll(/[:,] ([\w.+-]+)/g) ?? []) {
    if (LINKED_LIBRARY.test(needed)) withLinkedLibraries(apt, needed, found);
  }
  return found;
}

/** Brings a release up to date in the user's cache. apt checks the archive's signature and each package's digest. */
export function unpackWordPress(release: Release): void {
  const { suite, theme } = RELEASES[release];
  const apt = isolatedApt(join(CACHE, `apt-${suite}`), suite);
  output('apt-get', [...apt, 'update', '--error-on=any']);
  const download = [...apt, 'download', `wordpress-theme-${theme}`, ...withLinkedLibraries(apt, 'wordpress')];
  const digest = createHash('sha256').update(output('apt-get', [...download, '--print-uris'], CACHE));
  const folder = join(CACHE, `${suite}-${digest.digest('hex').slice(0, 12)}`);
  const draft = mkdtempSync(join(CACHE, 'draft-'));
  try {
    if (!existsSync(folder)) {
      console.error(`Unpacking WordPress from Debian ${suite} into ${folder}.`);
      output('apt-get', download, draft);
      for (const file of globSync('*.deb', { cwd: draft })) output('dpkg-deb', ['-x', file, 'root'], draft);
      // This one links to Apache's settings.
      rmSync(join(draft, 'root/usr/share/wordpress/.htaccess'), { force: true });
      output('cp', ['-rL', 'root/usr/share/wordpress', 'wordpress'], draft);
      renameSync(join(draft, 'wordpress'), folder);
    }
    symlinkSync(folder, join(draft, 'link'));
    renameSync(join(draft, 'link'), unpackedWordPress(release));
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
