import { buildIfNeeded, installIfNeeded } from './ready.ts';
import { run, toolScript } from './run.ts';
import { start } from './start.ts';
import { installSystemPackages } from './system-packages.ts';

const CHECKS: [title: string, packageName: string, command: string, ...args: string[]][] = [
  ['Formatting', 'oxfmt', 'oxfmt', '--check'],
  ['Lint', 'oxlint', 'oxlint', '--type-aware', '--deny-warnings'],
  ['Types', 'typescript', 'tsc'],
];

/** Runs every check even after one fails, so that one run shows all that is wrong. */
async function check(): Promise<string[]> {
  const failed: string[] = [];
  for (const [title, packageName, command, ...args] of CHECKS) {
    console.error(`${title}...`);
    if ((await run(process.execPath, [toolScript(packageName, command), ...args])) !== 0) failed.push(title);
  }
  return failed;
}

function report(failed: string[]): void {
  if (failed.length === 0) return;
  console.error(`Failed: ${failed.join(', ')}.`);
  process.exitCode = 1;
}

const tasks: Record<string, (args: string[]) => Promise<void>> = {
  prepare: buildIfNeeded,

  async start(args) {
    await buildIfNeeded();
    await start(args);
  },

  async check() {
    report(await check());
  },

  async test(args) {
    const failed = await check();
    await buildIfNeeded();
    await installSystemPackages();
    const code = await run(process.execPath, [toolScript('vitest'), 'run', '--maxWorkers=2', ...args]);
    report(code === 0 ? failed : [...failed, 'Tests']);
  },

  async bench(args) {
    await buildIfNeeded();
    await installSystemPackages();
    process.exitCode = await run(process.execPath, ['test/bench/run.ts', ...args]);
  },
};

const [name = '', ...args] = process.argv.slice(2);
const task = tasks[name];
if (!task) throw new Error(`There is no task "${name}". Use one of: ${Object.keys(tasks).join(', ')}.`);
await installIfNeeded();
await task(args);
