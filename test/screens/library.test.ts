import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MEDIA_SITES, type MediaSite } from '../media/sites.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { pdf, photo } from '../support/photos.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';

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
    const use = page
      .getByRole('dialog')
      .getByRole('listitem')
      .filter({ hasText: /Posts|Articles/i });
    await use.waitFor();
    if ('rest' in site) await use.locator(`a[href$="p=${attach.id}"]`, { hasText: 'A story' }).waitFor();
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

  it('counts and filters, steps from file to file, copies an address, and edits a caption with undo', async () => {
    const agent = await review.desk.addAgent(site.file.name, { mode: 'auto' });
    const add = async (seed: number, more: object) =>
      (await agent.call('import_media', { data: (await photo(seed, 600, 400)).toString('base64'), ...more }))
        .storage_id;
    const attach = { panel: site.panel, id: await site.newRecord(), field: site.fileField };
    await add(11, { filename: 'used.jpg', title: 'המפכ"ל בנמל', attach });
    await add(12, { filename: 'spare.jpg', title: 'המפכ״ל בשוק', alt: 'A market' });
    const page = await review.open({ route: '/library' });
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    const titles = () => page.getByRole('listitem').allTextContents();
    await page.getByRole('searchbox').fill('מפכל');
    await page.getByText('2 matches').waitFor();
    await page.getByText('No use found', { exact: true }).click();
    await expect.poll(titles).toEqual(['המפכ״ל בשוק']);
    await page.getByText('One match').waitFor();
    await screenshot(page, `library-filtered-${site.panel}`);
    await page.getByText('No alt text', { exact: true }).click();
    // The stand-in keeps no alt text.
    await expect.poll(titles).toEqual('rest' in site ? ['המפכ"ל בנמל'] : []);
    await page.getByText('No alt text', { exact: true }).click();
    await expect.poll(titles).toHaveLength(2);

    await page.getByRole('listitem').first().getByRole('button').click();
    await inDialog(page, 'Next file').click();
    await page.getByRole('heading', { name: 'המפכ"ל בנמל' }).waitFor();
    await page.keyboard.press('ArrowLeft');
    await page.getByRole('heading', { name: 'המפכ״ל בשוק' }).waitFor();
    await inDialog(page, 'Copy address').click();
    await inDialog(page, 'Copied').waitFor();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(/^http.*spare.*\.jpg$/);

    await inDialog(page, 'Edit the words').click();
    await page.getByLabel('Caption').fill('בוקר בשוק');
    await screenshot(page, `library-editing-${site.panel}`);
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'Save').click();
    await page.getByText('Saved on the site.').waitFor();
    await page.getByRole('dialog').getByText('בוקר בשוק').waitFor();
    expect(await site.descriptions()).toContain('בוקר בשוק');
    await review.desk.api.settings.set.mutate({ language: 'he' });
    await inDialog(page, 'ביטול השינוי').waitFor();
    await screenshot(page, `library-saved-he-${site.panel}`);
    await inDialog(page, 'ביטול השינוי').click();
    await page.getByText('הכיתוב הקודם חזר').waitFor();
    expect(await site.descriptions()).not.toContain('בוקר בשוק');
    expect(await page.getByRole('dialog').getByText('בוקר בשוק').count()).toBe(0);
  });

  it('draws only the tiles in sight, loads more on scrolling, and moves by arrow keys', async () => {
    await review.desk.api.library.refresh.mutate({ siteId: 1 });
    // The site does not have these, so a sync would drop them.
    await site.proxy.stop();
    onTestFinished(() => site.proxy.start());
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
