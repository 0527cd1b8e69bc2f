import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../server/common/layout.ts';
import { runCli } from '../support/cli.ts';

/** Has the running server import one picture, which takes its worker process and its build of sharp. */
export async function importPicture(home: string, site: string, userFolder: string) {
  const folder = join(userFolder, 'תמונות');
  mkdirSync(folder);
  copyFileSync(join(packageRoot, 'build/icon.png'), join(folder, 'icon.png'));
  return (await runCli(home, ['import', folder, '--site', site, '--json'])).json;
}
