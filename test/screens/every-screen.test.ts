import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type MediaSite, standInSite } from '../media/sites.ts';
import { accessibilityFaults, goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { messyFolder, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { reviewDesk } from './approvals-setup.ts';

describe.skipIf(lacksChromium)('all the screens', () => {
  const scratch = scratchFolder('look');
  let site: MediaSite;
  beforeAll(async () => void (site = await standInSite()));
  afterAll(() => site?.close().finally(scratch.remove));
  const review = reviewDesk(() => site.file);

  async function fillDesk() {
    const { api } = review.desk;
    await review.desk.addAgent(site.file.name, { name: 'עורך הלילה', mode: 'auto' });
    const reader = await review.desk.addAgent(site.file.name, { name: 'Cursor', mode: 'read_only' });
    await reader.fail('get_record', { panel: 'artcles', id: 1 });
    await review.call('list_rows', { panel: 'articles', q: 'ירושלים' });
    await review.queue('set_field', { panel: 'articles', field: 'title', id: 1, value: 'A better headline' });
    await review.call('notify_admin', { message: 'I have gone through 44 articles.\nThree have no picture.' });
    await review.call('notify_admin', { message: 'עדכנתי את מספר הטלפון ב-8 כתבות, והן ממתינות לאישור (approval).' });
    await api.settings.set.mutate({ sharedFolders: [scratch.path], allowedHosts: ['photos.test:8080'] });

    const [first, second] = [join(scratch.path, 'Spring fair'), join(scratch.path, 'יריד האביב')];
    await Promise.all([messyFolder(first, 30), messyFolder(second, 40)]);
    writeFiles(scratch.path, { 'captions.csv': 'File name,Title,Alt text\nprint,הדפס,A print\nlost,Gone,\n' });
    const finished = await api.imports.create.mutate({ siteId: 1, paths: [first] });
    await api.imports.start.mutate(finished);
    await expect.poll(async () => (await api.imports.get.query(finished)).state).toBe('finished');
    const choices = { sheet: { path: join(scratch.path, 'captions.csv') } };
    const draft = await api.imports.create.mutate({ siteId: 1, paths: [second], choices });
    await expect.poll(async () => (await api.imports.get.query(draft)).counts.unexamined).toBe(0);
    return {
      approvals: ['/approvals', 'ins'],
      inbox: ['/inbox', 'article'],
      history: ['/history', 'figure img'],
      activity: ['/activity', 'li time'],
      content: ['/content', 'section a'],
      'content-findings': ['/content/missing_seo', 'section li'],
      import: ['/import', 'li a'],
      'import-preview': [`/import/${draft.id}`, 'li img'],
      'import-finished': [`/import/${finished.id}`, 'li img'],
      settings: ['/settings', 'form'],
      library: ['/library', 'li:nth-child(12) img'],
      sites: ['/sites', 'article'],
      clients: ['/clients', ':is(a[target=_blank], li output)'],
      'sites-access': ['/sites/1/access', 'input[type=search]'],
      setup: ['/setup', 'input[inputmode=url]'],
      'sites-edit': ['/sites/1/edit', 'input[type=password]'],
    };
  }

  const overflows = (page: Page) =>
    page
      .locator('main > div')
      .last()
      .evaluate((screen) => screen.scrollWidth > screen.clientWidth);

  it('pass axe and fit the window in both languages and themes', { timeout: 400_000 }, async () => {
    const screens = await fillDesk();
    for (const [language, theme] of [
      ['en', 'light'],
      ['he', 'dark'],
      ['he', 'light'],
      ['en', 'dark'],
    ] as const) {
      const page = await review.open({ language, theme });
      const offered = await page.locator('nav a').evaluateAll((links) => links.map((a) => a.getAttribute('href')));
      expect(Object.values(screens).map(([route]) => `#${route}`)).toEqual(expect.arrayContaining(offered));
      for (const [name, [route, ready]] of Object.entries(screens)) {
        await goTo(page, route!);
        const entry = `nav a[aria-current][href$="${route!.split('/')[1]}"]`;
        if (name !== 'setup') await page.locator(entry).waitFor();
        await page.locator(`main ${ready}`).first().waitFor();
        for (const [width, height] of [
          [1600, 950],
          [900, 560],
        ] as const) {
          await page.setViewportSize({ width, height });
          await screenshot(page, `${name}-${language}-${theme}-${width}`);
        }
        expect.soft(await overflows(page), name).toBe(false);
        expect.soft(await accessibilityFaults(page), `${name} ${language} ${theme}`).toEqual([]);
      }
      await page.close();
    }
  });
});
