import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root, run } from './run.ts';

const ELECTRON = join(root, 'node_modules/electron');
const DOWNLOAD_LIMIT_MS = 10 * 60_000;

export const hasDisplay = process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Importing `electron` would start its download, so its binary is looked for by hand. */
export function installedElectron(): string | undefined {
  const pathFile = join(ELECTRON, 'path.txt');
  const binary = existsSync(pathFile) && join(ELECTRON, 'dist', readFileSync(pathFile, 'utf8'));
  return binary && existsSync(binary) ? binary : undefined;
}

/** Gives the reason why there is no window, or nothing once the window has been closed. */
async function openWindow(args: string[]): Promise<string | undefined> {
  if (!hasDisplay) return 'there is no display';
  if (!installedElectron()) {
    console.error('Downloading Electron, once.');
    await run(process.execPath, [join(ELECTRON, 'install.js')], { stdio: 'ignore', timeout: DOWNLOAD_LIMIT_MS });
  }
  const electron = installedElectron();
  if (!electron) return 'Electron could not be downloaded';
  // Editors built on Electron leave this set in their terminals.
  const { ELECTRON_RUN_AS_NODE: _unset, ...env } = process.env;
  let interrupted = false;
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => (interrupted = true));
  const code = await run(electron, [root, ...args], { env });
  return code === 0 || interrupted ? undefined : 'Electron could not run';
}

export async function start(args: string[]): Promise<void> {
  // Any other option belongs to `serve`.
  if (args.every((arg) => arg === '--demo')) {
    const obstacle = await openWindow(args);
    if (!obstacle) return;
    console.error(`No window can open, because ${obstacle}. The same page works in any browser.`);
  }
  process.argv.splice(2, Infinity, 'serve', ...args);
  await import(new URL('../dist/cli.js', import.meta.url).href);
}
