import { createServer, type RequestListener } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { siteIcon } from '../../server/sites/registry/site-icon.ts';
import { listenOnLoopback } from '../support/scratch.ts';

const PNG = Buffer.from('89504e470d0a1a0a', 'hex');

async function serve(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${await listenOnLoopback(server)}`;
}

const siteWith = (icon: RequestListener) =>
  serve((request, response) => {
    if (request.url === '/icon.png') return icon(request, response);
    response.setHeader('content-type', 'text/html').end('<link rel="icon" href="/icon.png">');
  });

describe("a site's icon", () => {
  it('is the one that its home page names', async () => {
    const url = await siteWith((_request, response) => response.end(PNG));
    expect(await siteIcon(url)).toBe(`data:image/png;base64,${PNG.toString('base64')}`);
  });

  it.each([
    ['no picture', Buffer.from('<svg onload="alert(1)"/>')],
    ['too large', Buffer.concat([PNG], 300_001)],
  ])('is left out where it is %s', async (_what, content) => {
    expect(await siteIcon(await siteWith((_request, response) => response.end(content)))).toBeNull();
  });

  it('is not followed to another server on this computer', async () => {
    let requests = 0;
    const other = await serve((_request, response) => response.end(PNG, () => requests++));
    const url = await siteWith((_request, response) => response.writeHead(302, { location: other }).end());
    expect([await siteIcon(url), requests]).toEqual([null, 0]);
  });
});
