import assert from 'node:assert/strict';
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { runCli, spawnCli } from '../support/cli.ts';
import { messyFolder } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MEDIA_SITES, type MediaSite } from './sites.ts';

const scratch = scratchFolder('messy');
const folder = join(scratch.path, 'photos');
const sheet = join(scratch.path, 'captions.csv');
const env = { PANELDESK_KEYCHAIN: 'off' };
const GPS_DIRECTORY_TAG = Buffer.from('25880400', 'hex');
let expected: Awaited<ReturnType<typeof messyFolder>>;
let captions: string[];

const fingerprints = () =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => hash('sha256', readFileSync(join(entry.parentPath, entry.name))));

beforeAll(async () => {
  expected = await messyFolder(folder, 300);
  const names = readdirSync(join(folder, 'roll'));
  captions = names.map((_, at) => `תמונה ${at}`);
  writeFileSync(sheet, ['שם קובץ,תיאור', ...names.map((name, at) => `${name},${captions[at]}`)].join('\r\n'));
});
afterAll(scratch.remove);

// Side by side, since each spends half a minute waiting for an upload that never arrives.
describe.concurrent.each(MEDIA_SITES)('on %s', (name, start) => {
  let site: MediaSite;
  beforeAll(async () => void (site = await start()));
  afterAll(() => site.close());

  async function laptop(label: string) {
    const home = join(scratch.path, `${name} ${label}`);
    const added = await runCli(home, ['site', 'add', '-'], { input: JSON.stringify(site.file), env });
    assert.equal(added.code, 0);
    const args = ['import', folder, '--site', site.file.name, '--sheet', sheet, '--json'];
    return { home, args, run: (...more: string[]) => runCli(home, [...args, ...more], { env }) };
  }

  test.skipIf(process.platform === 'win32')(
    'Ctrl+C pauses an import, the next command leaves it so, and it can be undone',
    { concurrent: false },
    async ({ expect }) => {
      const { home, args } = await laptop('stopped');
      const held = site.proxy.hold('before', site.isUpload);
      const { child, exited, output } = spawnCli(home, args, { env });
      await held.reached;
      child.kill('SIGINT');
      await expect.poll(() => output.stdout).toContain('paused');
      held.release();
      await exited;
      const ids = await site.ids();
      expect((await runCli(home, [...args, '--dry-run'], { env })).json.imported).toBe(expected.imported - ids.length);
      expect(await site.ids()).toEqual(ids);
      expect((await runCli(home, ['history', 'undo', String(JSON.parse(output.stdout).writeId)], { env })).code).toBe(
        0,
      );
      expect(await site.ids()).toEqual([]);
    },
  );

  test(
    'a messy folder of 300 files arrives whole and once, though killed twice',
    { timeout: 400_000, concurrent: false },
    async ({ expect }) => {
      const originals = fingerprints();
      const { home, args, run } = await laptop('own');
      expect(await run('--dry-run')).toMatchObject({ code: 0, json: expected });
      expect(await site.ids()).toEqual([]);

      // Once with an upload that the site has stored but not answered, once with one that it never saw.
      for (const moment of ['after', 'before'] as const) {
        let uploads = 0;
        const held = site.proxy.hold(moment, (seen) => site.isUpload(seen) && ++uploads > 70);
        const { child, exited } = spawnCli(home, args, { env });
        await held.reached;
        child.kill('SIGKILL');
        await exited;
        held.cut();
      }
      const { json, code } = await run();
      expect([code, json]).toMatchObject([1, expected]);
      expect(
        json.files.filter((file: any) => file.status === 'failed').map((file: any) => [file.name, file.code]),
      ).toEqual([
        ['cut.jpg', 'file_truncated'],
        ['empty.jpg', 'file_empty'],
        ['page.jpg', 'file_damaged'],
      ]);

      const contents = await site.contents();
      const sent = json.files.filter((file: any) => file.status === 'imported').map((file: any) => file.sha256);
      expect(contents.map((bytes) => hash('sha256', bytes)).sort()).toEqual(sent.sort());
      for (const bytes of contents.filter((content) => !content.includes('%PDF'))) {
        const { space, orientation = 1, exif } = await sharp(bytes).metadata();
        expect([space, orientation, exif?.includes(GPS_DIRECTORY_TAG) ?? false]).toEqual(['srgb', 1, false]);
      }
      expect(fingerprints()).toEqual(originals);

      site.proxy.reset();
      const known = { ...expected, imported: 0, duplicates: expected.imported + expected.duplicates };
      expect((await run()).json).toMatchObject(known);
      expect((await (await laptop('colleague')).run()).json).toMatchObject(known);
      expect(site.proxy.requests.filter(site.isUpload)).toEqual([]);

      const stored = new Set(await site.descriptions());
      expect(captions.filter((caption) => !stored.has(caption))).toEqual([]);
    },
  );
});
