import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { type Download, downloadPublicUrl } from '../../server/media/sources/public-url.ts';
import { isPublicAddress } from '../../server/sites/http/public-request.ts';
import { scan } from '../../server/media/sources/scan.ts';
import { copySharedFile } from '../../server/media/sources/shared-folders.ts';
import { writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';

const scratch = scratchFolder('sources');
const target = join(scratch.path, 'target');
afterAll(scratch.remove);

describe("an agent's url", () => {
  let connections = 0;
  let port = 0;
  const server = createServer((request, response) => {
    const url = new URL(request.url!, 'http://files.test');
    const location = url.pathname === '/loop' ? '/loop' : url.searchParams.get('to');
    if (location) response.writeHead(302, { location }).end();
    else if (url.pathname === '/gone') response.writeHead(404).end();
    else if (url.pathname === '/slow') response.write('a');
    else if (url.pathname === '/long') response.write('a'.repeat(200));
    else response.end('the bytes');
  }).on('connection', () => connections++);

  // Every name leads to this test's own server, so a broken guard could reach nothing else.
  const download = (url: string, options: Partial<Download> = {}) =>
    downloadPublicUrl(url, target, {
      allowedHosts: ['files.test'],
      maxBytes: 100,
      signal: AbortSignal.timeout(20_000),
      resolve: async () => [{ address: '127.0.0.1', family: 4 }],
      ...options,
    });

  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    ({ port } = server.address() as AddressInfo);
  });
  beforeEach(() => void (connections = 0));
  afterAll(() => server.close().closeAllConnections());

  test('only public addresses count as public', () => {
    const closed =
      '0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.2 169.254.1.1 172.16.0.1 192.168.1.1 198.18.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 fec0::1 ff02::1';
    expect(closed.split(' ').filter(isPublicAddress)).toEqual([]);
    expect(['93.184.216.34', '2606:2800:220:1::1'].every(isPublicAddress)).toBe(true);
  });

  test('this computer is refused under any spelling, before any connection', async () => {
    for (const host of [
      '127.0.0.1',
      '2130706433',
      '0x7f.1',
      '[::ffff:127.0.0.1]',
      'inside.test',
      'files.test.inside.test',
    ]) {
      await expect(download(`http://${host}:${port}/a.jpg`)).rejects.toMatchObject({ code: 'url_not_public' });
    }
    await expect(
      download(`http://files.test:${port}/`, { allowedHosts: [`files.test:${port + 1}`] }),
    ).rejects.toMatchObject({ code: 'url_not_public' });
    for (const url of [`file://${target}`, `ftp://files.test:${port}/a`, `http://a:b@files.test:${port}/`, 'a.jpg']) {
      await expect(download(url)).rejects.toMatchObject({ code: 'bad_url' });
    }
    expect(connections).toBe(0);
  });

  test('an allowed host is fetched at the one address that was checked', async () => {
    let lookups = 0;
    const resolve = async () => (lookups++, [{ address: '127.0.0.1', family: 4 }]);
    expect(await download(`http://FILES.test:${port}/${encodeURIComponent('נוף.jpg')}?size=2`, { resolve })).toBe(
      'נוף.jpg',
    );
    expect([readFileSync(target, 'utf8'), lookups]).toEqual(['the bytes', 1]);
  });

  test('each redirect is checked again', async () => {
    expect(await download(`http://files.test:${port}/?to=/b.jpg`)).toBe('b.jpg');
    connections = 0;
    await expect(download(`http://files.test:${port}/?to=http://127.0.0.1:${port}/`)).rejects.toMatchObject({
      code: 'url_not_public',
    });
    expect(connections).toBe(1);
  });

  test('what is missing, endless, slow or circular fails with its reason', async () => {
    const reason = (path: string, options = {}) =>
      download(`http://files.test:${port}${path}`, options).catch((error) => error.extra.detail ?? error.code);
    expect(await reason('/gone')).toBe('HTTP 404');
    expect(await reason('/long')).toBe('file_too_large');
    expect(await reason('/slow', { signal: AbortSignal.timeout(200) })).toBe('it took too long');
    expect(await reason('/loop')).toBe('too many redirects');
  });
});

describe('folders', () => {
  const shared = join(scratch.path, 'shared');
  beforeAll(() => {
    writeFiles(scratch.path, {
      'shared/10.jpg': 'ten',
      'shared/9.jpg': 'nine',
      'shared/.git/a.jpg': '',
      'shared/Thumbs.db': '',
      'shared/é/..a.jpg': '',
      'shared-not/a.jpg': 'private',
    });
    symlinkSync(join(scratch.path, 'shared-not'), join(shared, 'out'));
    symlinkSync(join(scratch.path, 'shared-not/a.jpg'), join(shared, 'link.jpg'));
    symlinkSync(join(shared, '9.jpg'), join(shared, 'near.jpg'));
  });

  test("an agent's path cannot leave the shared folders", async () => {
    for (const path of [
      '/../shared-not/a.jpg',
      '-not/a.jpg',
      '/out/a.jpg',
      '/link.jpg',
      '/gone.jpg',
      '/é',
      '/a\0.jpg',
    ]) {
      await expect(copySharedFile(shared + path, [shared], target, 100)).rejects.toMatchObject({
        code: 'path_not_shared',
      });
    }
    await expect(copySharedFile(join(shared, '9.jpg'), [], target, 100)).rejects.toMatchObject({
      code: 'path_not_shared',
    });
    await copySharedFile(join(shared, 'near.jpg'), [shared], target, 100);
    expect(readFileSync(target, 'utf8')).toBe('nine');
  });

  test('a scan lists in natural order, once each, and follows no link', async () => {
    const found = await scan([shared, join(shared, '9.jpg')]);
    expect(found.filter((file) => !file.skipped).map((file) => file.name)).toEqual(['shared/9.jpg', 'shared/10.jpg']);
    expect(found.filter((file) => file.skipped?.code === 'link_skipped')).toHaveLength(3);
    await expect(scan([join(shared, 'gone')])).rejects.toMatchObject({ code: 'file_missing' });
  });
});
