import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { MEDIA_SITES, type MediaSite } from '../media/sites.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { pdf, photo } from '../support/photos.ts';
import { button, reviewDesk } from './approvals-setup.ts';

describe.skipIf(lacksChromium).each(MEDIA_SITES)('the library of %s', (_name, start) => {
  let site: MediaSite;
  beforeAll(async () => void (site = await start()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.file);

  it('finds part of a Hebrew word as it is typed, also offline, and tells where a file is used', async () => {
    const agent = await review.desk.addAgent(site.file.name, { mode: 'auto' });
    const attach = { panel: site.panel, id: await site.newRecord(), field: site.fileField };
    const { storage_id } = await agent.call('import_media', {
      data: (await photo(1)).toString('base64'),
      filename: 'wall.jpg',
      attach,
    });
    await agent.call('import_media', { data: pdf('plan').toString('base64'), filename: 'plan.pdf' });
    await site.describe(storage_id, 'ערב בִּירוּשָׁלַיִם');

    const page = await review.open({ route: '/library' });
    const tiles = page.getByRole('listitem');
    const showsOnly = (text: string) =>
      expect.poll(() => tiles.allTextContents()).toEqual([expect.stringContaining(text)]);
    await page.getByText('Documents').click();
    await showsOnly('plan');
    await page.getByText('All', { exact: true }).click();
    await page.getByRole('searchbox').pressSequentially('ערב ירושלים');
    await showsOnly('wall');
    await tiles.locator('img').click();
    await page.getByRole('dialog').getByText('ערב').waitFor();
    await button(page, 'Where is it used?').click();
    await page.getByText(`${site.panel} ${attach.id}`).waitFor();
    await screenshot(page, 'library-details');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');

    await site.proxy.stop();
    await button(page, 'Refresh').click();
    await page.getByText('You are searching the copy on this computer').waitFor();
    await page.getByRole('searchbox').fill('no such file');
    await page.getByText('No file matches').waitFor();
    await page.getByRole('searchbox').fill('ירוש');
    await tiles.filter({ hasText: 'wall' }).locator('img').waitFor();
    await screenshot(page, 'library-offline');
    await site.proxy.start();
  });

  it('draws only the tiles in sight, loads more on scrolling, and moves by arrow keys', async () => {
    await review.desk.api.library.refresh.mutate({ siteId: 1 });
    const items = Array.from({ length: 5000 }, (_, at) => ({
      id: 10_000 + at,
      name: `<b>paper ${at}</b>.pdf`,
      url: 'javascript:void(0)',
    }));
    review.desk.core.media.library.index(1).keep(items);
    const page = await review.open({ route: '/library', language: 'he' });
    const tiles = page.getByRole('listitem');
    await tiles.first().getByRole('button').press('ArrowLeft');
    await expect.poll(() => page.locator('li:focus-within').getAttribute('aria-posinset')).toBe('2');
    await expect
      .poll(async () => {
        await page.mouse.move(600, 500);
        await page.mouse.wheel(0, 5000);
        return Number(await tiles.last().getAttribute('aria-posinset'));
      })
      .toBeGreaterThan(250);
    expect(await tiles.count()).toBeLessThan(80);
    await page.getByRole('searchbox').fill('paper 4321');
    await tiles.getByText('<b>paper 4321</b>').click();
    await page.getByRole('dialog').waitFor();
    expect(await page.getByRole('dialog').getByRole('link').count()).toBe(0);
  });
});
