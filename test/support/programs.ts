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

/** For `describe.skipIf`. Under CI a missing part fails the run instead of skipping its tests. */
export function lacks(what: string, found: unknown): boolean {
  if (found) return false;
  if (process.env.CI === 'true') throw new Error(`${what} is not installed, and CI may skip nothing.`);
  console.warn(`Skipping the tests that need ${what}. Install it to run them.`);
  return true;
}
