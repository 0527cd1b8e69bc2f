import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog, openTitle, reviewDesk } from './approvals-setup.ts';

describe.skipIf(lacksChromium)('the history, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());

  const titleOf = async (id: number) => (await site.row('articles', id))!.title as string;
  async function retitle(...ids: number[]) {
    const records = ids.map((id) => ({ id, value: `Changed ${id}` }));
    const writeId = await review.queue('set_field', { panel: 'articles', field: 'title', records });
    await review.desk.approve(writeId);
    return writeId;
  }

  it('undoes one change of a batch, and then the rest of the run', async () => {
    const titles = await Promise.all([1, 2, 3].map(titleOf));
    const batch = await retitle(1, 2);
    await retitle(3);
    const page = await review.open({ route: `/history/${batch}` });
    await page.getByRole('article', { name: titles[1] }).getByRole('button', { name: 'Undo' }).click();
    await inDialog(page, 'Undo').click();
    await expect.poll(() => Promise.all([1, 2, 3].map(titleOf))).toEqual(['Changed 1', titles[1], 'Changed 3']);

    await page.getByRole('listitem').filter({ hasText: 'Undone' }).getByRole('link').click();
    await button(page, 'Undo the whole run').click();
    await inDialog(page, 'Undo the whole run').click();
    await expect.poll(() => Promise.all([1, 2, 3].map(titleOf))).toEqual(titles);
  });

  it('heads an undo with the record’s title alone, also when that is in the other language', async () => {
    await site.sql("UPDATE CRM_articles SET title = 'שוק הדגים' WHERE id = 8");
    const { writes } = await review.desk.api.history.undo.mutate({ writes: [await retitle(8)] });
    const page = await review.open({ route: `/history/${writes[0]!.id}` });
    await expect.poll(() => openTitle(page)).toBe('You undid: Edited שוק הדגים');
  });

  it('does not undo over a colleague’s edit, and leads to the conflict', async () => {
    const writeId = await retitle(4);
    await site.sql("UPDATE CRM_articles SET title = 'Theirs' WHERE id = 4");
    const page = await review.open({ route: `/history/${writeId}` });
    await button(page, 'Undo').click();
    await inDialog(page, 'Undo').click();
    await page.getByText('Conflict', { exact: true }).waitFor();
    await page.getByRole('link', { name: 'Decide in Approvals' }).click();
    await page.locator('ins', { hasText: 'Theirs' }).waitFor();
    expect(await titleOf(4)).toBe('Theirs');
  });

  it('says when the site stored something other than what was asked', async () => {
    const fields = { title: '  Padded  ' };
    await review.desk.approve(await review.queue('save_record', { panel: 'articles', id: 5, fields }));
    const page = await review.open({ route: '/history' });
    await page.getByText('The site stored something other than what was asked.').waitFor();
    expect(await page.getByRole('listitem').filter({ hasText: 'Differs' }).count()).toBe(1);
    await screenshot(page, 'history-discrepancy');
    expect(await accessibilityFaults(page)).toEqual([]);
  });

  it('keeps rejected changes apart, with the reason and the door, and searches', async () => {
    await retitle(6);
    const writeId = await review.queue('set_field', { panel: 'articles', field: 'title', id: 7, value: 'No' });
    review.desk.core.writes.review.reject({ writes: [writeId] }, 'cli', 'Too short');
    const page = await review.open({ route: '/history' });
    await page.getByText('Not applied').click();
    await page.getByRole('listitem').filter({ hasText: 'Rejected' }).getByRole('link').click();
    await page.getByText('Your reason: Too short').waitFor();
    expect(await page.getByText('Decided on the command line').count()).toBe(1);
    await page.getByRole('searchbox').fill('no such title');
    await page.getByText('Nothing here').waitFor();
  });
});
