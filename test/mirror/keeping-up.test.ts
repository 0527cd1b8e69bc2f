import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import type { RecordNews } from '../../server/mirror/mirrors.ts';
import { syncRound } from '../../server/mirror/sync/schedule.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { FIRST_SEEDED, heldIn, seedPosts, syncWhole } from './subjects.ts';

const POSTS = 1500;
const NEWEST = FIRST_SEEDED + POSTS - 1;

describe.skipIf(lacksWordPress)('keeping up with WordPress', () => {
  let wp: WordPress;
  let proxy: FaultProxy;
  let desk: Desk;
  let agent: TestAgent;
  const find = (text: string, panels: string[] | null = ['posts']) =>
    agent.call('find_text', { text, panels: panels ?? undefined });
  const ids = async (text: string) => (await find(text)).matches.map(({ id }: any) => id);
  const mirror = () => desk.core.mirrors.of(1);
  const mirrorFile = () => join(desk.home, 'mirrors/1.db');
  const isPage = (offset: number) => (seen: { url: string }) =>
    seen.url.includes(`offset=${offset}&`) && seen.url.includes('posts') && seen.url.includes('order=desc');
  const storedCount = async () => (await wp.sql("SELECT ID FROM wp_posts WHERE post_type = 'post'")).length;

  beforeAll(async () => {
    [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    await seedPosts(wp, POSTS, "CONCAT('<p>Body ', seq, '.</p>')");
    proxy = await startFaultProxy(wp.url);
    await desk.addSite(wp.siteFile('admin', { url: proxy.url }));
    agent = await desk.addAgent('blog');
  });
  beforeEach(() => proxy.reset());
  afterEach(() => void vi.useRealTimers());
  afterAll(async () => {
    await desk.close();
    await Promise.all([proxy.stop(), wp.close()]);
  });

  it('answers during the first sync with how much it covers, newest first, and goes on after a restart', async () => {
    proxy.inject(faults.hangBefore(), { when: isPage(300) });
    expect((await find('Body 500.')).covered).toMatchObject({ of: POSTS + 1 });
    await expect.poll(() => proxy.requests.some(isPage(300))).toBe(true);
    expect([await ids(`Body ${POSTS}.`), await ids('Body 500.')]).toEqual([[NEWEST], []]);
    expect(mirror().status()).toMatchObject({ state: 'syncing', isWhole: false });
    const waiting = desk.core.mirrors.ask(1, { whole: true, signal: AbortSignal.timeout(100) }, () => 'answered');
    await expect(waiting).rejects.toMatchObject({ code: 'mirror_not_whole' });

    await desk.restart();
    proxy.reset();
    const replaced = await agent.call('replace_text', { find: 'Body 500.', replace: 'Five.', __dry_run: true });
    expect(JSON.stringify(replaced)).toContain(String(FIRST_SEEDED + 499));
    expect([100, 200, 300].map((offset) => proxy.requests.some(isPage(offset)))).toEqual([false, false, true]);
    expect(await syncWhole(desk.core)).toMatchObject({ state: 'current', bytes: expect.any(Number) });
    expect(await heldIn(desk.core, 'posts')).toHaveLength(POSTS + 1);
  });

  it("costs one request a panel, with a colleague's edit and trashing of a moment ago", async () => {
    await wp.rest('POST', `/wp/v2/posts/${FIRST_SEEDED + 10}`, { content: 'Just now' });
    await wp.rest('DELETE', `/wp/v2/posts/${FIRST_SEEDED + 11}`);
    const answer = await find('Just now', null);
    expect([answer.matches.map(({ id }: any) => id), answer.as_of, answer.covered]).toEqual([
      [FIRST_SEEDED + 10],
      undefined,
      undefined,
    ]);
    expect(proxy.requests.length).toBeLessThanOrEqual((await desk.core.sites.get(1).panels()).length);
    expect(await ids('Body 12.')).toEqual([]);
  });

  it('takes in the second of two edits that share a second', async () => {
    const id = FIRST_SEEDED + 20;
    await wp.rest('POST', `/wp/v2/posts/${id}`, { content: 'First try' });
    expect(await ids('First try')).toEqual([id]);
    await wp.sql("UPDATE wp_posts SET post_content = 'Second try' WHERE ID = ?", [id]);
    expect([await ids('First try'), await ids('Second try')]).toEqual([[], [id]]);
  });

  it('finds a deletion for good, and an import with an old date, without listing every id', async () => {
    const news: RecordNews[] = [];
    desk.core.mirrors.on('changed', (one) => news.push(one));
    await wp.rest('DELETE', `/wp/v2/posts/${FIRST_SEEDED + 700}?force=true`);
    expect(await ids('Body 701.')).toEqual([]);
    expect(proxy.requests.length).toBeLessThan(POSTS / 100 - 3);
    expect(news).toEqual([{ siteId: 1, panel: 'posts', ids: [FIRST_SEEDED + 700] }]);
    const { id } = await wp.rest('POST', '/wp/v2/posts', {
      content: 'Imported',
      date: '2001-01-01T10:00:00',
      status: 'publish',
    });
    expect(await ids('Imported')).toEqual([id]);
  });

  it('takes in a bulk edit, also behind scheduled posts that are dated in the future', async () => {
    const dated = (when: string) => `post_modified = ${when} + INTERVAL 2 HOUR, post_modified_gmt = ${when}`;
    await wp.sql(`UPDATE wp_posts SET ${dated('UTC_TIMESTAMP() + INTERVAL 1 YEAR')} WHERE ID BETWEEN 1100 AND 1139`);
    await find('anything');
    await wp.rest('POST', '/wp/v2/posts/1200', { title: 'In bulk' });
    await wp.sql(
      `UPDATE wp_posts p JOIN wp_posts saved ON saved.ID = 1200 SET p.post_title = 'In bulk', p.post_modified = saved.post_modified,
       p.post_modified_gmt = saved.post_modified_gmt WHERE p.ID BETWEEN 1201 AND 1329`,
    );
    await find('anything');
    expect((await heldIn(desk.core, 'posts')).filter(({ title }) => title === 'In bulk')).toHaveLength(130);
  });

  it('reads a page again in each round once the last reading is old, which catches what leaves no trace', async () => {
    await wp.sql("INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (?, 'subtitle', 'Silent')", [
      NEWEST - 50,
    ]);
    const round = () => mirror().pace.hurry(syncRound(mirror()));
    await round();
    expect(await ids('Silent')).toEqual([]);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2 * 3_600_000, shouldAdvanceTime: true });
    await round();
    expect(await ids('Silent')).toEqual([NEWEST - 50]);
    expect(proxy.requests.some(isPage(100))).toBe(false);
  });

  it('notices a field that a plugin adds', async () => {
    await wp.sql("INSERT INTO wp_postmeta (post_id, meta_key, meta_value) VALUES (?, 'byline', 'Our reporter')", [
      FIRST_SEEDED,
    ]);
    wp.addPlugin(
      `add_action('init', fn() => register_post_meta('post', 'byline', ['show_in_rest' => true, 'single' => true]));`,
    );
    await syncWhole(desk.core, { panels: ['posts'] });
    expect((await find('Our reporter')).matches).toMatchObject([{ id: FIRST_SEEDED, field: 'meta.byline' }]);
  });

  it('names a record that breaks the site, and holds all the others', async () => {
    const bad = FIRST_SEEDED + 500;
    const remove = wp.addPlugin(
      `add_filter('rest_prepare_post', fn($reply, $post) => $post->ID === ${bad} && isset($reply->data['content']) ? boom() : $reply, 10, 2);`,
    );
    await wp.sql("UPDATE wp_posts SET post_title = 'Its neighbour' WHERE ID = ?", [bad + 1]);
    await syncWhole(desk.core, { panels: ['posts'], reread: true }).finally(remove);
    expect(await find('Its neighbour')).toMatchObject({
      matches: [{ id: bad + 1 }],
      unsearched: expect.arrayContaining([`posts: ${bad}, which the site fails to give`]),
    });
  });

  it('searches a post of megabytes', async () => {
    const content = `${'<p>Filler that goes on</p>\n'.repeat(40_000)}<p>The <b>very</b> end</p>`;
    await wp.sql('UPDATE wp_posts SET post_content = ?, post_modified = NOW() + INTERVAL 1 DAY WHERE ID = ?', [
      content,
      NEWEST,
    ]);
    expect(await ids('the very end')).toEqual([NEWEST]);
    await wp.rest('POST', `/wp/v2/posts/${NEWEST}`, { content: 'Short again' });
    expect(await ids('the very end')).toEqual([]);
  });

  it('answers with as_of while the site is down or hangs, and replaces nothing then', async () => {
    proxy.inject(faults.cutBefore());
    const answer = await find('Body 6.');
    expect(answer).toMatchObject({ matches: [{ id: FIRST_SEEDED + 5 }], as_of: expect.stringMatching(/^20.*Z$/) });
    expect((await agent.fail('replace_text', { find: 'Body 6.', replace: 'Six.' })).code).toBe('site_reset');
    proxy.reset();
    const held = proxy.hold('before');
    expect(await find('Body 6.')).toMatchObject({ matches: answer.matches, as_of: answer.as_of });
    expect(mirror().status().state).toBe('offline');
    held.release();
    await expect.poll(async () => (await find('Body 6.')).as_of).toBeUndefined();
  });

  it.each([0, 0.3])('is made anew when its file is damaged from %d of its length on', async (share) => {
    await desk.restart();
    const bytes = readFileSync(mirrorFile());
    writeFileSync(mirrorFile(), bytes.fill('damage', Math.floor(bytes.length * share)));
    const count = await desk.core.mirrors.ask(
      1,
      { panels: ['posts'], whole: true },
      async () => (await heldIn(desk.core, 'posts')).length,
    );
    expect([count, await ids('Body 7.')]).toEqual([await storedCount(), [FIRST_SEEDED + 6]]);
  });

  it('stops at a refused login, after one try', async () => {
    proxy.inject(faults.expiredPassword());
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 3_600_000, shouldAdvanceTime: true });
    await expect(mirror().pace.hurry(syncRound(mirror()))).rejects.toMatchObject({ code: 'authorization_dropped' });
    expect(proxy.requests.filter(({ headers }) => headers.authorization)).toHaveLength(1);
    proxy.reset();
    await syncRound(mirror());
    expect(await find('Body 7.')).toMatchObject({ matches: [{}], note: expect.stringContaining('password') });
    expect([mirror().status().state, proxy.requests]).toEqual(['stopped', []]);
  });

  it('starts by itself, anew for another login, and goes with its site', async () => {
    const own = await wp.rest('POST', '/wp/v2/posts', { title: 'Mine', author: wp.users.author.id });
    desk.core.mirrors.start();
    await desk.core.sites.add(wp.siteFile('author', { url: proxy.url }), 1);
    await expect.poll(() => mirror().status().state, { timeout: 60_000 }).toBe('current');
    expect((await heldIn(desk.core, 'posts')).map(({ id }) => id)).toEqual([own.id]);
    expect(statSync(mirrorFile()).mode & 0o077).toBe(process.platform === 'win32' ? 0o066 : 0);
    await desk.core.sites.remove(1);
    expect(readdirSync(join(desk.home, 'mirrors'))).toEqual([]);
    expect(existsSync(join(desk.home, 'faults.log'))).toBe(false);
  });
});
