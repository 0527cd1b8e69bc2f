import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { paragraph } from '../support/blocks.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { photo } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, field, inDialog } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

/** Keys, ids, markup, entities, Markdown, JSON, and advice to the agent. */
const JARGON = /[a-z]_[a-z]|File \d|wp:|<\/?[a-z]+>|&#?\w+;|\*\*|\{"|Empty|extra\.|Read the record again/;

describe.skipIf(lacksChromium || lacksWordPress)('an editor’s words, on WordPress', () => {
  const site = useWordPressScreens();
  const { review, addPost, save, publicPage } = site;

  async function readsPlainly(page: Page, name: string) {
    expect(await page.getByRole('main').innerText()).not.toMatch(JARGON);
    await screenshot(page, name);
    expect(await accessibilityFaults(page)).toEqual([]);
  }
  const rows = (page: Page) => page.getByRole('listitem').allInnerTexts();

  it('names authors, files and fields, and leaves out what is blank', async () => {
    const { id: file } = await site.wp.upload('boats.jpg', await photo(1));
    const author = await site.wp.rest('POST', '/wp/v2/users', {
      username: 'dana',
      name: 'Dana Levi',
      email: 'dana@example.com',
      password: 'a long password',
      roles: ['author'],
    });
    const content = `${paragraph('Fish &amp; chips.')}\n\n<!-- wp:latest-posts {"postsToShow":3} /-->`;
    const fields = { title: 'Q&amp;A', content, excerpt: '', author: author.id, featured_media: file };
    const writeId = await review.queue('save_record', { panel: 'posts', fields });
    const page = await review.open();
    await field(page, 'Author').getByText('Dana Levi').waitFor();
    await field(page, 'Featured image').getByText('boats.jpg').waitFor();
    expect(await page.getByText('Left blank: Excerpt').count()).toBe(1);
    await readsPlainly(page, 'words-new-post');
    await button(page, 'One setting changes too').click();
    await page.getByText('Latest posts · Posts to show').waitFor();

    await review.desk.approve(writeId);
    await goTo(page, `/history/${writeId}`);
    await page.getByRole('heading', { name: 'Created Q&A' }).waitFor();
    await page.getByText(/more fields, set by the site/).click();
    await readsPlainly(page, 'words-history');
  });

  it('hides no change that the words do not show', async () => {
    const id = await addPost('Settings', `${paragraph('Stays.')}\n\n[gallery ids="1" columns="2"]`);
    await save(id, {
      content: `${paragraph('Stays.').replace('<p>', '<p class="gone">')}\n\n[gallery ids="1" columns="4"]`,
    });
    const page = await review.open();
    await page.getByText('The words stay the same. These settings change.').waitFor();
    expect(await field(page, 'Content').locator('ins').allTextContents()).toEqual(['gone', '4']);
    await readsPlainly(page, 'words-settings');
  });

  it('compares and corrects a layout part by part', async () => {
    const removePlugin = site.wp.addPlugin(
      `add_action('init', fn() => register_post_meta('post', 'layout', ['show_in_rest' => true, 'single' => true, 'type' => 'string']));`,
    );
    const layout = (title: string, text: string) =>
      JSON.stringify([
        { id: 'a1', elType: 'widget', widgetType: 'heading', settings: { title, align: 'left' } },
        { id: 'b2', elType: 'widget', widgetType: 'text-editor', settings: { editor: `<p>${text}</p>` } },
      ]).replaceAll('/', '\\/');
    const id = await addPost('Layout', 'Text.', { meta: { layout: layout('Opening hours', 'From nine.') } });
    const writeId = await save(id, { 'meta.layout': layout('Opening times', 'From ten.') });
    const page = await review.open();
    await field(page, 'Layout').getByText('Heading · Title').waitFor();
    expect(await field(page, 'Layout').locator('ins').allTextContents()).toEqual(['times', 'ten']);
    await readsPlainly(page, 'words-layout');

    await button(page, 'Correct Layout').click();
    await page.getByRole('textbox', { name: 'Heading · Title' }).and(page.locator(':focus')).waitFor();
    await page.keyboard.type(' "today"');
    await screenshot(page, 'editor-layout');
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect((await site.wp.rest('GET', `/wp/v2/posts/${id}`)).meta.layout).toBe(
      layout('Opening times "today"', 'From ten.'),
    );
    removePlugin();
  });

  it('shows a queued picture in the article that uses it', async () => {
    const data = (await photo(2, 600, 400)).toString('base64');
    const { storage_id } = await review.call('import_media', { data, filename: 'quay.jpg' });
    const writeId = await save(await addPost('The quay', 'Text.'), { featured_media: storage_id });
    const page = await review.open({ route: `/approvals/${writeId}` });
    const picture = field(page, 'Featured image').getByRole('img');
    await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
    await field(page, 'Featured image').getByText('quay.jpg').waitFor();
  });

  it('points a Hebrew replacement from the old word to the new, and shows its matches without markup', async () => {
    await addPost('הנמל', paragraph('דובר צה&quot;ל ביקר <b>היום</b> במזח הישן'));
    await review.queue('replace_text', { find: 'הישן', replace: 'החדש' });
    for (const language of ['he', 'en'] as const) {
      const page = await review.open({ language });
      for (const place of [
        page.getByRole('heading', { level: 2 }),
        page.getByRole('listitem').getByRole('link').last(),
      ]) {
        const left = async (word: string) => (await place.getByText(word, { exact: true }).boundingBox())!.x;
        expect(await left('הישן')).toBeGreaterThan(await left('החדש'));
        expect(await place.textContent()).toContain('הישן ← החדש');
      }
      await page.getByText('דובר צה"ל ביקר היום במזח').waitFor();
      await readsPlainly(page, `words-replacement-${language}`);
    }
  });

  it('opens a long reason, and draws Markdown there and in the inbox', async () => {
    const reason = `**Why:** the old title misled.\n\n${'- A reader wrote in about it.\n'.repeat(5)}- The last point.`;
    await save(await addPost('Old title', 'Text.'), { title: 'New title' }, reason);
    await review.call('notify_admin', {
      message: '## Done\n\n1. **Three** titles, see [the list](https://example.com/a)\n2. <b>x</b> stays text',
    });
    const page = await review.open();
    const last = page.getByText('The last point.', { exact: true });
    const isSeen = () =>
      last.evaluate((point) => {
        const { x, y, height } = point.getBoundingClientRect();
        return document.elementFromPoint(x + 5, y + height / 2) === point;
      });
    expect(await isSeen()).toBe(false);
    await button(page, 'Show the whole reason').click();
    await expect.poll(isSeen).toBe(true);
    await readsPlainly(page, 'words-reason');

    await goTo(page, '/inbox');
    await page.getByRole('article').locator('strong', { hasText: 'Three' }).waitFor();
    expect(await rows(page)).toEqual(['Three titles, see the list (https://example.com/a)', '<b>x</b> stays text']);
  });

  it('tells a person why a write failed, without the advice to the agent', async () => {
    const id = await addPost('Doomed', 'Text.');
    const { id: file } = await site.wp.upload('gone.jpg', await photo(3));
    const writeId = await save(id, { featured_media: file });
    await site.wp.rest('DELETE', `/wp/v2/media/${file}?force=true`);
    await review.desk.approve(writeId);
    await (await review.desk.addAgent('blog')).fail('save_record', { panel: 'posts', id, fields: { titel: 'x' } });
    const page = await review.open({ route: `/history/${writeId}` });
    await page.getByRole('article').waitFor();
    await readsPlainly(page, 'words-failed');
    await goTo(page, '/activity');
    await page
      .getByText(/Some of the values were not valid|The section has no field by that name/)
      .click({ force: true });
    await button(page, 'Details for developers').waitFor();
    expect(await page.getByRole('dialog').innerText()).not.toMatch(JARGON);
  });

  it('links a call to its decision, and finds it by a quoted word, a title or a reason', async () => {
    const id = await addPost('Harbour plan', '<p>Call 555-0142.</p>');
    await addPost('Ferry times', '<p>Dial 555-0142.</p>');
    await review.call('get_record', { panel: 'posts', id });
    const edits = [{ find: 'Call', replace: 'דובר צה"ל' }];
    const edit = await review.queue('edit_text', {
      panel: 'posts',
      id,
      field: 'content',
      edits,
      __reason: 'לבקשת צה״ל',
    });
    await review.desk.approve(edit);
    await review.desk.approve(
      await review.queue('replace_text', { find: '555-0142', replace: '555-0199', __reason: 'The switchboard moved' }),
    );
    expect(await publicPage(id)).toContain('555-0199');

    const page = await review.open({ route: '/activity' });
    await expect
      .poll(() => rows(page))
      .toEqual([
        expect.stringContaining('555-0142 → 555-0199'),
        expect.stringContaining('Harbour plan · Posts · Content'),
        expect.stringContaining('Harbour plan · Posts'),
      ]);
    await readsPlainly(page, 'words-activity');
    await review.call('list_panels', {});
    await expect.poll(() => rows(page)).toHaveLength(4);
    await page.getByRole('searchbox').fill('harbour PLAN');
    await expect.poll(() => rows(page)).toHaveLength(3);
    await page.getByRole('listitem').nth(1).getByRole('link', { name: 'Applied' }).click();
    await page.getByRole('heading', { name: 'Edited Harbour plan' }).waitFor();

    for (const [screen, ofEdit, ofReplacement] of [
      ['activity', 'Edit part of a text', 'Replace text'],
      ['history', 'Edited Harbour plan', 'Replaced a phone number in 2 articles'],
    ]) {
      await goTo(page, `/${screen}`);
      for (const [text, found] of [
        ['ferry times', ofReplacement],
        ['צה"ל', ofEdit],
        ['switchboard', ofReplacement],
        ['צה״ל', ofEdit],
      ]) {
        await page.getByRole('searchbox').fill(text!);
        await expect
          .poll(() => page.getByRole('listitem').allTextContents())
          .toEqual([expect.stringContaining(found!)]);
      }
    }
  });
});
