import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { paragraph } from '../support/blocks.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog, openEditor } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('correcting without meeting a tag', () => {
  const site = useWordPressScreens();
  const { review, addPost, stored, save, publicPage } = site;

  async function correct(label: string) {
    const page = await review.open();
    await openEditor(page, `Correct ${label}`);
    return page;
  }
  async function approve(page: Page, writeId: number) {
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
  }

  it('adds a real block, keeps what looks like a tag as text, and leaves every other byte', async () => {
    const kept = [
      paragraph('Fish&nbsp;&amp; chips, <a href="/menu" rel="me">it&#8217;s</a> <B>hot</B>'),
      '[gallery ids="1"]',
    ];
    const id = await addPost('Harbour', [kept[0], paragraph('Old end.'), kept[1]].join('\n\n'));
    const writeId = await save(id, { content: [kept[0], paragraph('New end.'), kept[1]].join('\n\n') });
    const page = await correct('Content');
    expect(await page.getByRole('textbox').textContent()).toBe('Fish\u00A0& chips, it’s hotNew end.Gallery');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Ask <dana@example.com> if x<y ');
    await page.keyboard.press('Control+b');
    await page.keyboard.type('now');
    await screenshot(page, 'editor');
    expect(await accessibilityFaults(page)).toEqual([]);
    await approve(page, writeId);

    const added = 'Ask &lt;dana@example.com&gt; if x&lt;y <strong>now</strong>';
    expect((await stored(id)).content).toBe([kept[0], paragraph('New end.'), paragraph(added), kept[1]].join('\n\n'));
    expect(await publicPage(id)).toContain(`>${added}</p>`);
  });

  it('adds an empty line in a Classic article, which the page shows as a paragraph', async () => {
    const id = await addPost('Classic', 'One.\r\n\r\nTwo.');
    const writeId = await save(id, { content: 'One, amended.\r\n\r\nTwo.' });
    const page = await correct('Content');
    await page.keyboard.press('Enter');
    await page.keyboard.type('Between.');
    await approve(page, writeId);
    expect((await stored(id)).content).toBe('One, amended.\r\n\r\nBetween.\r\n\r\nTwo.');
    expect(await publicPage(id)).toMatch(/<p>One, amended.<\/p>\s*<p>Between.<\/p>\s*<p>Two.<\/p>/);
  });

  it('lets no key break a title, and keeps its text as text', async () => {
    const id = await addPost('Old', 'Text.');
    const writeId = await save(id, { title: 'Q&amp;A' });
    const page = await correct('Title');
    expect(await page.getByRole('textbox').textContent()).toBe('Q&A');
    for (const key of ['Enter', 'Shift+Enter']) await page.keyboard.press(key);
    await page.keyboard.type(' on x<y');
    await approve(page, writeId);
    expect(await publicPage(id)).toContain('>Q&amp;A on x&lt;y</h1>');
  });

  it('deletes words alone, however much is selected or how long Backspace is held', async () => {
    const frame = (first: string, second: string) =>
      `<div class="box"><p>${first}<img src="/a.jpg" alt="Boats"></p></div><table><tr><td>${second}</td></tr></table>`;
    const id = await addPost('Frames', frame('One', 'Two'));
    const writeId = await save(id, { content: frame('One', '<em>Three</em>') });
    const page = await correct('Content');
    for (let presses = 0; presses < 12; presses++) await page.keyboard.press('Backspace');
    await page.keyboard.press('Control+a');
    await page.keyboard.type('Only');
    await approve(page, writeId);
    expect((await stored(id)).content).toBe(frame('Only', ''));
  });

  it('makes a link, and takes a paste as words, in a title on one line', async () => {
    const id = await addPost('Old', paragraph('Old.'));
    const writeId = await save(id, { title: 'New', content: paragraph('See the map') });
    const page = await correct('Title');
    const paste = (text: string, html: string) =>
      page.getByRole('textbox').evaluate(
        (box, forms) => {
          const clipboardData = new DataTransfer();
          for (const [type, data] of Object.entries(forms)) clipboardData.setData(type, data);
          box.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }));
        },
        { 'text/plain': text, 'text/html': html },
      );
    await paste(' harbour\r\nplan', '<p class="MsoNormal"> harbour</p><p>plan</p>');
    await inDialog(page, 'Save').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await openEditor(page, 'Correct Content');
    await paste('.\nThanks', '<p class="MsoNormal">.</p><p>Thanks<script>x()</script></p>');
    await page
      .getByRole('textbox')
      .getByText('Thanks')
      .dblclick({ position: { x: 12, y: 12 } });
    await inDialog(page, 'Link').click();
    await page.getByLabel('The link’s address').fill('example.com/a?b=1&c=2');
    await page.keyboard.press('Enter');
    await approve(page, writeId);
    const link = '<a href="https://example.com/a?b=1&amp;c=2">Thanks</a>';
    expect(await stored(id)).toEqual({
      title: 'New harbour plan',
      content: `${paragraph('See the map.')}\n\n${paragraph(link)}`,
    });
  });

  it('shows a corrected number as a number', async () => {
    const { id } = await site.wp.rest('POST', '/wp/v2/pages', { title: 'Contact', menu_order: 1 });
    await review.queue('save_record', { panel: 'pages', id, fields: { menu_order: 2 } });
    const page = await correct('Order');
    await page.getByRole('textbox').fill('5');
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    expect(await page.locator('del, ins').allTextContents()).toEqual(['1', '5']);
  });

  it('asks before Escape discards what was typed', async () => {
    await save(await addPost('Old', 'Text.'), { title: 'New' });
    const page = await correct('Title');
    await page.keyboard.type('er');
    await page.keyboard.press('Escape');
    await inDialog(page, 'Keep editing').click();
    expect(await page.getByRole('textbox').textContent()).toBe('Newer');
    await page.keyboard.press('Escape');
    await inDialog(page, 'Discard').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await page.getByText('Newer').count()).toBe(0);
  });

  it('asks before it drops a saved correction, and shows cautions for the value that stands', async () => {
    const long = paragraph('Many words. '.repeat(200));
    await save(await addPost('Long', long), { content: `${long}\n\n${paragraph('More.')}` });
    const page = await correct('Content');
    await page.keyboard.press('Control+a');
    await page.keyboard.type('Few.');
    await inDialog(page, 'Save').click();
    const caution = page.getByText('This removes most of a long text.');
    await caution.waitFor();
    await button(page, 'Undo my correction').click();
    await inDialog(page, 'Cancel').click();
    expect(await page.getByText('Corrected by you').count()).toBe(1);
    await button(page, 'Undo my correction').click();
    await inDialog(page, 'Undo my correction').click();
    await page.locator('ins', { hasText: 'More.' }).waitFor();
    expect(await caution.count()).toBe(0);
  });

  it('finds a category among hundreds by its name', async () => {
    await site.wp.sql(
      `INSERT INTO wp_terms (term_id, name, slug) SELECT 1000 + seq, CONCAT('Town ', seq), CONCAT('town-', seq) FROM seq_1_to_300`,
    );
    await site.wp.sql(
      `INSERT INTO wp_term_taxonomy (term_id, taxonomy, description) SELECT 1000 + seq, 'category', '' FROM seq_1_to_300`,
    );
    const id = await addPost('Filed', 'Text.');
    const writeId = await save(id, { categories: [1001] });
    const page = await correct('Categories');
    await page.keyboard.type('Town 87');
    await page.getByRole('option', { name: 'Town 87' }).click();
    await page.keyboard.press('Tab');
    await approve(page, writeId);
    expect(await publicPage(id)).toContain('>Town 87</a>');
    expect((await site.wp.rest('GET', `/wp/v2/posts/${id}`)).categories).toEqual([1001, 1087]);
  });

  it('offers every option of a choice', async () => {
    await save(await addPost('Status', 'Text.'), { status: 'draft' });
    const page = await correct('Status');
    await page.getByRole('dialog').locator('[data-autofocus]').click();
    await expect
      .poll(() => page.getByRole('option').allTextContents())
      .toEqual(expect.arrayContaining(['Published', 'Private', 'Pending review']));
  });
});
