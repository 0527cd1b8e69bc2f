import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

const SYSTEM_FOLDERS = ['/usr/sbin', '/usr/local/sbin'];

export function findProgram(name: string): string | undefined {
  return [...(process.env.PATH ?? '').split(delimiter), ...SYSTEM_FOLDERS]
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Windows has neither Unix's file modes nor signals that a process can catch. */
export const isWindows = process.platform === 'win32';

/** For `describe.skipIf`. CI on Linux has every service, so there a missing one fails the run. */
export function lacks(what: string, found: unknown): boolean {
  if (found) return false;
  if (process.env.CI === 'true' && process.platform === 'linux')
    throw new Error(`${what} is not installed, and CI may skip nothing.`);
  console.warn(`Skipping the tests that need ${what}. Install it to run them.`);
  return true;
}
