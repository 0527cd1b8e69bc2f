import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { folderOf, importing, importTwice } from './import-steps.ts';
import { standInSite } from './sites.ts';

const { given } = importing(standInSite);
const command = (folder: string, ...more: string[]) =>
  runCli(given.desk.home, ['import', folder, '--site', given.site.file.name, ...more]);

test('the command names a twin, and queues its removal only when asked', async () => {
  const { desk, site, siteId } = given;
  const { folder, kept, late, added } = await importTwice(desk, site, siteId);
  expect((await command(folder)).stdout).toMatch(new RegExp(`suspected twin.*File ${late} .*--remove-twins`, 's'));
  const { json } = await command(folder, '--remove-twins', '--json');
  expect([json.suspectedTwins, await added()]).toMatchObject([[{ storageId: late }], [kept, late]]);
  await desk.approve(json.twinRemoval.writeId);
  expect(await added()).toEqual([kept]);
});

test('an option that would do nothing is refused', async () => {
  const { code, stderr } = await command(folderOf({ 'a.txt': 'x' }), '--order', 'name');
  expect([code, stderr]).toEqual([1, expect.stringContaining('--order does nothing without --gallery')]);
});
