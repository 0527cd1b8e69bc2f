import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { type Driver, drive } from './driver.ts';

describe.skipIf(lacksWordPress)('sparing WordPress requests', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let admin: Driver;
  const addPost = async (title: string, more = {}) => (await wp.rest('POST', '/wp/v2/posts', { title, ...more })).id;

  beforeAll(async () => {
    wp = await startWordPress();
    proxy = await startFaultProxy(wp.url);
    admin = drive(wp.siteFile('admin', { url: proxy.url }));
    await admin.open('posts');
  });
  beforeEach(() => proxy.reset());
  afterAll(async () => {
    await admin.site.close();
    await proxy.stop();
    await wp.close();
  });

  it('reads records that are wanted at once in one request, and gives each caller its own', async () => {
    const ids = [await addPost('One'), await addPost('Two')];
    const records = await Promise.all([...ids, 999_999, ids[0]].map((id) => admin.read('posts', id)));
    expect(records.map((record) => record?.title)).toEqual(['One', 'Two', undefined, 'One']);
    // The missing one is asked for at its own address.
    expect(proxy.requests.map(({ url }) => url.includes('posts/999999'))).toEqual([false, true]);
  });

  it('never answers from a request that left before the question', async () => {
    const id = await addPost('Before');
    const held = proxy.hold('after');
    const earlier = admin.read('posts', id);
    await held.reached;
    await wp.rest('POST', `/wp/v2/posts/${id}`, { title: 'After' });
    const later = admin.read('posts', id);
    held.release();
    expect([(await earlier).title, (await later).title]).toEqual(['Before', 'After']);
  });

  it('asks for no autosave of a post that has no revision, unless revisions are switched off', async () => {
    const ids = [];
    for (let count = 0; count < 30; count++) ids.push(await addPost('Quiet', { status: 'publish' }));
    await wp.rest('POST', `/wp/v2/posts/${ids.at(-1)}/autosaves`, { content: 'Unsaved' }, 'editor');
    const panel = await admin.open('posts');
    const requests = (await admin.site.readRecords(panel, ids.toReversed())).map((record) => ({
      panel,
      record,
      operation: { kind: 'delete' as const, address: panel.address, id: record.id },
    }));
    async function inspect() {
      proxy.reset();
      const found = (await admin.site.inspect(requests)).flat().filter(({ code }) => code === 'newer_autosave');
      return { found: found.length, requests: proxy.requests.length };
    }
    expect(await inspect()).toEqual({ found: 1, requests: 2 });
    const switchOn = wp.addPlugin("add_filter('wp_revisions_to_keep', '__return_zero');");
    expect((await inspect().finally(switchOn)).found).toBe(1);
  });

  it('fails only the record that breaks the site', async () => {
    const [good, bad] = [await addPost('Good'), await addPost('Bad')];
    const when = ({ url }: { url: string }) =>
      new URL(url, proxy.url).searchParams.get('include')!.split(',').includes(String(bad));
    proxy.inject(faults.page(500, 'Fatal error'), { when });
    expect(await Promise.allSettled([admin.read('posts', good), admin.read('posts', bad)])).toMatchObject([
      { value: { title: 'Good' } },
      { reason: { code: 'site_error' } },
    ]);
  });
});
