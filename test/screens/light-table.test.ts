import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { folderOf } from '../media/import-steps.ts';
import { wordPressSite } from '../media/sites.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { damagedPhoto, film, photo, xmpSidecar } from '../support/photos.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';
import { listSizes } from './import-setup.ts';

const pictures = (page: Page) => page.getByRole('listitem').locator('button[aria-pressed]');
const names = (page: Page) =>
  pictures(page).evaluateAll((all) => all.map(({ ariaLabel }) => ariaLabel!.slice(0, -4)).join(' '));
const words = (page: Page, label: string) => page.getByRole('textbox', { name: label, exact: true });

describe.skipIf(lacksChromium || lacksWordPress)('the light table', () => {
  let site: Awaited<ReturnType<typeof wordPressSite>>;
  beforeAll(async () => void (site = await wordPressSite()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.file);
  const draftOf = async (folder: string, choices = {}) =>
    `/import/${(await review.desk.api.imports.create.mutate({ siteId: 1, paths: [folder], choices })).id}`;

  it('captions, leaves out and orders pictures, and leads to the article', async () => {
    const folder = folderOf({
      'a.jpg': await photo(1, 3200, 2100),
      'a.mov': film(),
      'b.jpg': await photo(2, 600, 900),
      'b.xmp': xmpSidecar('סירות בנמל יפו, לפנות בוקר', 'צילום: דסק'),
      'c.jpg': await photo(3, 900, 600),
      'd.jpg': await photo(4, 900, 600),
      'e.jpg': await damagedPhoto(5),
      'list.csv': 'File,Caption,Mood\nc,From the sheet,Calm\n',
    });
    const route = await draftOf(folder);
    const page = await review.open({ route });
    await expect.poll(() => listSizes(page)).toMatchObject({ Files: 5, 'No alt text': 4, Damaged: 1 });
    await page.getByText(/^About .* to send$/).waitFor();
    await page.getByLabel('Also the clips of Live Photos').waitFor();
    await screenshot(page, 'table-en');
    await button(page, 'Use its captions').click();
    await page.getByText('they are not used: Mood').waitFor();
    await button(page, 'Choose').click();
    await inDialog(page, 'Done').click();
    await page.getByText('they are not used').waitFor({ state: 'detached' });
    expect(await words(page, 'Caption: c.jpg').inputValue()).toBe('From the sheet');

    await button(page, /^No alt text/).click();
    await words(page, 'Alt text: a.jpg').fill('A quay');
    await expect.poll(() => listSizes(page)).toMatchObject({ 'No alt text': 3 });
    expect(await names(page)).toBe('a b c d');
    await button(page, /^Files/).click();
    await button(page, 'Leave out: d.jpg').click();
    await page.getByText('3 new files to upload').waitFor();
    await button(page, 'a.jpg').click();
    await button(page, 'c.jpg').click({ modifiers: ['Shift'] });
    await page.getByText('3 selected').waitFor();
    await button(page, 'Edit the words').click();
    await page.getByRole('dialog').getByLabel('Credit').fill('Desk');
    await screenshot(page, 'table-selection-en');
    await inDialog(page, 'Save').click();
    await expect.poll(() => words(page, 'Credit: b.jpg').inputValue()).toBe('Desk');

    await page.getByLabel('In a new article').check();
    await page.getByLabel('Title', { exact: true }).fill('Harbour');
    await expect.poll(() => names(page)).toBe('c a b d e');
    for (const [language, theme, width, height] of [
      ['he', 'light', 1400, 900],
      ['he', 'dark', 900, 560],
      ['en', 'light', 900, 560],
    ] as const) {
      const other = await review.open({ route, language, theme, width, height });
      await other.locator('li img').first().waitFor();
      await pictures(other).first().click();
      await screenshot(other, `table-${language}-${width}`);
      expect(await accessibilityFaults(other)).toEqual([]);
      await other.close();
    }
    await button(page, 'Clear the selection').click();
    await button(page, 'b.jpg').dragTo(button(page, 'c.jpg'), { targetPosition: { x: 10, y: 60 } });
    await expect.poll(() => names(page)).toBe('b c a d e');
    await button(page, 'a.jpg').focus();
    for (const key of ['ArrowLeft', 'ArrowLeft', 'ArrowLeft', 'ArrowRight'])
      await page.keyboard.press(`Control+${key}`);
    await expect.poll(() => names(page)).toBe('b a c d e');

    await words(page, 'Caption: a.jpg').pressSequentially('Typed last');
    await button(page, 'Start the import').dblclick();
    await page.getByText('“Harbour”, which is a draft').waitFor({ timeout: 90_000 });
    expect(await page.getByText('That did not work').count()).toBe(0);
    await screenshot(page, 'result-en');
    const [{ id, content }] = await site.rest('GET', '/wp/v2/posts?status=draft&search=Harbour');
    expect(await page.getByRole('link', { name: 'Open the article' }).getAttribute('href')).toContain(`p=${id}`);
    expect(content.rendered.match(/(?<=<figcaption[^>]*>)[^<]*|alt="[^"]+"/g)).toEqual([
      'סירות בנמל יפו, לפנות בוקר | Desk',
      'alt="A quay"',
      'Typed last | Desk',
      'From the sheet | Desk',
    ]);
    const hebrew = await review.open({ route, language: 'he', width: 900, height: 560 });
    await hebrew.getByText('שהיא טיוטה').waitFor();
    await screenshot(hebrew, 'result-he');
  });

  it('draws only the tiles in sight of 5,000, and keeps what was typed on one that is scrolled away', async () => {
    const files = Array.from({ length: 5000 }, (_, at) => [`${at + 1}.pdf`, `%PDF-1.4 ${at} %%EOF`]);
    const page = await review.open({ route: await draftOf(folderOf(Object.fromEntries(files))) });
    await words(page, 'Caption: 1.pdf').fill('The first');
    const scrollTo = (top: number) =>
      page.getByRole('list', { name: '5,000 files' }).evaluate((list, to) => list.parentElement!.scrollTo(0, to), top);
    await scrollTo(1e7);
    await button(page, '5000.pdf').waitFor();
    expect(await pictures(page).count()).toBeLessThan(50);
    await scrollTo(0);
    await expect.poll(() => words(page, 'Caption: 1.pdf').inputValue()).toBe('The first');
  });
});
