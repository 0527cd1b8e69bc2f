import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { Problem } from '../../server/common/problem.ts';
import { discoverWordPress } from '../../server/sites/wordpress/login/discover.ts';
import { type FaultProxy, type SeenRequest, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { type WordPress, lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { type Driver, drive } from './driver.ts';

const isWrite = ({ method }: SeenRequest) => method !== 'GET';

describe.skipIf(lacksWordPress)('WordPress in a sub-folder, with plain permalinks, behind a faulty proxy', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let blog: Driver;
  const count = async (title: string) => (await wp.sql('SELECT ID FROM wp_posts WHERE post_title = ?', [title])).length;
  const insertTwo = async (title: string) => {
    const plan = await blog.plan('posts', { kind: 'insert', fields: { title } });
    return (await blog.site.send([plan, plan])).map(({ state }) => state);
  };
  const failedCheck = async (more: object = {}) =>
    (await drive(wp.siteFile('admin', { url: proxy.url, ...more })).site.check()).at(-1);

  beforeAll(async () => {
    wp = await startWordPress({ permalinks: 'plain', folder: 'blog' });
    proxy = await startFaultProxy(wp.url);
    blog = drive(wp.siteFile('admin', { url: `${proxy.url}/wp-admin/edit.php?post_type=page` }));
    await blog.open('posts');
  });
  beforeEach(() => proxy.reset());
  afterAll(async () => {
    await blog.site.close();
    await proxy.stop();
    await wp.close();
  });

  it.each(['byteOrderMark', 'phpNotice', 'blockPutAndDelete', 'cache'] as const)('works through %s', async (name) => {
    proxy.inject(faults[name]());
    const { id } = await blog.insert('posts', { title: name });
    await blog.read('posts', id);
    await wp.rest('POST', `/wp/v2/posts/${id}`, { title: "A colleague's" });
    expect((await blog.read('posts', id)).values.title).toBe("A colleague's");
    expect(await blog.remove('posts', id)).toMatchObject({ state: 'done', record: { trashed: true } });
  });

  it.each([
    ['cutAfter', 'unknown', 2],
    ['resetMidReply', 'unknown', 2],
    ['badGatewayAfter', 'unknown', 2],
    ['tooManyRequests', 'not_sent', 0],
    ['maintenance', 'not_sent', 0],
    ['dropAuthorization', 'not_sent', 0],
    ['expiredPassword', 'not_sent', 0],
  ] as const)('a batch that meets %s is %s, and never doubled', async (name, state, made) => {
    proxy.inject(faults[name](), { when: isWrite, times: 1 });
    expect([await insertTwo(name), await count(name)]).toEqual([[state, state], made]);
  });

  it('sends a batch as one request, and one by one where a firewall refuses batches', async () => {
    await insertTwo('Together');
    expect(proxy.requests).toHaveLength(1);
    proxy.inject(faults.firewall(), { when: ({ url }) => url.includes('batch') });
    expect([await insertTwo('Apart'), await count('Apart')]).toEqual([['done', 'done'], 2]);
  });

  it('goes on batching after a ban, and after a rule that objects to one text', async () => {
    const fresh = drive(wp.siteFile('admin', { url: proxy.url }));
    const plan = await fresh.plan('posts', { kind: 'insert', fields: { title: 'Banned' } });
    const sendFive = async () => {
      proxy.requests.length = 0;
      const outcomes = await fresh.site.send(Array(5).fill(plan), () => undefined);
      return [new Set(outcomes.map(({ state }) => state)), proxy.requests.length];
    };
    proxy.inject(faults.firewall(), { when: isWrite, times: 2 });
    expect(await sendFive()).toEqual([new Set(['not_sent']), 2]);
    proxy.inject(faults.firewall(), { when: isWrite, times: 1 });
    expect(await sendFive()).toEqual([new Set(['done']), 7]);
    expect([await sendFive(), await count('Banned')]).toEqual([[new Set(['done']), 1], 10]);
    await fresh.site.close();
  });

  it('sends nothing, alone or in a batch, once the guard objects', async () => {
    const plan = await blog.plan('posts', { kind: 'insert', fields: { title: 'Late' } });
    const guard = () => {
      throw new Problem('stale', 'Too late');
    };
    const outcomes = [...(await blog.site.send([plan], guard)), ...(await blog.site.send([plan, plan], guard))];
    expect([outcomes.map(({ state }) => state), await count('Late')]).toEqual([Array(3).fill('not_sent'), 0]);
  });

  it("brings back a restored post's comments though the answer was lost", async () => {
    const { id } = await blog.insert('posts', { title: 'Discussed', status: 'publish' });
    const comment = await wp.rest('POST', '/wp/v2/comments', { post: id, content: 'Hello', status: 'approved' });
    await blog.remove('posts', id);
    proxy.inject(faults.cutAfter(), { when: isWrite, times: 1 });
    expect(await blog.act('posts', id, 'Restore')).toMatchObject({ state: 'unknown' });
    expect((await wp.rest('GET', `/wp/v2/comments/${comment.id}`)).status).toBe('approved');
  });

  it('reads errors and totals when early output from a plugin has cost the reply its headers', async () => {
    const { paging } = await blog.rows('posts', { filters: { status: 'any,trash' } });
    const remove = wp.addPlugin(`echo "Deprecated: old code\\n"; while (ob_get_level()) ob_end_flush(); flush();`);
    const results = await Promise.all([
      blog.rows('posts', { filters: { status: 'any,trash' }, pageNumber: 99 }),
      blog.insert('posts', { title: 'Nobody', author: 999 }),
    ]).finally(remove);
    expect(results).toMatchObject([{ paging: { total_results: paging.total_results } }, { state: 'refused' }]);
  });

  it('does not take a page or a crash for success or refusal', async () => {
    proxy.inject(faults.page(200, 'Coming soon'), { when: isWrite, times: 1 });
    expect(await blog.insert('posts', { title: 'Soon' })).toMatchObject({ state: 'unknown' });
    const remove = wp.addPlugin(`add_action('rest_after_insert_post', fn() => missing_function());`);
    expect(await blog.insert('posts', { title: 'Crash' }).finally(remove)).toMatchObject({ state: 'errored' });
    expect(await count('Crash')).toBe(1);
  });

  it.each([
    ['dropAuthorization', 'login', 'authorization_dropped'],
    ['expiredPassword', 'login', 'login_refused'],
    ['firewall', 'reach', 'site_firewall'],
    ['maintenance', 'reach', 'site_maintenance'],
  ] as const)('the check names %s', async (name, id, code) => {
    proxy.inject(faults[name]());
    // A password that has really been revoked fails by either door.
    const result = await failedCheck(name === 'expiredPassword' ? { password: 'a'.repeat(24) } : {});
    expect(result).toMatchObject({ id, status: 'failed', problem: { code } });
    expect(JSON.stringify(result)).not.toContain(wp.users.admin.password);
  });

  it('tells a login password from an application password, spaced or not', async () => {
    expect(await failedCheck({ password: 'hunter-22' })).toMatchObject({
      problem: { code: 'not_application_password' },
    });
    expect(await failedCheck({ password: wp.users.admin.password.replaceAll(/.{4}/g, '$& ') })).toMatchObject({
      status: 'passed',
    });
  });

  it('names the address that the site redirects to, and discovery goes there', async () => {
    proxy.inject(faults.redirectTo(new URL(wp.url).origin));
    expect(await failedCheck()).toMatchObject({ problem: { code: 'site_moved', extra: { address: wp.url } } });
    expect([await insertTwo('Moved'), await count('Moved')]).toEqual([['not_sent', 'not_sent'], 0]);
    expect(await discoverWordPress(proxy.url)).toEqual({
      isWordPress: true,
      url: wp.url,
      statedHome: wp.url,
      title: 'Test site',
      authorizeUrl: `${wp.url}/wp-admin/authorize-application.php?app_name=Paneldesk`,
    });
  });

  it('fails the check at an address that only redirects into the site, which discovery follows', async () => {
    proxy.inject(faults.redirectTo('/blog'), { when: ({ url }) => !url.startsWith('/blog') });
    const root = new URL(proxy.url).origin;
    expect(await failedCheck({ url: root })).toMatchObject({ status: 'failed', problem: { code: 'site_redirects' } });
    expect(await discoverWordPress(root)).toMatchObject({ url: proxy.url });
  });

  it('discovers the site from one of its pages, and that another site is not WordPress', async () => {
    expect(await discoverWordPress(`${wp.url}/some/page/`)).toMatchObject({ url: wp.url });
    proxy.inject(faults.page(404, 'Not found'));
    expect(await discoverWordPress(proxy.url)).toEqual({ isWordPress: false });
  });

  it('says where to switch application passwords on', async () => {
    const remove = wp.addPlugin(`add_filter('wp_is_application_passwords_available', '__return_false');`);
    const results = await Promise.all([discoverWordPress(wp.url), failedCheck()]).finally(remove);
    const problem = { code: 'application_passwords_off', error: expect.stringContaining('Wordfence') };
    expect(results).toMatchObject([{ problem }, { problem }]);
  });

  it('keeps a write back while the site is down, and works again after', async () => {
    const direct = drive(wp.siteFile());
    const plan = await blog.plan('posts', { kind: 'insert', fields: { title: 'Down' } });
    await wp.stop();
    expect(await direct.site.send([plan])).toMatchObject([{ state: 'not_sent' }]);
    await wp.start();
    expect(await direct.site.send([plan])).toMatchObject([{ state: 'done' }]);
  });

  it('uses /wp-json/ where a firewall allows nothing else', async () => {
    await wp.sql(`UPDATE wp_options SET option_value = '/%postname%/' WHERE option_name = 'permalink_structure'`);
    proxy.inject(faults.firewall(), { when: ({ url }) => url.includes('rest_route') });
    expect(await blog.update('posts', 1, { title: 'Pretty' })).toMatchObject({ state: 'done' });
  });
});
