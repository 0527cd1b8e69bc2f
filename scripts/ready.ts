import { createHash } from 'node:crypto';
import { existsSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, step } from './run.ts';

const SOURCES = [
  '{server,renderer,main,demo}/**/*.*',
  'scripts/build.ts',
  'package{,-lock}.json',
  '{tsconfig.json,vite.config.ts}',
];
const BUILT_FROM = join(root, 'dist/.sources');

type Manifest = { version?: string; optional?: boolean; packages?: Record<string, Manifest> };

function manifest(path: string): Manifest {
  return existsSync(join(root, path)) ? (JSON.parse(readFileSync(join(root, path), 'utf8')) as Manifest) : {};
}

export async function installIfNeeded(): Promise<void> {
  const complete = Object.entries(manifest('package-lock.json').packages ?? {}).every(
    ([folder, locked]) => !folder || locked.optional || manifest(`${folder}/package.json`).version === locked.version,
  );
  if (complete) return;
  console.error('Installing the dependencies.');
  // No dependency needs its install script: the native ones ship binaries, and ssh2 works without its addon.
  const args = ['ci', '--ignore-scripts', '--include=dev', '--global=false', '--dry-run=false', '--no-audit'];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) await step(process.execPath, [npm, ...args]);
  else await step('npm', args, { shell: process.platform === 'win32' });
}

/** Changes with any file that a build is made from. */
export function sourceHash(): string {
  const hash = createHash('sha256');
  for (const file of globSync(SOURCES, { cwd: root }).sort()) hash.update(file).update(readFileSync(join(root, file)));
  return hash.digest('hex');
}

export async function buildIfNeeded(): Promise<void> {
  const sources = sourceHash();
  if (existsSync(BUILT_FROM) && readFileSync(BUILT_FROM, 'utf8') === sources) return;
  console.error('Building Paneldesk.');
  await step(process.execPath, ['scripts/build.ts']);
  writeFileSync(BUILT_FROM, sources);
}
