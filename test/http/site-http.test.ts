import { createServer } from 'node:http';
import { connect } from 'node:net';
import { Duplex } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Problem, SiteUnavailable } from '../../server/common/problem.ts';
import { failedWrite } from '../../server/sites/http/failures.ts';
import { MOST_READS } from '../../server/sites/http/read-lanes.ts';
import { findJson, readJson } from '../../server/sites/http/reply.ts';
import { LANES, MAX_REPLY_BYTES, SiteHttp, type SiteRequest } from '../../server/sites/http/site-http.ts';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { freePort, listenOnLoopback } from '../support/scratch.ts';

const KEY = 'very-secret-key';
let runs = 0;
const site = createServer((request, response) => {
  void buffer(request).then((body) => {
    runs++;
    const size = request.url === '/huge' ? MAX_REPLY_BYTES + 1 : 0;
    const json = JSON.stringify({ bytes: body.length, authorization: request.headers.authorization, word: 'שלום' });
    const compress = request.headers['accept-encoding'] !== undefined;
    response.writeHead(200, { 'content-type': 'application/json', ...(compress && { 'content-encoding': 'gzip' }) });
    response.end(compress ? gzipSync(size ? Buffer.alloc(size) : json) : json);
  });
});
let siteUrl: string;
let proxy: FaultProxy;
let http: SiteHttp;

const read = (more: Partial<SiteRequest> = {}, client = http) =>
  client.request({ url: `/?key=${KEY}`, effect: 'read', ...more }).then(readJson);
const write = (more: Partial<SiteRequest> = {}, client = http) =>
  read({ effect: 'write', body: '{}', ...more }, client).then(() => ({ state: 'done' }), failedWrite);

beforeAll(async () => {
  siteUrl = `http://127.0.0.1:${await listenOnLoopback(site)}`;
  proxy = await startFaultProxy(siteUrl);
  http = new SiteHttp({ url: proxy.url, secrets: [KEY] });
});
beforeEach(() => {
  proxy.reset();
  runs = 0;
});
afterAll(async () => {
  await http.close();
  await proxy.stop();
  site.close();
});

describe('reads', () => {
  it.each(['cutBefore', 'resetMidReply', 'badGatewayBefore', 'byteOrderMark', 'phpNotice'] as const)(
    'get past one %s',
    async (name) => {
      proxy.inject(faults[name](), { times: 1 });
      expect(await read()).toMatchObject({ word: 'שלום' });
    },
  );

  it.each([
    ['cutBefore', 'site_reset'],
    ['badGatewayBefore', 'site_down'],
    ['maintenance', 'site_maintenance'],
    ['firewall', 'site_firewall'],
  ] as const)('name a lasting %s', async (name, code) => {
    proxy.inject(faults[name]());
    const error = await read().catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SiteUnavailable);
    expect(error.code).toBe(code);
    expect(JSON.stringify(error)).not.toContain(KEY);
  });

  it('quote a PHP error without the secret in it', async () => {
    proxy.inject(faults.page(200, `<b>Fatal error</b>: bad key ${KEY}\n`));
    await expect(read()).rejects.toThrow('Fatal error: bad key [secret]');
  });

  it('stop at the size limit, however well the reply compresses', async () => {
    await expect(read({ url: '/huge' })).rejects.toMatchObject({ code: 'reply_too_large' });
  });

  it('all get their answer from a host that takes only eight at once', async () => {
    const client = new SiteHttp({ url: proxy.url });
    let underWay = 0;
    proxy.inject(async (seen, forward) => {
      if (underWay === 8) return faults.page(508, 'Resource Limit Is Reached')(seen, forward);
      underWay++;
      await sleep(20);
      return forward().finally(() => underWay--);
    });
    const answers = await Promise.all(Array.from({ length: 60 }, () => read({}, client)));
    await client.close();
    expect(answers).toMatchObject(answers.map(() => ({ word: 'שלום' })));
    expect(proxy.mostAtOnce).toBeLessThanOrEqual(MOST_READS);
  });

  it('go through a stream that the caller opens', async () => {
    const openStream = async () => {
      const socket = connect(Number(new URL(siteUrl).port), '127.0.0.1');
      return Duplex.from({ readable: socket, writable: socket });
    };
    const tunnelled = new SiteHttp({ url: `http://127.0.0.1:${await freePort()}`, openStream });
    expect([await read({}, tunnelled), await read({}, tunnelled)]).toMatchObject([{ bytes: 0 }, { bytes: 0 }]);
    await tunnelled.close();
  });
});

describe('writes', () => {
  it.each([
    ['cutAfter', 'unknown', 1],
    ['resetMidReply', 'unknown', 1],
    ['badGatewayAfter', 'unknown', 1],
    ['maintenance', 'not_sent', 0],
    ['firewall', 'not_sent', 0],
    ['tooManyRequests', 'not_sent', 0],
  ] as const)('after one %s are %s and never doubled', async (name, state, expectedRuns) => {
    proxy.inject(faults[name](), { times: 1 });
    expect([(await write()).state, runs]).toEqual([state, expectedRuns]);
  });

  it('are unknown when the site hangs, and not sent while they still wait for a lane', async () => {
    proxy.inject(faults.hangBefore());
    const running = Array.from({ length: LANES.write }, () => write({ timeoutMs: 2000 }));
    expect(await write({ timeoutMs: 100 })).toMatchObject({ state: 'not_sent', problem: { code: 'site_timeout' } });
    expect(await Promise.all(running)).toMatchObject(running.map(() => ({ state: 'unknown' })));
    expect(proxy.requests).toHaveLength(LANES.write);
  });

  it('are not sent when the connection is refused or cannot be secured', async () => {
    const closed = new SiteHttp({ url: `http://127.0.0.1:${await freePort()}` });
    const insecure = new SiteHttp({ url: siteUrl.replace('http', 'https') });
    expect(await write({}, closed)).toMatchObject({ state: 'not_sent', problem: { code: 'site_refused' } });
    expect(await write({}, insecure)).toMatchObject({ state: 'not_sent', problem: { code: 'site_tls' } });
  });

  it('are never sent in the clear to another machine', async () => {
    const openStream = () => Promise.reject(new Error('No connection may be tried.'));
    const remote = new SiteHttp({ url: 'http://site.invalid', openStream });
    expect(await write({}, remote)).toMatchObject({ state: 'not_sent', problem: { code: 'plain_http' } });
  });

  it.each([
    [403, 'Not on Sundays', 'errored'],
    [403, 'Blocked by Wordfence', 'not_sent'],
    [500, '<b>Fatal error</b>: Allowed memory size exhausted', 'errored'],
    [500, 'Request Timeout', 'unknown'],
  ])('that PHP answers with %i "%s" are %s', async (status, body, state) => {
    proxy.inject(() => ({ status, headers: { 'x-powered-by': 'PHP/8.2' }, body }));
    expect((await write()).state).toBe(state);
  });

  it('ask their guard once the connection is open, and stay here if it objects', async () => {
    let isOpen = false;
    const openStream = async () => ((isOpen = true), connect(Number(new URL(proxy.url).port), '127.0.0.1'));
    const slow = new SiteHttp({ url: proxy.url, openStream });
    const guard = () => {
      if (isOpen) throw new Problem('too_slow', 'Too late.');
    };
    expect(await write({ guard }, slow)).toMatchObject({ state: 'not_sent', problem: { code: 'too_slow' } });
    expect(await write({}, slow)).toEqual({ state: 'done' });
    expect(proxy.requests).toHaveLength(1);
    await slow.close();
  });

  it('stream a body with progress', async () => {
    const seen: number[] = [];
    const open = async function* () {
      yield* [Buffer.alloc(1000), Buffer.alloc(500)];
    };
    const body = { open, bytes: 1500, onProgress: (sent: number) => seen.push(sent) };
    expect(await read({ effect: 'write', body })).toMatchObject({ bytes: 1500 });
    expect(seen).toEqual([1000, 1500]);
  });
});

describe('redirects', () => {
  it('to another origin name the address to use, and are not followed', async () => {
    proxy.inject(faults.redirectTo(siteUrl));
    await expect(read()).rejects.toMatchObject({ code: 'site_moved', extra: { address: siteUrl } });
    expect(await write()).toMatchObject({ state: 'not_sent' });
    expect(runs).toBe(0);
  });

  it('within the site are followed by reads only, or handed back on request', async () => {
    proxy.inject(faults.redirectTo('/next', 302), { when: ({ url }) => !url.startsWith('/next') });
    expect(await write()).toMatchObject({ state: 'unknown' });
    expect(await http.request({ url: '/', effect: 'read', redirects: 'manual' })).toMatchObject({ status: 302 });
    expect(runs).toBe(0);
    expect(await read()).toMatchObject({ bytes: 0 });
  });
});

describe('JSON among notices', () => {
  const notice = '<br />\n<b>Warning</b>: x in <b>a.php</b><br />\n';
  const documents = fc.dictionary(fc.string(), fc.jsonValue()).map((value) => JSON.stringify([value]));

  it('is found whole, and a cut one never passes for whole', async () => {
    await fc.assert(
      fc.property(documents, fc.nat(), (json, at) => {
        expect(findJson(`\uFEFF${notice}${json}\n<!-- cached -->`)).toEqual(JSON.parse(json));
        expect(findJson(notice + json.slice(0, at % json.length))).toBeUndefined();
      }),
      { seed: 1 },
    );
  });

  it('is not taken from a script in a web page', () => {
    expect(findJson('<html><script type="application/ld+json">{"id":1}</script></html>')).toBeUndefined();
  });
});
