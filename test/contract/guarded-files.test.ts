import { hash } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { folderOf } from '../media/import-steps.ts';
import { type Desk, startDesk } from '../support/desk.ts';
import { photo } from '../support/photos.ts';
import { type Subject, SUBJECTS } from './subjects.ts';

function stop(): void {
  throw new Problem('cancelled', 'Stopped.');
}

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`the files of ${name}`, () => {
    let site: Subject, desk: Desk;
    beforeAll(async () => void ([site, desk] = await Promise.all([start(), startDesk()])));
    afterAll(() => desk.close().then(() => site.close()));

    it('are neither uploaded nor removed once the guard objects', async () => {
      const { media } = desk.core.sites.get((await desk.addSite(site.file as never)).id).site;
      const bytes = await photo(1);
      const path = join(folderOf({ 'guarded.jpg': bytes }), 'guarded.jpg');
      const file = {
        name: 'guarded.jpg',
        mimeType: 'image/jpeg',
        bytes: bytes.length,
        sha256: hash('sha256', bytes),
        path,
      };
      const found = () => media.search({ text: 'guarded', limit: 5 });
      const notSent = { state: 'not_sent', problem: { code: 'cancelled' } };
      expect(await media.upload(file, {}, undefined, stop)).toMatchObject(notSent);
      expect(await found()).toEqual([]);

      await media.upload(file, {}, undefined, () => {});
      const [item] = await found();
      expect(await media.remove(item!.id, stop)).toMatchObject(notSent);
      expect(await found()).toHaveLength(1);
    });
  });
}
