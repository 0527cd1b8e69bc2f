import { hash } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { MEDIA_SITES, type MediaSite } from '../media/sites.ts';
import { buildRenderer, lacksChromium, screenshot, startBrowser, type TestBrowser } from '../support/browser.ts';
import { runCli, serve } from '../support/cli.ts';
import { messyFolder } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { button } from './approvals-setup.ts';
import { drop, listSizes, pick } from './import-setup.ts';

describe.skipIf(lacksChromium)('a messy folder of 300 files', () => {
  const scratch = scratchFolder('messy');
  const folder = join(scratch.path, 'photos');
  let expected: Awaited<ReturnType<typeof messyFolder>>;
  let browser: TestBrowser;
  let rendererFolder: string;
  let site: MediaSite | undefined;
  let server: Awaited<ReturnType<typeof serve>> | undefined;

  beforeAll(async () => {
    [browser, rendererFolder, expected] = await Promise.all([
      startBrowser(),
      buildRenderer(),
      messyFolder(folder, 300),
    ]);
  });
  afterEach(() =>
    browser
      .finishTest()
      .finally(() => server?.stop('SIGKILL'))
      .finally(() => site?.close()),
  );
  afterAll(() => browser?.close().finally(scratch.remove));

  it.each(MEDIA_SITES)(
    'arrives on %s whole and once, though killed twice',
    { timeout: 500_000 },
    async (name, start) => {
      site = await start();
      const { proxy, isUpload } = site;
      const home = join(scratch.path, name);
      expect((await runCli(home, ['site', 'add', '-'], { input: JSON.stringify(site.file) })).code).toBe(0);
      const launch = async (route: string) => {
        server = await serve(home, [], {
          command: [process.execPath, join(import.meta.dirname, 'import-server.ts'), rendererFolder],
        });
        return browser.open(server.ui, { route });
      };
      const holdUpload = (moment: 'before' | 'after') => {
        let uploads = 0;
        return proxy.hold(moment, (seen) => isUpload(seen) && ++uploads > 70);
      };
      const others = { Skipped: expected.skipped, Failed: expected.failed };
      const Files = 300 - expected.skipped;
      const slowly = { timeout: 200_000, interval: 1000 };

      let page = await launch('/import');
      await drop(page, folder);
      await expect
        .poll(() => listSizes(page), slowly)
        .toMatchObject({ ...others, Files, New: expected.imported, 'Already there': expected.duplicates });
      const route = new URL(page.url()).hash.slice(1);

      // Once with an upload that the site has stored but not answered, once with one that it never saw.
      let held = holdUpload('after');
      await button(page, 'Start the import').click();
      for (const next of ['before', undefined] as const) {
        await held.reached;
        await button(page, 'Pause').waitFor();
        await screenshot(page, 'import-running');
        await server!.stop('SIGKILL');
        await page.getByText('Paneldesk is not running').waitFor();
        await page.close();
        held.cut();
        if (next) held = holdUpload(next);
        page = await launch(route);
      }
      await page.getByRole('heading', { name: `${expected.imported} files were uploaded` }).waitFor(slowly);
      await button(page, /^Failed \d/).click();
      await page.getByText('empty.jpg').waitFor();
      const failures = await page.getByRole('listitem').filter({ hasText: 'Failed' }).allTextContents();
      expect(failures.filter((text) => !/^(cut|empty|page)\.jpg/.test(text))).toEqual([]);
      expect(await listSizes(page)).toEqual({
        ...others,
        All: 300,
        Uploaded: expected.imported,
        'Already there': expected.duplicates,
      });
      const hashes = (await site.contents()).map((bytes) => hash('sha256', bytes));
      expect([hashes.length, new Set(hashes).size]).toEqual([expected.imported, expected.imported]);

      proxy.reset();
      await page.getByRole('link', { name: 'All imports' }).click();
      await pick(page, 'Choose a folder', folder);
      await page.getByText('Nothing new to upload').waitFor(slowly);
      expect(await listSizes(page)).toEqual({
        ...others,
        Files,
        'Already there': expected.imported + expected.duplicates,
      });
      expect(proxy.requests.filter(isUpload)).toEqual([]);
    },
  );
});
