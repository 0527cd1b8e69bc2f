import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../server/common/layout.ts';
import { runCli } from '../support/cli.ts';

/** Has the running server import two pictures by a sheet, which takes its worker, sharp, and each part that is loaded late. */
export async function importPictures(home: string, site: string, userFolder: string) {
  const folder = join(userFolder, 'תמונות');
  mkdirSync(folder);
  copyFileSync(join(packageRoot, 'build/icon.png'), join(folder, 'icon.png'));
  copyFileSync(join(packageRoot, 'test/media/samples/phone.heic'), join(folder, 'phone.heic'));
  const sheet = join(userFolder, 'captions.csv');
  // "שלום עולם" as Excel on a Hebrew Windows saves it.
  writeFileSync(sheet, 'file,caption\nicon.png,\xf9\xec\xe5\xed \xf2\xe5\xec\xed\nphone.heic,Phone\n', 'latin1');
  const { json } = await runCli(home, ['import', folder, '--sheet', sheet, '--site', site, '--json']);
  return json.files?.map(({ status, reason }) => reason ?? status) ?? json;
}
