import * as fc from 'fast-check';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { MAX_ADDRESS_LENGTH, readAddress } from '../../server/sites/http/address.ts';
import { siteFile } from '../../server/sites/registry/drivers.ts';
import { withBlankSecrets, withSavedSecrets } from '../../server/sites/registry/saved-secrets.ts';
import { TIME_TO_APPROVE } from '../../server/sites/wordpress/login/authorisation.ts';
import { type Desk, startDesk } from '../support/desk.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';

describe('an address as people type it', () => {
  it.each([
    ['example.com', 'https://example.com/', 'http://example.com/'],
    ['Example.com:8080/wp-admin', 'https://example.com:8080/wp-admin', 'http://example.com:8080/wp-admin'],
    ['\u200F "https://example.com/a".\n', 'https://example.com/a'],
    ['https//example.com', 'https://example.com/'],
    ['HTTP:/example.com', 'http://example.com/'],
    ['httpbin.example', 'https://httpbin.example/', 'http://httpbin.example/'],
  ])('reads %j', (typed, ...meant) => {
    expect(readAddress(typed).map(String)).toEqual(meant);
  });

  it.each(['', 'my site', 'dana@example.com', 'ftp://example.com', 'a'.repeat(MAX_ADDRESS_LENGTH + 1)])(
    'refuses what is not one (%#)',
    (typed) => expect(() => readAddress(typed)).toThrow(/not a web address/),
  );

  it('gives web addresses with no login, or a worded refusal, and never weakens https', async () => {
    const piece = fc.oneof(fc.constantFrom('https://', 'http:', '//', 'a.example', '@', ':', '/', ' '), fc.string());
    const property = fc.property(fc.array(piece), (pieces) => {
      const typed = pieces.join('');
      try {
        for (const { href } of readAddress(typed)) {
          expect(href).toMatch(typed.startsWith('https://') ? /^https:\/\/[^/@]+\// : /^https?:\/\/[^/@]+\//);
        }
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
      }
    });
    await fc.assert(property, { seed: 4, numRuns: 500 });
  });
});

describe('saved secrets', () => {
  const ssh = { host: 'ssh.example', user: 'u', password: 'secret-1', keyFile: '/key', passphrase: 'secret-2' };
  const database = { user: 'u', name: 'n', password: 'secret-3', ssh };
  const site = { name: 'blog', kind: 'wordpress', url: 'https://a.example', user: 'u', password: 'secret-4' };
  const saved = siteFile.parse({ ...site, database });
  const edited = (edit: (file: any) => unknown) => {
    const file = withBlankSecrets(saved);
    edit(file);
    return withSavedSecrets(file, saved) as any;
  };

  it('are left out of what is shown, and come back for the same hosts', () => {
    expect(JSON.stringify(withBlankSecrets(saved))).not.toContain('secret-');
    expect(edited((file) => (file.url += '/blog'))).toEqual({ ...saved, url: 'https://a.example/blog' });
  });

  it('go to no other host, port or scheme', () => {
    for (const url of ['https://b.example', 'http://a.example', 'https://a.example:8443']) {
      expect(() => edited((file) => (file.url = url))).toThrow(/Enter it again/);
    }
    expect(() => edited((file) => (file.database.ssh.host = 'b.example'))).toThrow(/Enter it again/);
    expect(edited((file) => (file.database.host = 'b.example')).database.password).toBe('');
    expect(edited((file) => delete file.database.ssh).database.password).toBe('');
  });
});

describe.skipIf(lacksWordPress)('coming back from real WordPress in a folder', () => {
  let wp: WordPress;
  let desk: Desk;
  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress({ folder: 'blog' }), startDesk()]);
  });
  afterEach(() => void vi.useRealTimers());
  afterAll(() => Promise.all([desk?.close(), wp?.close()]));

  const begin = async () => (await desk.api.setup.authorise.mutate({ url: wp.url, port: 1 })).id;
  const stateOf = async (id: string) => (await desk.api.setup.authorisation.query({ id })).state;
  async function comeBack(id: string) {
    const query = new URLSearchParams({ user_login: 'author', password: wp.users.author.password });
    return new URL((await fetch(`${desk.origin}/authorised/${id}?${query}`)).url).pathname;
  }

  it.each(['', '/wp-login.php?redirect_to=x', '/hello-world/#comments', '/?p=1'])(
    'finds the site from %j',
    async (page) => {
      const found = await desk.api.setup.discover.mutate({ address: wp.url + page });
      expect(found).toMatchObject({ kind: 'wordpress', url: wp.url, name: 'Test site', unencrypted: false });
    },
  );

  it('takes no answer with an unknown or an old id', async () => {
    const id = await begin();
    expect(await comeBack('0'.repeat(id.length))).toBe('/authorised/expired');
    expect(await stateOf(id)).toBe('waiting');
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + TIME_TO_APPROVE });
    expect(await comeBack(id)).toBe('/authorised/expired');
    expect(await stateOf(id)).toBe('expired');
  });

  it('keeps the password where it cannot be swapped, for that site alone and for one saving', async () => {
    wp.addPlugin(
      `add_filter('map_meta_cap', fn($caps, $cap) => $cap === 'create_app_password' ? ['do_not_allow'] : $caps, 10, 2);`,
    );
    const authorisation = await begin();
    expect(await comeBack(authorisation)).toBe('/authorised/approved');
    await expect.poll(() => stateOf(authorisation)).toBe('approved');
    const add = (url: string, name: string) =>
      desk.api.sites.add.mutate({ file: { name, kind: 'wordpress', url }, authorisation });
    await expect(add(desk.origin, 'other')).rejects.toThrow(/Log in with WordPress again/);
    expect(await add(wp.url, 'Test site')).toMatchObject({ health: { state: 'online' } });
    await expect(add(wp.url, 'again')).rejects.toThrow(/Log in with WordPress again/);
    expect((await desk.api.setup.discover.mutate({ address: wp.url })).name).toBe('Test site 2');
  });
});
