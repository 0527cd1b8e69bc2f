import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { createServer, type Server } from 'node:tls';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { run } from '../support/mariadb.ts';
import { findProgram, lacks } from '../support/programs.ts';
import { listenOnLoopback, scratchFolder } from '../support/scratch.ts';
import type { ServedDesk } from '../support/served-desk.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { serveSmallDesk } from './small-desk.ts';

// Only on Linux can a test stand in for the system's store, with SSL_CERT_FILE.
describe.skipIf(process.platform !== 'linux' || lacks('OpenSSL', findProgram('openssl')))('a site on https', () => {
  const folder = scratchFolder('tls');
  const file = (name: string) => join(folder.path, name);
  const fronts: Server[] = [];
  let site: TestStandIn;
  let desk: ServedDesk;

  const openssl = (words: string) => run('openssl', words.split(' '), { cwd: folder.path });
  const newKey = (name: string) =>
    `-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=${name} -keyout ${name}.key`;

  async function issue(name: string, issuer: string, extension = 'subjectAltName=IP:127.0.0.1', days = 2) {
    writeFileSync(file('extension'), extension);
    await openssl(`req ${newKey(name)} -out request`);
    const signer = issuer === name ? `-signkey ${name}.key` : `-CA ${issuer}.pem -CAkey ${issuer}.key`;
    await openssl(`x509 -req -in request ${signer} -days ${days} -extfile extension -out ${name}.pem`);
  }

  /** Serves the site with these certificates, and counts the bytes that get through. */
  async function front(...chain: string[]) {
    const cert = chain.map((name) => readFileSync(file(`${name}.pem`), 'utf8')).join('');
    const seen = { bytes: 0, url: '' };
    const secure = createServer({ cert, key: readFileSync(file(`${chain[0]}.key`)) }, (socket) => {
      socket.on('data', (chunk) => (seen.bytes += chunk.length));
      pipeline(socket, connect(Number(new URL(site.url).port), '127.0.0.1'), socket, () => {});
    });
    fronts.push(secure);
    return Object.assign(seen, { url: `https://127.0.0.1:${await listenOnLoopback(secure)}` });
  }

  beforeAll(async () => {
    await issue('office', 'office', 'basicConstraints=critical,CA:TRUE');
    await issue('branch', 'office', 'basicConstraints=critical,CA:TRUE');
    await issue('good', 'branch');
    await issue('expired', 'office', undefined, 0);
    await issue('elsewhere', 'office', 'subjectAltName=DNS:elsewhere.test');
    await issue('own', 'own');
    [site, desk] = await Promise.all([startTestStandIn(), serveSmallDesk({ SSL_CERT_FILE: file('office.pem') })]);
  });
  afterAll(async () => {
    await desk.close();
    for (const secure of fronts) secure.close();
    await site.close();
    folder.remove();
  });

  test('is read, written and fetched from under an authority that only the system trusts', async () => {
    const { url } = await front('good', 'branch');
    await desk.api.sites.add.mutate({ file: { ...site.tokenFile(), url } });
    const agent = await desk.addAgent('news', { mode: 'auto' });
    await agent.call('set_field', { panel: 'categories', id: 1, field: 'title', value: 'Secure' });
    expect((await site.row('categories', 1))!.title).toBe('Secure');

    // The site names its files by its own address, behind the front.
    await desk.api.settings.set.mutate({ allowedHosts: [url, site.url] });
    const [stored] = (await agent.call('search_media')).results;
    const fetched = await agent.call('import_media', { url: url + new URL(stored.url).pathname, __dry_run: true });
    expect(fetched.dry_run).toBe(true);
  });

  test.each([
    ['expired', 'is out of date'],
    ['elsewhere', 'made for another address'],
    ['own', 'is self-made'],
    ['good', 'full certificate chain'],
  ])('with only the certificate "%s" is sent nothing, and the message says it %s', async (name, words) => {
    const seen = await front(name);
    const adding = desk.api.sites.add.mutate({ file: { ...site.tokenFile(undefined, name), url: seen.url } });
    await expect(adding).rejects.toMatchObject({
      data: { problem: { code: 'site_certificate', error: expect.stringContaining(words) } },
    });
    expect(seen.bytes).toBe(0);
  });
});
