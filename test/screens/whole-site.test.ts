import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { FIRST_SEEDED, seedPosts, syncWhole } from '../mirror/subjects.ts';
import { paragraph } from '../support/blocks.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

const POSTS = 120;
const SMALL = { width: 900, height: 560 };

describe.skipIf(lacksChromium || lacksWordPress)('the whole site, on WordPress', () => {
  const site = useWordPressScreens();
  const { review } = site;
  const ids = Array.from({ length: POSTS }, (_, at) => FIRST_SEEDED + at);
  const rows = (page: Page) => page.locator('table > tbody');

  /** Each post that may have an autosave costs a request, and those that a busy machine has no time for stand out. */
  async function leaveFewRevised() {
    await site.wp.sql("DELETE FROM wp_posts WHERE post_type = 'revision'");
    await site.wp.sql(
      `INSERT INTO wp_posts (post_parent, post_type, post_status, post_title, post_content, post_excerpt, to_ping, pinged,
         post_content_filtered, post_date, post_date_gmt, post_modified, post_modified_gmt)
       SELECT ID, 'revision', 'inherit', post_title, post_content, post_excerpt, '', '', '', post_date, post_date_gmt,
         post_modified, post_modified_gmt
       FROM wp_posts WHERE ID >= ? AND ID < ? AND ID % 10 = 0`,
      [ids[0], ids[0]! + POSTS],
    );
  }

  async function look(page: Page, name: string, route?: string, ready = 'main') {
    await screenshot(page, `${name}-en`);
    expect(await accessibilityFaults(page)).toEqual([]);
    const hebrew = await review.open({ ...SMALL, language: 'he', theme: 'dark', route });
    await hebrew.locator(ready).first().waitFor();
    await screenshot(hebrew, `${name}-he`);
    expect(await accessibilityFaults(hebrew)).toEqual([]);
    await hebrew.close();
  }

  it('reviews many records as one table with the odd ones first, and applies all but one left out', async () => {
    await seedPosts(site.wp, POSTS, "CONCAT('<p>Story ', seq, ' was written for Zenith Holdings, in Haifa.</p>')");
    await leaveFewRevised();
    const [overwritten, long] = [ids[50]!, ids[110]!];
    await site.wp.sql("UPDATE wp_posts SET post_excerpt = 'By the editor' WHERE ID = ?", [overwritten]);
    const records = ids.map((id) => ({ id, value: id === long ? 'Far too long. '.repeat(12) : `In short, ${id}` }));
    await review.queue('set_field', { panel: 'posts', field: 'excerpt', records });

    const page = await review.open(SMALL);
    await page.getByText('2 records stand out from the rest').waitFor();
    expect(await rows(page).nth(0).innerText()).toMatch(/כתבה 51.*Replaces what was there.*By the editor.*In short/s);
    expect(await rows(page).nth(1).innerText()).toMatch(/כתבה 111.*Much larger/s);
    await look(page, 'change-table', '/approvals', 'tbody');

    await rows(page).nth(0).getByRole('checkbox').uncheck();
    await button(page, 'כתבה 111').click();
    await rows(page).nth(1).getByRole('article').waitFor();
    await screenshot(page, 'change-table-opened');
    await page.getByRole('button', { name: /^Approve 119/ }).click();
    await page.getByRole('dialog').getByText(/99 of/).waitFor();
    await inDialog(page, 'Approve 119').click();
    const excerpts = async () =>
      (
        await site.wp.sql('SELECT post_excerpt AS text FROM wp_posts WHERE ID >= ? AND ID < ? ORDER BY ID', [
          ids[0],
          ids[0]! + POSTS,
        ])
      ).map((row: any) => row.text);
    await expect
      .poll(excerpts, { timeout: 60_000 })
      .toEqual(records.map(({ id, value }) => (id === overwritten ? 'By the editor' : value)));
  });

  it('shows a replacement by its passages, and an added category by its name', async () => {
    await leaveFewRevised();
    const { id: category } = await site.wp.rest('POST', '/wp/v2/categories', { name: 'Tickets' });
    const replacing = await review.queue('replace_text', { find: 'Zenith Holdings', replace: 'Nadir Ltd' });
    const filing = await review.queue('set_field', {
      panel: 'posts',
      field: 'categories',
      ids,
      value: { add: [category] },
    });
    const page = await review.open({ route: `/approvals/${replacing}` });
    await page.getByText('No record stands out').waitFor();
    expect(await rows(page).first().getByRole('cell').allInnerTexts()).toEqual([
      expect.stringContaining('for Zenith Holdings, in Haifa'),
      expect.stringContaining('for Nadir Ltd, in Haifa'),
    ]);
    await screenshot(page, 'change-table-replacement');
    await goTo(page, `/approvals/${filing}`);
    await rows(page).first().getByText('Tickets').waitFor();
    await screenshot(page, 'change-table-category');
  });

  it('tells of a change that an old tab put back, and applies it again', async () => {
    const id = await site.addPost('Opening hours', paragraph('We open at nine.'));
    await review.desk.approve(await site.save(id, { content: paragraph('We open at ten.') }));
    const page = await review.open(SMALL);
    await site.wp.rest('POST', `/wp/v2/posts/${id}`, { content: paragraph('We open at nine.') });
    await syncWhole(review.desk.core);
    await page.getByRole('alert').getByRole('link', { name: 'Opening hours' }).waitFor();
    await look(page, 'put-back', '/approvals', '[role=alert]');
    await button(page, 'Review and apply again').click();
    await button(page, 'Approve').click();
    await expect.poll(() => site.publicPage(id)).toContain('We open at ten.');
    expect(await page.getByText('is no longer on').count()).toBe(0);
  });

  it('leads from a count to its list and prompt, and searches as one types with the site down', async () => {
    await site.addPost('מדריך לנמל', paragraph('הסיור יוצא מ<b>הנמל</b> הישן. <a href="/?p=987654">Map</a>'));
    const page = await review.open({ ...SMALL, route: '/content' });
    const broken = page.getByRole('link', { name: /^1\s*Broken links/ });
    await broken.waitFor();
    await look(page, 'content-counts', '/content', 'section a');
    await broken.click();
    expect(await page.locator('section li').innerText()).toMatch(/מדריך לנמל.*\?p=987654/s);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await button(page, 'Copy the request').click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/blog.*audit_site.*broken_links/);
    await look(page, 'content-list', '/content/missing_picture', 'section li');

    await site.wp.stop();
    await button(page, 'Check again').click();
    await page.getByText('You are looking at the copy').waitFor();
    const search = page.getByRole('searchbox');
    await search.pressSequentially('מהנמל היש');
    await expect.poll(() => page.locator('mark').allInnerTexts()).toEqual(['מהנמל היש']);
    await search.fill('zenith');
    await expect.poll(() => page.locator('mark').count()).toBe(10);
    await screenshot(page, 'content-search');
    await button(page, 'Show more').click();
    await expect.poll(() => page.locator('mark').count()).toBe(60);
    await search.fill('nowhere at all');
    await page.getByText('Nothing matches').waitFor();
  });
});
