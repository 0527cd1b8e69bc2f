import { spawn, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const root = join(import.meta.dirname, '..');
/** What the tests download or build once, outside the checkout. */
export const testCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'paneldesk-tests');

/** Runs a program to its end, handing it our signals, and gives its exit code. */
export function run(command: string, args: string[], options: SpawnOptions = {}): Promise<number> {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM'] as const;
  const forward = (signal: NodeJS.Signals): void => void child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  return new Promise<number>((resolve) => {
    child.on('error', (error) => {
      console.error(`Could not run ${command}: ${error.message}`);
      resolve(1);
    });
    child.on('exit', (code) => resolve(code ?? 1));
  }).finally(() => signals.forEach((signal) => process.off(signal, forward)));
}

/** A step of setting up. It keeps off stdout, which belongs to `--json` and to `npm pack`. */
export async function step(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const code = await run(command, args, { stdio: ['ignore', 2, 2], ...options });
  if (code !== 0) process.exit(code);
}

/** The script of an installed package's command, to run on this Node whichever one is first on PATH. */
export function toolScript(packageName: string, command = packageName): string {
  const folder = join(root, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as { bin: Record<string, string> };
  return join(folder, bin[command] ?? '');
}
