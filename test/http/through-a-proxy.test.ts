import { readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { PROXY_VARIABLES, proxyFor, useProxyResolver } from '../../server/common/network/choose-proxy.ts';
import { gnomeSettings, macSettings, windowsSettings } from '../../server/common/network/system-proxy.ts';
import { downloadPublicUrl } from '../../server/media/sources/public-url.ts';
import { failedWrite } from '../../server/sites/http/failures.ts';
import { SiteHttp } from '../../server/sites/http/site-http.ts';
import { run } from '../support/mariadb.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { freePort, listenOnLoopback, scratchFolder } from '../support/scratch.ts';

const LOGIN = `Basic ${btoa('dana:p@ss')}`;

beforeEach(() => {
  for (const name of [...PROXY_VARIABLES, 'PANELDESK_PROXY']) vi.stubEnv(name, '');
  // So that this machine's own settings are never asked.
  useProxyResolver(async () => 'DIRECT');
});
afterEach(() => void vi.unstubAllEnvs());

const echo = (incoming, response) => response.end(`${incoming.headers.host} ${incoming.url}`);

async function ask(url: string, effect: 'read' | 'write' = 'read') {
  const http = new SiteHttp({ url, allowPlainHttp: true });
  onTestFinished(() => http.close());
  return (await http.request({ url: `${url}/page?a=1`, effect })).text;
}

describe.skipIf(lacks('OpenSSL', findProgram('openssl')))('an office whose proxy alone knows the site', () => {
  const folder = scratchFolder('proxy');
  const servers: any[] = [];
  const ports = { plain: 0, secure: 0, proxy: 0 };
  let carried: string[];

  function start(server) {
    servers.push(server);
    return listenOnLoopback(server);
  }
  const useProxy = (login = 'dana:p%40ss@') => vi.stubEnv('HTTP_PROXY', `http://${login}127.0.0.1:${ports.proxy}`);

  beforeAll(async () => {
    const words = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=news.test
      -addext subjectAltName=DNS:news.test -keyout key -out cert`;
    await run('openssl', words.split(/\s+/), { cwd: folder.path });
    const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder.path, name), 'utf8'));
    setDefaultCACertificates([...getCACertificates('default'), cert!]);
    ports.plain = await start(createServer(echo));
    ports.secure = await start(createSecureServer({ key, cert }, echo));

    // Whatever it is asked for, it connects only to the two servers above.
    const proxy = createServer(({ url, method, headers }, response) => {
      carried.push(url!);
      if (headers['proxy-authorization'] !== LOGIN) return void response.writeHead(407).end();
      const { pathname, search } = new URL(url!);
      const onward = { host: '127.0.0.1', port: ports.plain, path: pathname + search, method, headers };
      request(onward, (answer) => answer.pipe(response)).end();
    }).on('connect', ({ url, headers }, socket) => {
      carried.push(url!);
      if (headers['proxy-authorization'] !== LOGIN) return void socket.end('HTTP/1.1 407 Log in\r\n\r\n');
      if (url!.startsWith('barred')) return void socket.end('HTTP/1.1 403 No\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(url!.endsWith(':443') ? ports.secure : ports.plain, '127.0.0.1'), socket, () => {});
    });
    ports.proxy = await start(proxy);
  });
  beforeEach(() => void (carried = []));
  afterAll(() => {
    for (const server of servers) server.close();
    folder.remove();
  });

  it("is reached through the environment's proxy, and this computer directly", async () => {
    useProxy();
    expect(await ask('https://news.test')).toBe('news.test /page?a=1');
    expect(await ask('http://news.test')).toBe('news.test /page?a=1');
    expect(await ask(`http://127.0.0.1:${ports.plain}`)).toContain('/page?a=1');
    expect(carried).toEqual(['news.test:443', 'http://news.test/page?a=1']);
    await expect(ask('https://other.test')).rejects.toMatchObject({ code: 'site_certificate' });
  });

  it.each([
    ['proxy_login', 'https://news.test', async () => useProxy('')],
    ['proxy_refused', 'https://barred.test', async () => useProxy()],
    ['proxy_unreachable', 'http://news.test', async () => vi.stubEnv('HTTP_PROXY', `127.0.0.1:${await freePort()}`)],
    ['proxy_unusable', 'http://news.test', async () => vi.stubEnv('HTTP_PROXY', 'socks5://127.0.0.1:1')],
    [
      'proxy_login',
      'https://news.test',
      async () => useProxyResolver(async () => `PROXY 127.0.0.1:${ports.proxy}; DIRECT`),
    ],
  ])('blames the proxy with %s, and knows that the write was not sent', async (code, url, arrange) => {
    await arrange();
    expect(await ask(url, 'write').catch(failedWrite)).toMatchObject({ state: 'not_sent', problem: { code } });
  });

  it.each(['https', 'http'])("fetches an agent's %s download by the address that was checked", async (scheme) => {
    useProxy();
    const target = join(folder.path, scheme);
    await downloadPublicUrl(`${scheme}://news.test/a.txt`, target, {
      allowedHosts: ['news.test'],
      maxBytes: 100,
      signal: AbortSignal.timeout(30_000),
      resolve: async () => [{ address: '127.0.0.1', family: 4 }],
    });
    expect(readFileSync(target, 'utf8')).toBe('news.test /a.txt');
    expect(carried).toEqual([`127.0.0.1:${scheme === 'https' ? 443 : 80}`]);
  });
});

it('leaves out the hosts that are listed as direct', async () => {
  vi.stubEnv('HTTPS_PROXY', '127.0.0.1:3128');
  vi.stubEnv('NO_PROXY', '.office.test, staging.test:8443,<local>');
  const hosts = ['office.test', 'a.office.test', 'staging.test:8443', 'intranet', 'backoffice.test', 'staging.test'];
  const proxies = await Promise.all(hosts.map((host) => proxyFor(new URL(`https://${host}`))));
  expect(hosts.filter((_host, at) => proxies[at])).toEqual(['backoffice.test', 'staging.test']);
});

const registry = (enabled: number, server: string) =>
  `\r\n    ProxyEnable    REG_DWORD    0x${enabled}\r\n    ProxyServer    REG_SZ    ${server}\r\n    ProxyOverride    REG_SZ    *.lan;<local>\r\n`;

it("reads each system's fixed proxy", () => {
  expect(windowsSettings(registry(1, 'gate:8080'))).toEqual({
    http: 'gate:8080',
    https: 'gate:8080',
    bypass: ['*.lan', '<local>'],
  });
  expect(windowsSettings(registry(1, 'http=a:1;https=b:2'))).toMatchObject({ http: 'a:1', https: 'b:2' });
  expect(windowsSettings(registry(0, 'gate:8080'))).toBeUndefined();
  expect(
    macSettings(
      '<dictionary> {\n  ExceptionsList : <array> {\n    0 : *.local\n  }\n  HTTPEnable : 0\n  HTTPSEnable : 1\n  HTTPSPort : 2\n  HTTPSProxy : b\n}',
    ),
  ).toEqual({ https: 'b:2', bypass: ['*.local'] });
  const gnome = [" ignore-hosts ['lan']", " mode 'manual'", ".http host 'a'", '.http port 1', ".https host ''"];
  expect(gnomeSettings(gnome.map((line) => `org.gnome.system.proxy${line}`).join('\n'))).toEqual({
    http: 'a:1',
    https: 'a:1',
    bypass: ['lan'],
  });
});
