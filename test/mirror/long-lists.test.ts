import { expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { heldIn, seedPosts, syncWhole } from './subjects.ts';

const POSTS = 3600;

it.skipIf(lacksWordPress).each([
  ['publish', true],
  ['archived', false],
])(
  'reads a long list by windows of dates, and leaves out none of its posts, though one is %s',
  async (status, isNamed) => {
    const [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    const proxy = await startFaultProxy(wp.url);
    onTestFinished(() => desk.close().then(() => void Promise.all([proxy.stop(), wp.close()])));
    await seedPosts(wp, POSTS);
    // One each noon, where windows meet, and a few in the future and in the far past.
    await wp.sql(
      `UPDATE wp_posts SET post_date = IF(ID % 1000, CURDATE() + INTERVAL 12 HOUR + INTERVAL 1010 - CAST(ID AS SIGNED) DAY,
       '1850-01-01') WHERE post_type = 'post'`,
    );
    wp.addPlugin(`add_action('init', fn() => register_post_status('archived', ['public' => true]));`);
    await wp.sql("UPDATE wp_posts SET post_status = ? WHERE post_type = 'post' ORDER BY ID LIMIT 1", [status]);
    await desk.addSite(wp.siteFile('admin', { url: proxy.url }));
    await syncWhole(desk.core);

    expect(await heldIn(desk.core, 'posts')).toHaveLength(POSTS + 1);
    const asked = proxy.requests.map(({ url }) => decodeURIComponent(url)).filter((url) => url.includes('/v2/posts'));
    // Nothing had to be fetched afterwards by its id.
    expect(asked.filter((url) => url.includes('include='))).toEqual([]);
    // WordPress's index by date is of no use for `any` status.
    const windows = asked.filter((url) => /[?&](after|before)=/.test(url));
    expect(new Set(windows.map((url) => url.includes('status=publish,')))).toEqual(new Set([isNamed]));
    expect(Math.max(...asked.map((url) => Number(/offset=(\d+)/.exec(url)?.[1] ?? 0)))).toBeLessThan(3000);
  },
);
