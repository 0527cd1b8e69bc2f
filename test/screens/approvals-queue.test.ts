import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksChromium, screenshot } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog, openTitle, reviewDesk } from './approvals-setup.ts';

/** Presses the key that bears `letter` in English, as a Hebrew layout reports it. */
function pressInHebrew(page: Page, letter: 'A' | 'J' | 'R') {
  const key = { A: 'ש', J: 'ח', R: 'ר' }[letter];
  return page.locator('body').dispatchEvent('keydown', { key, code: `Key${letter}` });
}

describe.skipIf(lacksChromium)('working through the queue, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());

  let serial = 0;
  const titleOf = async (id: number) => (await site.row('articles', id))!.title as string;
  const retitle = (id: number, value = `Title ${++serial}`, reason = 'Tidy up') =>
    review.queue('set_field', { panel: 'articles', field: 'title', id, value, __reason: reason });
  const opened = (page: Page, title: string) => expect.poll(() => openTitle(page)).toBe(title);

  it('moves, approves and rejects by the keys of a Hebrew layout', async () => {
    const titles = [await titleOf(1), await titleOf(2), await titleOf(3)];
    const writes = [await retitle(1), await retitle(2), await retitle(3)];
    const page = await review.open({ language: 'he' });
    await opened(page, titles[0]!);
    await page.getByRole('group', { name: 'כותרת' }).waitFor();
    await pressInHebrew(page, 'J');
    await opened(page, titles[1]!);
    await pressInHebrew(page, 'A');
    await opened(page, titles[2]!);
    await pressInHebrew(page, 'R');
    await page.getByRole('dialog').getByRole('textbox').pressSequentially('a jar ארוך מדי');
    await page.keyboard.press('Enter');
    await opened(page, titles[0]!);
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['pending', 'applied', 'rejected']);
    expect(JSON.stringify(await review.call('approval_status', { ids: [writes[2]] }))).toContain('a jar ארוך מדי');
  });

  it('approves one item for a double click or a key held down', async () => {
    const writes = [await retitle(4), await retitle(5)];
    const page = await review.open();
    await button(page, 'Approve').click({ trial: true });
    const place = (await button(page, 'Approve').boundingBox())!;
    await page.mouse.move(place.x + 10, place.y + 10);
    await page.mouse.down();
    await page.mouse.up();
    await opened(page, await titleOf(5));
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    await page.locator('body').dispatchEvent('keydown', { key: 'a', code: 'KeyA', repeat: true });
    await expect.poll(() => review.statusOf(writes[0]!)).toBe('applied');
    await page.getByText('One to review').waitFor();
    expect(review.statusOf(writes[1]!)).toBe('pending');
  });

  it('folds identical replacements, and leaves out one that arrives while the card is open', async () => {
    const edit = async (id: number) => {
      await site.sql("UPDATE CRM_articles SET title = CONCAT(title, ' colour') WHERE id = ?", [id]);
      const edits = [{ find: 'colour', replace: 'color' }];
      return review.queue('edit_text', { panel: 'articles', id, field: 'title', edits });
    };
    const writes = [await edit(6), await edit(7)];
    const page = await review.open();
    await opened(page, 'Same change in 2 records');
    writes.push(await edit(8));
    await page.getByText('3 to review').waitFor();
    await button(page, 'Approve 2').click();
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['applied', 'applied', 'pending']);
  });

  it('stays on an item that someone else decides', async () => {
    const title = await titleOf(9);
    const [first, second] = [await retitle(9), await retitle(10)];
    const page = await review.open();
    await opened(page, title);
    review.desk.core.writes.review.reject({ writes: [first] }, 'cli');
    await page.getByText('Rejected', { exact: true }).waitFor();
    await page.keyboard.press('a');
    await page.getByText('One to review').waitFor();
    expect([await openTitle(page), review.statusOf(second)]).toEqual([title, 'pending']);
  });

  it('holds the approval of an item whose before arrives while it is open', async () => {
    await review.call('panel_schema', { panel: 'articles' });
    await site.stop();
    const writeId = await retitle(11);
    const page = await review.open();
    const said = ['0 of 1 changes ready for offline review', 'the present values are not known'];
    await Promise.all(said.map((text) => page.getByText(text).waitFor())).finally(() => site.start());
    await page.getByText('This changed after you opened it').waitFor({ timeout: 90_000 });
    expect(await button(page, 'Approve').isDisabled()).toBe(true);
    await button(page, 'I have looked again').click();
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
  });

  it('approves part of a batch, and keeps the rest waiting', async () => {
    const kept = await titleOf(13);
    const records = [12, 13, 14].map((id) => ({ id, value: `Batch ${id}` }));
    const writeId = await review.queue('set_field', { panel: 'articles', field: 'title', records });
    const page = await review.open();
    await page.getByRole('checkbox', { name: `Include ${kept}` }).uncheck();
    await button(page, 'Approve 2').click();
    await expect.poll(() => Promise.all([12, 13, 14].map(titleOf))).toEqual(['Batch 12', kept, 'Batch 14']);
    expect(review.statusOf(writeId)).toBe('pending');
  });

  it('approves a whole run across its reasons, asking first about changes not on the screen', async () => {
    const records = Array.from({ length: 26 }, (_, index) => ({ id: 15 + index, value: `Run ${index}` }));
    const writes = [await retitle(1, 'First', 'Shorter'), await retitle(1, 'Second', 'Shorter still')];
    writes.push(await review.queue('set_field', { panel: 'articles', field: 'title', records }));
    const page = await review.open({ route: `/approvals/${writes[1]}` });
    await page.getByText('Builds on an earlier change').waitFor();
    await button(page, 'Review the whole run (3)').click();
    await button(page, 'Approve 28').click();
    await page.getByText('Only 25 of these 28 changes are on the screen.').waitFor();
    await inDialog(page, 'Approve 28').click();
    await expect.poll(() => writes.map(review.statusOf)).toEqual(['applied', 'applied', 'applied']);
  });

  it('gives the site’s reason for a refusal, until it is dismissed', async () => {
    const writeId = await review.queue('delete_record', { panel: 'categories', id: 1 });
    await review.desk.approve(writeId);
    const page = await review.open();
    const { problem } = (await review.desk.changesOf(writeId))[0]!.result;
    expect(await page.getByRole('note').filter({ hasText: 'did not take' }).textContent()).toContain(problem!.error);
    await button(page, 'Dismiss').click();
    await page.getByText('You are all caught up').waitFor();
  });

  it('gives a form’s own words in a Hebrew sentence, with no English one around them', async () => {
    const writeId = await review.queue('save_record', { panel: 'categories', id: 2, fields: { title: 'Taken' } });
    await site.sql("UPDATE CRM_categories SET title = 'Taken' WHERE id = 3");
    await review.desk.approve(writeId);
    const page = await review.open({ language: 'he' });
    const said = await page.getByRole('note').locator('bdi').textContent();
    expect(said).toMatch(/^[^a-z]+כותרת: כבר קיימת קטגוריה בשם הזה[^a-z]*$/i);
  });

  it('corrects a date with a picker, and sends it in the site’s own spelling', async () => {
    await review.queue('save_record', { panel: 'events', id: 1, fields: { starts_at: '2031-03-31 18:00:00' } });
    const page = await review.open();
    await button(page, 'Correct Starts').click();
    const picker = page.getByRole('dialog').locator('input[type=datetime-local]');
    expect(await picker.inputValue()).toMatch(/^2031-03-31T18:00/);
    await picker.fill('2031-04-02T19:30');
    await page.getByText(/2 April 2031.*19:30/).waitFor();
    await screenshot(page, 'correct-date');
    await inDialog(page, 'Save').click();
    await button(page, 'Approve').click();
    await expect.poll(async () => (await site.row('events', 1))!.starts_at).toBe('2031-04-02 19:30:00');
  });

  it('says when the server is gone, and carries on with a correction intact when it is back', async () => {
    await retitle(41);
    const page = await review.open();
    await button(page, 'Correct Title').click();
    await page.getByRole('dialog').getByRole('textbox').fill('Mine');
    await inDialog(page, 'Save').click();
    await page.getByText('Corrected by you').waitFor();
    // Out of the page's reach until it has said so, however quick the restart.
    await page.route('**/api/**', (request) => request.abort());
    await review.desk.restart();
    await page.getByText('Paneldesk is not running').waitFor();
    await page.unroute('**/api/**');
    await button(page, 'Approve').click();
    await expect.poll(() => titleOf(41)).toBe('Mine');
  });

  it('compares a long article off the page’s thread, and folds the rest of it', async () => {
    const body = Array.from({ length: 400 }, (_, index) => `<p>Paragraph ${index} of a long article.</p>`).join('');
    await site.sql('UPDATE CRM_articles SET body = ? WHERE id = 42', [body]);
    const edits = [{ find: '<p>Paragraph 200 of a long article.</p>', replace: '' }];
    await review.queue('edit_text', { panel: 'articles', id: 42, field: 'body', edits });
    const page = await review.open();
    expect(await page.locator('del').textContent()).toBe('Paragraph 200 of a long article.');
    await button(page, 'Show 198 unchanged passages').click();
    await page.getByText('Paragraph 399 of').waitFor();
  });

  it('takes the secret out of the address, and explains a page that has none or a wrong one', async () => {
    const page = await review.open();
    await page.reload();
    await page.getByText('You are all caught up').waitFor();
    expect([page.url().includes('secret'), await page.context().cookies()]).toEqual([false, []]);
    for (const hash of ['', '#secret=wrong']) {
      const other = await review.browser.open(new URL(`/${hash}`, review.desk.ui).href);
      await other.getByText('Open this page from Paneldesk').waitFor();
    }
  });
});
