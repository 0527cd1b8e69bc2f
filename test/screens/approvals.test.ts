import { describe, expect, it } from 'vitest';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, field, inDialog } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('reviewing changes to WordPress', () => {
  const site = useWordPressScreens();
  const { review, addPost, stored, save } = site;

  it('shows an edit as it arrives, writes it byte for byte on a click, and undoes it', async () => {
    const paragraphs = Array.from({ length: 12 }, (_, index) => `<p>פסקה ${index}: צה"ל &amp; "quotes" \\ 😀</p>`);
    const before = paragraphs.join('\r\n');
    const id = await addPost('Opening hours', before);
    const page = await review.open();
    await page.getByText('You are all caught up').waitFor();

    const edits = [{ find: 'פסקה 6', replace: 'סעיף 6' }];
    await review.queue('edit_text', { panel: 'posts', id, field: 'content', edits, __reason: 'Use the house style' });
    expect(await field(page, 'Content').locator('ins').textContent()).toBe('סעיף');
    expect(await field(page, 'Content').textContent()).not.toContain('פסקה 1:');
    expect(await page.getByText('Use the house style').count()).toBe(2);
    expect(await page.getByRole('link', { name: 'Open on the site' }).getAttribute('href')).toContain(
      '/opening-hours/',
    );
    expect((await stored(id)).content).toBe(before);

    await button(page, 'Approve').click();
    await expect.poll(async () => (await stored(id)).content).toBe(before.replace('פסקה 6', 'סעיף 6'));
    await button(page, 'Approve').waitFor({ state: 'detached' });

    await page.getByRole('link', { name: 'History', exact: true }).click();
    await page.getByText('Decided in the app').waitFor();
    await button(page, 'Undo').click();
    await inDialog(page, 'Undo').click();
    await expect.poll(async () => (await stored(id)).content).toBe(before);
  });

  it('corrects a long Hebrew text at its changed passage, and keeps every other byte', async () => {
    const lines = Array.from(
      { length: 200 },
      (_, at) => `<p>פסקה\u00A0${at}  <a href="/old">צה&quot;ל</a> Wi-Fi\u200F</p>`,
    );
    const before = lines.map((line, at) => line + (at % 2 ? '\n' : '\r\n')).join('');
    const asked = before.replace('פסקה\u00A0101 ', 'סעיף\u00A0101 ');
    const id = await addPost('iPhone 17 הושק בישראל', before);
    await save(id, { content: asked, slug: 'אייפון' });
    const page = await review.open({ language: 'he' });
    expect(await field(page, 'מזהה לכתובת').locator('ins').textContent()).toBe('אייפון');
    expect(await page.getByRole('heading', { level: 2 }).getAttribute('dir')).toBe('rtl');
    await page.getByRole('article').getByText('פוסטים').waitFor();

    await button(page, 'תיקון תוכן').click();
    await page.getByRole('textbox').and(page.locator(':focus')).waitFor();
    await page.keyboard.type(' חדש');
    await page.locator('[data-changed] [data-link]').click();
    await inDialog(page, 'קישור').click();
    await page.getByLabel('כתובת הקישור').fill('/new');
    await page.keyboard.press('Enter');
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'שמירה').click();
    await field(page, 'תוכן').locator('ins', { hasText: 'חדש' }).waitFor();
    await button(page, 'אישור').click();
    await expect
      .poll(async () => (await stored(id)).content)
      .toBe(asked.replace(/(101 {2}<a href=)"\/old"(.*?)<\/p>/, '$1"/new"$2 חדש</p>'));
  });

  it('replaces only the matches that stay ticked', async () => {
    const first = await addPost('Contact', '<p>Call 555-0142.</p><p>Our old number was 555-0142.</p>');
    const second = await addPost('About', '<p>Dial 555-0142.</p>');
    const writeId = await review.queue('replace_text', { find: '555-0142', replace: '555-0199', panels: ['posts'] });
    const page = await review.open();
    await page.getByRole('checkbox', { name: 'Match 2' }).uncheck();
    await screenshot(page, 'matches');
    await button(page, 'Approve 2').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect((await stored(first)).content).toBe('<p>Call 555-0199.</p><p>Our old number was 555-0142.</p>');
    expect((await stored(second)).content).toBe('<p>Dial 555-0199.</p>');
  });

  it('keeps hostile HTML inert, and calls it out', async () => {
    const id = await addPost('Offer', '<p><a href="https://shop.example/pay">Pay here</a></p>');
    const mark = 'window.ran = true';
    await save(
      id,
      {
        title: `<img src=x onerror="${mark}">\u202Etxt.exe`,
        content: `<p><a href="https://other.example/pay">Pay here</a></p><script>${mark}</script>
          <img src="https://other.example/pixel.png" onerror="${mark}"><iframe src="https://other.example/"></iframe>
          <style>body{display:none}</style><p style="display:none;background:url(https://other.example/b)">Cheap pills</p>`,
      },
      `<script>${mark}</script>`,
    );
    const page = await review.open();
    const findings = await field(page, 'Content').getByRole('list').textContent();
    for (const expected of ['Script added', 'Hidden text addedCheap pills', 'Link addedhttps://other.example/pay']) {
      expect(findings).toContain(expected);
    }
    expect(await field(page, 'Title').getByRole('list').textContent()).toMatch(
      /^Script added.*Invisible characters addedRLO/,
    );
    await screenshot(page, 'hostile');
    expect(await accessibilityFaults(page)).toEqual([]);

    await field(page, 'Content').getByText('Source', { exact: true }).click();
    await field(page, 'Content').locator('ins', { hasText: '<script>' }).waitFor();
    expect(await page.locator('main :is(script, iframe, style, img, a[href*="other.example"])').count()).toBe(0);
    expect(await page.evaluate('window.ran')).toBeUndefined();
  });

  it('reviews with the site stopped, and sums up on its return with the conflict first', async () => {
    const [calm, contested, regretted] = [
      await addPost('Calm', 'Text.'),
      await addPost('Contested', 'Text.'),
      await addPost('Regretted', 'Text.'),
    ];
    const writes = [];
    for (const id of [calm, contested, regretted]) writes.push(await save(id, { title: `New ${id}` }));
    await site.wp.rest('POST', `/wp/v2/posts/${contested}`, { title: 'A colleague’s title' });
    await site.proxy.stop();
    const page = await review.open();
    try {
      await page.getByText('All ready for offline review').waitFor();
      await page.getByRole('checkbox', { name: 'Select everything to review' }).check();
      await button(page, 'Approve 3').click();
      await page.getByText('3 decisions are waiting').waitFor();
      await page.getByRole('link', { name: /^Regretted/ }).click();
      await button(page, 'Take back').waitFor();
      await screenshot(page, 'offline');
      expect(await accessibilityFaults(page)).toEqual([]);
      await button(page, 'Take back').click();
      await button(page, 'Approve').waitFor();
    } finally {
      await site.proxy.start();
    }

    const summary = page.getByRole('alert').filter({ hasText: 'The site is back' });
    expect(await summary.textContent({ timeout: 90_000 })).toMatch(/attention:Contested · ConflictOne was applied/);
    expect(writes.map(review.statusOf)).toEqual(['applied', 'stale', 'pending']);

    await summary.getByRole('link').click();
    await page.locator('ins', { hasText: 'A colleague’s title' }).waitFor();
    await screenshot(page, 'conflict');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Apply on top').click();
    await button(page, 'Take the agent’s').click();
    await field(page, 'Title').locator('del', { hasText: 'colleague' }).waitFor();
    await button(page, 'Approve').click();
    await expect.poll(async () => (await stored(contested)).title).toBe(`New ${contested}`);
  });

  it('leaves a write that got no answer to a person, who can have it sent again', async () => {
    const id = await addPost('Lost', 'Text.');
    const writeId = await save(id, { title: 'Found' });
    const held = site.proxy.hold('before', (request) => request.method !== 'GET' && request.method !== 'OPTIONS');
    const page = await review.open();
    await button(page, 'Approve').click();
    await held.reached;
    await page.getByText('You are all caught up').waitFor();
    held.cut();
    await expect.poll(() => review.statusOf(writeId)).toBe('uncertain');
    await goTo(page, `/approvals/${writeId}`);
    await button(page, 'It is not there: send it again').waitFor();
    await screenshot(page, 'uncertain');
    expect((await stored(id)).title).toBe('Lost');
    await button(page, 'It is not there: send it again').click();
    await expect.poll(async () => (await stored(id)).title).toBe('Found');
  });
});
