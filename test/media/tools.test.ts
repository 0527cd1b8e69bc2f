import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { heicPhoto, locatedPhoto, pdf, photo, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MEDIA_SITES, type MediaSite } from './sites.ts';

let seed = 0;
const asData = (bytes: Buffer, filename = 'a.jpg') => ({ data: bytes.toString('base64'), filename });

describe.each(MEDIA_SITES)('on %s', (name, start) => {
  let desk: Desk;
  let site: MediaSite;
  let auto: TestAgent;
  beforeAll(async () => {
    [desk, site] = await Promise.all([startDesk(), start()]);
    auto = await desk.addAgent(await desk.addSite(site.file), { mode: 'auto' });
  });
  afterAll(() => desk.close().then(() => site.close()));
  const attachTo = async () => ({ panel: site.panel, id: await site.newRecord(), field: site.fileField });

  test('a url is fetched when queued, from an allowed host only, and those bytes are uploaded on approval', async () => {
    const bytes = await photo(++seed);
    let requests = 0;
    const source = createServer((_request, response) => response.end((requests++, bytes))).listen(0, '127.0.0.1');
    await once(source, 'listening');
    const host = `127.0.0.1:${(source.address() as AddressInfo).port}`;
    const agent = await desk.addAgent(site.file);
    const request = { url: `http://${host}/harbour.jpg`, attach: await attachTo() };
    expect([(await agent.fail('import_media', request)).code, requests]).toEqual(['url_not_public', 0]);
    desk.core.settings.update({ allowedHosts: [host] });
    const queued = await agent.call('import_media', request);
    source.close();
    expect((await agent.call('import_media', asData(bytes))).storage_id).toBe(queued.storage_id);
    expect(await site.ids()).toEqual([]);
    await desk.approve(queued.approval_id);
    expect([await site.contents(), requests]).toEqual([[bytes], 1]);
    expect([await site.attached(request.attach.id)]).toEqual(await site.ids());
  });

  test('a file is prepared as in a bulk import, and never uploaded twice', async () => {
    const shared = scratchFolder('shared');
    const path = join(writeFiles(shared.path, { 'IMG.HEIC': heicPhoto() }), 'IMG.HEIC');
    expect((await auto.fail('import_media', { path })).code).toBe('path_not_shared');
    desk.core.settings.update({ sharedFolders: [shared.path] });
    const first = await auto.call('import_media', { path });
    shared.remove();
    expect(first.prepared).toEqual(expect.arrayContaining(['converted', 'location_removed']));
    const attach = await attachTo();
    expect(await auto.call('import_media', { ...asData(heicPhoto()), attach })).toMatchObject({
      storage_id: first.storage_id,
      duplicate: true,
      attached: true,
    });
    expect(await site.attached(attach.id)).toBe(first.storage_id);
  });

  test('words that a duplicate would not get are refused, and the same words are not', async () => {
    const file = { ...asData(await photo(++seed)), title: 'The harbour', alt: 'Boats' };
    const { storage_id } = await auto.call('import_media', file);
    expect(await auto.call('import_media', file)).toMatchObject({ storage_id, duplicate: true });
    expect(await auto.fail('import_media', { ...file, alt: 'Nets' })).toMatchObject({
      code: 'duplicate_has_other_words',
      extra: { storage_id, alt: 'Boats' },
    });
    const queuing = await desk.addAgent(site.file);
    const queued = { ...asData(await photo(++seed)), title: 'First' };
    await queuing.call('import_media', queued);
    expect((await queuing.fail('import_media', { ...queued, title: 'Second' })).code).toBe('duplicate_has_other_words');
  });

  test('a dry run, a bad file and a forbidden or wrong attach upload nothing', async () => {
    const before = await site.ids();
    const file = asData(await locatedPhoto(++seed));
    const attach = await attachTo();
    const narrow = await desk.addAgent(site.file, { mode: 'auto', allowedTools: ['import_media'] });
    expect((await auto.call('import_media', { ...file, attach, __dry_run: true })).storage_id).toBeLessThan(0);
    const failures = [
      await narrow.fail('import_media', { ...file, attach }),
      await auto.fail('import_media', { ...file, attach: { ...attach, field: 'title' } }),
      await auto.fail('import_media', { data: 'not base64!', filename: 'a.jpg' }),
      await auto.fail('import_media', asData(Buffer.from('<?php'), 'a.php')),
      await auto.fail('import_media', { data: file.data }),
    ];
    expect(failures.map(({ code }) => code)).toEqual([
      'agent_not_allowed',
      'unknown_field',
      'bad_data',
      'unsupported_type',
      'invalid_input',
    ]);
    expect(await site.ids()).toEqual(before);
  });

  test('files are found, viewed and deleted, with where they were in use', async () => {
    const attach = await attachTo();
    const { storage_id } = await auto.call('import_media', {
      ...asData(await photo(++seed, 900, 600), 'בירושלים.jpg'),
      attach,
    });
    const paper = await auto.call('import_media', asData(pdf('a'), 'paper.pdf'));
    expect((await auto.call('search_media', { q: 'יְרוּשָׁלַיִם', ext: 'jpg' })).results).toContainEqual(
      expect.objectContaining({ storage_id }),
    );
    const viewed: any = await auto.client.callTool({
      name: 'view_media',
      arguments: { storage_ids: [paper.storage_id, storage_id, 999_999] },
    });
    expect(JSON.parse(viewed.content[0].text).files.map((file: any) => file.image)).toEqual([undefined, 1, undefined]);
    expect((await sharp(Buffer.from(viewed.content[1].data, 'base64')).metadata()).width).toBe(400);
    expect((await auto.call('delete_media', { storage_id })).in_use).toMatchObject([
      { panel: site.panel, id: attach.id },
    ]);
    expect(await site.ids()).not.toContain(storage_id);
  });

  test('a picture is generated and attached, where the site makes pictures', async () => {
    const attach = await attachTo();
    const generating = auto.call('generate_image', { prompt: 'A harbour at dawn', attach });
    const storage_id = await generating.then(
      (answer) => answer.storage_id,
      ({ code }) => code,
    );
    expect(storage_id === -32_602).toBe(name === 'WordPress');
    if (name === 'WordPress') return;
    expect(await site.attached(attach.id)).toBe(storage_id);
    expect((await auto.call('view_media', { storage_ids: [storage_id] })).files).toMatchObject([{ image: 1 }]);
  });
});
