import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { SiteHttp } from '../../server/sites/http/site-http.ts';
import { startDesk } from '../support/desk.ts';
import { faults, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn } from '../support/stand-in.ts';

const serve: RequestListener = (request, response) => {
  const { pathname, searchParams } = new URL(request.url!, 'http://files.test');
  const location = searchParams.get('to');
  if (location) response.writeHead(302, { location }).end();
  else if (pathname === '/packed.svg') response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync('<svg/>'));
  else if (pathname === '/stalled') response.write('a');
  else if (pathname !== '/silent') response.writeHead(200, { 'content-length': 9 }).end('the bytes');
};

let strayConnections = 0;
const servers = [createServer(serve), createServer(serve).on('connection', () => strayConnections++)];
let [own, other] = ['', ''];
let http: SiteHttp;

beforeAll(async () => {
  await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
  [own, other] = servers.map((server) => `127.0.0.1:${(server.address() as AddressInfo).port}`) as [string, string];
  http = new SiteHttp({ url: `http://${own}` });
});
beforeEach(() => void (strayConnections = 0));
afterAll(async () => {
  await http.close();
  for (const server of servers) server.close().closeAllConnections();
});

describe("a site's files", () => {
  it('come from its own host, though that is private', async () => {
    expect(await text(await http.files.download('/?to=/a.jpg', []))).toBe('the bytes');
  });

  it('are not asked of another private host, whether the site names it or redirects to it', async () => {
    for (const address of [`http://${other}/a.jpg`, `/?to=http://${other}/a.jpg`]) {
      await expect(http.files.download(address, [])).rejects.toMatchObject({ code: 'url_not_public' });
      await expect(http.files.sizeOf(address, [])).rejects.toMatchObject({ code: 'url_not_public' });
    }
    expect(strayConnections).toBe(0);
  });

  it('come from an allowed host, with their size, and unpacked', async () => {
    const address = `/?to=http://${other}/a.jpg`;
    expect(await text(await http.files.download(address, [other]))).toBe('the bytes');
    expect(await http.files.sizeOf(address, [other])).toBe(9);
    expect(await text(await http.files.download(`http://${other}/packed.svg`, [other]))).toBe('<svg/>');
  });

  it('are given up on when the other host falls silent', async () => {
    const { files } = new SiteHttp({ url: `http://${own}`, timeoutMs: 500 });
    await expect(files.download(`http://${other}/silent`, [other])).rejects.toMatchObject({ code: 'site_timeout' });
    await expect(files.download(`http://${other}/stalled`, [other]).then(text)).rejects.toThrow(other);
  });

  it('follow the hosts that are allowed in the settings', async () => {
    const [standIn, desk] = await Promise.all([startTestStandIn(), startDesk()]);
    const proxy = await startFaultProxy(standIn.url);
    onTestFinished(async () => {
      await desk.close();
      await Promise.all([proxy.stop(), standIn.close()]);
    });
    proxy.inject(faults.redirectTo(standIn.url), { when: ({ url }) => url.startsWith('/storage/') });
    const { media } = desk.core.sites.get((await desk.addSite({ ...standIn.tokenFile(), url: proxy.url })).id).site;
    const [item] = await media.search({ limit: 1 });

    await expect(media.download(item!, 'original')).rejects.toMatchObject({ code: 'url_not_public' });
    desk.core.settings.update({ allowedHosts: [new URL(standIn.url).host] });
    expect(await buffer(await media.download(item!, 'original'))).not.toHaveLength(0);
  });
});
