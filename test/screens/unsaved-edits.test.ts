import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { blocks } from '../support/blocks.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog, openEditor } from './approvals-setup.ts';
import { useWordPressScreens } from './wordpress-screens.ts';

describe.skipIf(lacksChromium || lacksWordPress)('words that were typed and not saved', () => {
  const site = useWordPressScreens();
  const { review, addPost, stored, save, publicPage } = site;

  const unsaved = () => review.desk.api.review.unsavedEdits.query();
  const notice = (page: Page) => page.getByRole('alert').filter({ hasText: 'What you typed is kept' });
  const edit = (id: number, find: string, replace: string) =>
    review.queue('edit_text', { panel: 'posts', id, field: 'content', edits: [{ find, replace }] });

  async function type(page: Page, words: string) {
    await page.keyboard.type(words);
    await expect.poll(async () => JSON.stringify(await unsaved())).toContain(words);
  }
  async function abandon(page: Page, by: string, words: string) {
    await openEditor(page, by);
    await type(page, words);
    await page.close();
  }

  it('offers them in the next window, holds the approval until they are saved, and publishes them', async () => {
    const id = await addPost('Harbour', blocks('Old.'));
    const writeId = await edit(id, 'Old', 'New');
    await abandon(await review.open(), 'Correct Content', ' Half a');

    const page = await review.open();
    expect(await notice(page).textContent()).toContain('Harbour · Content');
    expect(await button(page, 'Approve').isDisabled()).toBe(true);
    expect(await page.getByText('Corrected by you').count()).toBe(0);
    await screenshot(page, 'unsaved-correction');
    expect(await accessibilityFaults(page)).toEqual([]);
    await openEditor(page, 'Keep editing');
    await page.keyboard.type(' thought.');
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect(await publicPage(id)).toContain('New. Half a thought.</p>');
  });

  it('goes on from them under Correct too, and forgets them on Discard', async () => {
    const id = await addPost('Old', 'Text.');
    const writeId = await save(id, { title: 'New' });
    await abandon(await review.open(), 'Correct Title', 'est');

    const page = await review.open();
    await notice(page).waitFor();
    await openEditor(page, 'Correct Title');
    expect(await page.getByRole('textbox').textContent()).toBe('Newest');
    await page.keyboard.press('Escape');
    await inDialog(page, 'Discard').click();
    await notice(page).waitFor({ state: 'detached' });
    expect(await unsaved()).toEqual([]);
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect((await stored(id)).title).toBe('New');
  });

  it('leaves out the words of an earlier change that was rejected meanwhile, also beside a clash', async () => {
    const id = await addPost('Hours', blocks('One.', 'Two.', 'Three.'));
    const edits = [
      { find: 'One', replace: 'First' },
      { find: 'Three', replace: 'Third' },
    ];
    const rejected = await review.queue('edit_text', { panel: 'posts', id, field: 'content', edits });
    const writeId = await edit(id, 'Two', 'Second');
    const [{ id: change, plan }] = await review.desk.changesOf(writeId);
    const typing = { initial: plan.after.content, typed: blocks('First.', 'Second.', 'Last.') };
    await review.desk.api.approvals.keepTyping.mutate({ change, name: 'content', passage: null, typing });
    await review.desk.api.approvals.reject.mutate({ writes: [rejected] });

    const page = await review.open();
    await openEditor(page, 'Keep editing');
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
    expect((await stored(id)).content).toBe(blocks('One.', 'Second.', 'Last.'));
  });

  it('keeps them when the change is rejected under the open editor, and brings them back with it', async () => {
    const writeId = await save(await addPost('Old', 'Text.'), { title: 'New' });
    const page = await review.open();
    await openEditor(page, 'Correct Title');
    await type(page, 'est');
    await review.desk.api.approvals.reject.mutate({ writes: [writeId] });
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await unsaved()).toEqual([]);
    await review.desk.api.approvals.reopen.mutate({ writes: [writeId] });
    await openEditor(page, 'Keep editing');
    expect(await page.getByRole('textbox').textContent()).toBe('Newest');
  });

  it('keeps a passage of a conflict that was being written', async () => {
    const id = await addPost('Price', blocks('Entry costs 5.'));
    const writeId = await edit(id, '5', '6');
    await site.wp.rest('POST', `/wp/v2/posts/${id}`, { content: blocks('Entry costs 7.') });
    await review.desk.approve(writeId);
    const first = await review.open();
    await button(first, 'Apply on top').click();
    await abandon(first, 'Write my own', ' Or less.');

    const page = await review.open();
    await openEditor(page, 'Keep editing');
    await inDialog(page, 'Save').click();
    await notice(page).waitFor({ state: 'detached' });
    await button(page, 'Approve').click();
    await expect.poll(async () => (await stored(id)).content).toBe(blocks('Entry costs 6. Or less.'));
  });
});
