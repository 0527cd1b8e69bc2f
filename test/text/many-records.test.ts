import { describe, expect, it } from 'vitest';
import { lacksWordPress } from '../support/wordpress.ts';
import { useNewsroom } from '../writes/newsroom.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

describe.skipIf(lacksWordPress)('one replacement in many records', () => {
  const blog = useBlog();

  it('reaches each of 1,200 posts, once', async () => {
    await blog.wp.sql(
      `INSERT INTO wp_posts (ID, post_author, post_date, post_date_gmt, post_modified, post_modified_gmt, post_status,
         post_title, post_name, post_content, post_excerpt, to_ping, pinged, post_content_filtered)
       SELECT seq, 1, '2020-01-01', '2020-01-01', '2020-01-01', '2020-01-01', 'publish',
         'Photo', CONCAT('photo-', seq), '<p>By Zenith</p>', '', '', '', '' FROM seq_1001_to_2200`,
    );
    const answer = await blog.queued.call('replace_text', { find: 'Zenith', replace: 'Zenith Images' });
    expect(answer).toMatchObject({ records: 1200, matches: 1200 });
    expect(answer).not.toHaveProperty('more');
    await blog.desk.approve(answer.approval_id);
    expect(
      await blog.wp.sql(
        "SELECT post_content AS body, COUNT(*) AS posts FROM wp_posts WHERE post_type = 'post' AND ID > 1000 GROUP BY 1",
      ),
    ).toEqual([{ body: '<p>By Zenith Images</p>', posts: 1200 }]);
  }, 300_000);
});

describe('a replacement in more records than its limit', () => {
  const room = useNewsroom();

  it('is refused whole', async () => {
    await room.site.sql(
      `INSERT INTO CRM_articles (id, title, slug, summary, body, category_id, is_active)
       WITH RECURSIVE counted (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counted WHERE n < 250)
       SELECT 1000 + a.n * 100 + b.n, 'Zenith', 1000 + a.n * 100 + b.n, '', '', 1, 0 FROM counted a, counted b WHERE b.n < 100`,
    );
    await room.desk.core.mirrors.ask(1, { whole: true }, () => undefined);
    const agent = await room.agent();
    const refusal = await agent.fail('replace_text', { find: 'Zenith', replace: 'Zenith Images' });
    expect(refusal).toMatchObject({ code: 'too_many_matches', error: expect.stringContaining('25000 records') });
    expect((await agent.call('approval_status', {})).writes).toEqual([]);
  }, 300_000);
});
