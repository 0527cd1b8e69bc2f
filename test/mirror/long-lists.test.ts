import { expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';
import { heldIn, seedPosts, syncWhole } from './subjects.ts';

const POSTS = 3600;

it.skipIf(lacksWordPress)('reads a long list by windows of dates, and leaves none of its posts out', async () => {
  const [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
  const proxy = await startFaultProxy(wp.url);
  onTestFinished(() => desk.close().then(() => void Promise.all([proxy.stop(), wp.close()])));
  await seedPosts(wp, POSTS);
  // One each noon, where windows meet, and a few in the future and in the far past.
  await wp.sql(
    `UPDATE wp_posts SET post_date = IF(ID % 1000, CURDATE() + INTERVAL 12 HOUR + INTERVAL 1010 - CAST(ID AS SIGNED) DAY,
       '1850-01-01') WHERE post_type = 'post'`,
  );
  await desk.addSite(wp.siteFile('admin', { url: proxy.url }));
  await syncWhole(desk.core);

  expect(await heldIn(desk.core, 'posts')).toHaveLength(POSTS + 1);
  const asked = proxy.requests.map(({ url }) => decodeURIComponent(url)).filter((url) => url.includes('/v2/posts'));
  // Nothing had to be fetched afterwards by its id.
  expect(asked.filter((url) => url.includes('include='))).toEqual([]);
  expect(Math.max(...asked.map((url) => Number(/offset=(\d+)/.exec(url)?.[1] ?? 0)))).toBeLessThan(3000);
});
