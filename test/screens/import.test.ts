import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { importTwice } from '../media/import-steps.ts';
import { MEDIA_SITES, type MediaSite, wordPressSite } from '../media/sites.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { locatedPhoto, photo, picture, windows1255, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';
import { downloaded, rowsOf } from './downloads.ts';
import { asDesktopApp, drop, listSizes, pick } from './import-setup.ts';

const scratch = scratchFolder('import');
afterAll(scratch.remove);

const headline = (page: Page, name: string | RegExp) =>
  page.getByRole('heading', { name }).waitFor({ timeout: 90_000 });

describe.skipIf(lacksChromium).each(MEDIA_SITES)('importing on %s', (name, start) => {
  let site: MediaSite;
  beforeAll(async () => void (site = await start()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.file);
  const folderOf = (title: string, files: Parameters<typeof writeFiles>[1]) =>
    writeFiles(join(scratch.path, name, title), files);

  it('previews a dropped folder, takes a corrected sheet into a new gallery, reports and undoes', async () => {
    const before = await site.ids();
    const folder = folderOf('טיול', {
      'a.jpg': await locatedPhoto(1),
      'inner/b.JPG': await photo(2),
      'c.jpg': await photo(3),
      'copy.jpg': await photo(3),
      'empty.jpg': '',
      'Thumbs.db': 'x',
    });
    const sheets = folderOf('sheets', {
      'כיתובים.csv': windows1255('מקור;מה רואים\r\nB;הנמל בלילה\r\na;שוק הכרמל\r\nlost;חסרה\r\n'),
    });
    const page = await review.open({ route: '/import' });
    await drop(page, folder);
    await headline(page, 'טיול');
    await expect
      .poll(() => listSizes(page))
      .toMatchObject({ Files: 5, New: 3, 'Already there': 1, Skipped: 1, Failed: 1 });
    const row = (file: string) => page.getByRole('listitem').filter({ has: page.getByTitle(file, { exact: true }) });
    await button(page, 'Details of a.jpg').click();
    await page.getByRole('dialog').getByText('location removed').waitFor();
    await page.keyboard.press('Escape');
    await row('empty.jpg').getByText('The file is empty.').waitFor();
    await row('inner/b.JPG').locator('img').waitFor();

    await pick(page, 'Add a sheet', join(sheets, 'כיתובים.csv'));
    await page.getByText('choose the column that holds the files’ names').waitFor();
    expect(await button(page, 'Start the import').isDisabled()).toBe(true);
    await button(page, 'Match columns').click();
    await page.getByLabel('מקור').selectOption('File name');
    await page.getByLabel('מה רואים').selectOption('Caption');
    await screenshot(page, 'import-columns');
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'Done').click();
    await expect.poll(() => listSizes(page)).toMatchObject({ 'Rows not used': 1, 'Not in the sheet': 3 });
    await button(page, /^Rows not used/).click();
    await page.getByText('Row 4 names "lost"').waitFor();

    await page.getByLabel('In a new article').check();
    await page.getByLabel('Title', { exact: true }).fill('גלריית הטיול');
    if ('category_id' in site.values) await page.getByLabel('Category').selectOption({ index: 1 });
    await screenshot(page, `import-gallery-${site.panel}`);
    expect(await accessibilityFaults(page)).toEqual([]);
    expect(await site.ids()).toEqual(before);
    await button(page, 'Start the import').click();
    await headline(page, '3 files were uploaded');
    await page.getByText('Finished in part').waitFor();
    await page.getByText('which is a draft').waitFor();
    expect(await site.descriptions()).toEqual(
      expect.arrayContaining(['הנמל בלילה', expect.stringMatching(/^שוק הכרמל/)]),
    );

    await review.desk.api.settings.set.mutate({ language: 'he' });
    const report = rowsOf(await downloaded(page, 'שמירת הדוח'));
    const lineOf = (file: string) => report.find((line) => line['שם קובץ'] === file)!;
    const idOf = (file: string) => Number(lineOf(file)['מספר באתר']);
    expect(await site.galleries('גלריית הטיול')).toEqual([['inner/b.JPG', 'a.jpg', 'c.jpg'].map(idOf)]);
    expect(['a.jpg', 'copy.jpg', 'empty.jpg', 'lost'].map(lineOf)).toMatchObject([
      { תוצאה: 'הועלה', כיתוב: 'שוק הכרמל' },
      { תוצאה: 'כפול', סיבה: 'זהה לקובץ c.jpg' },
      { תוצאה: 'נכשל', סיבה: expect.stringContaining('הקובץ ריק') },
      { 'שורה בגיליון': '4' },
    ]);
    await review.desk.api.settings.set.mutate({ language: 'en' });

    await button(page, 'Undo the import').click();
    await inDialog(page, 'Remove from the site').click();
    await headline(page, /^The import was undone$/);
    expect(await site.ids()).toEqual(before);
    await expect.poll(() => listSizes(page)).toMatchObject({ Removed: 3 });
    await row('a.jpg').getByText('Removed', { exact: true }).waitFor();
    await page.getByRole('link', { name: 'All imports' }).click();
    await page.getByRole('listitem').filter({ hasText: 'טיול' }).getByText('Undone').waitFor();
  });

  it('reads a folder in place in the desktop app, and pauses, stops, resumes and retries', async () => {
    const before = (await site.ids()).length;
    const photos = await Promise.all(Array.from({ length: 24 }, async (_, at) => [`${at}.jpg`, await photo(100 + at)]));
    const folder = folderOf('roll', { ...Object.fromEntries(photos), 'late.jpg': '' });
    const page = await review.open({ route: '/import' });
    await asDesktopApp(page, { folder });
    await button(page, 'Choose a folder').click();
    await page.getByText('24 new files to upload').waitFor();
    expect((await review.desk.api.imports.list.query())[0]!.paths).toEqual([folder]);

    const gate = Promise.withResolvers<void>();
    onTestFinished(() => gate.resolve());
    site.proxy.inject((_, forward) => gate.promise.then(() => forward()), { when: site.isUpload });
    await button(page, 'Start the import').click();
    await page
      .getByText(/^\d.* of [\d.]+ kB/)
      .first()
      .waitFor();
    await button(page, 'Pause').click();
    await page.getByText('Paused').waitFor();
    gate.resolve();
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Stop').click();
    await inDialog(page, 'Stop the import').click();
    await page.getByText('Stopped').waitFor();
    expect((await site.ids()).length - before).toBeLessThan(24);
    await button(page, 'Resume').click();
    await headline(page, '24 files were uploaded');

    writeFiles(folder, { 'late.jpg': await photo(99) });
    await button(page, 'Retry the failed').click();
    await headline(page, '25 files were uploaded');
    expect((await site.ids()).length - before).toBe(25);
  });

  it('adds picked files to an existing article, and forgets a discarded preview', async () => {
    const { id } = await review.call('list_rows', { panel: site.panel }).then(({ rows }) => rows[0]);
    const [record] = (await review.desk.api.imports.records.query({ siteId: 1, panel: site.panel })).filter(
      (each) => each.id === id,
    );
    const folder = folderOf('loose', { 'x.jpg': await photo(200), 'y.jpg': await photo(201) });
    const page = await review.open({ route: '/import' });
    await pick(page, 'Choose files', join(folder, 'x.jpg'));
    await button(page, 'Discard').click();
    await pick(page, 'Choose files', [join(folder, 'x.jpg'), join(folder, 'y.jpg')]);
    await headline(page, 'Chosen files');
    expect(await review.desk.api.imports.list.query()).toHaveLength(1);

    await page.getByLabel('In an existing one').check();
    expect(await button(page, 'Start the import').isDisabled()).toBe(true);
    await page.getByRole('combobox', { name: 'Article' }).click();
    await page.getByRole('option', { name: `(${id})` }).click();
    await button(page, 'Start the import').click();
    await headline(page, '2 files were uploaded');
    expect((await site.galleries(record!.title)).flat()).toEqual(
      expect.arrayContaining((await site.ids()).sort((a, b) => a - b).slice(-2)),
    );
  });
});

describe.skipIf(lacksChromium || lacksWordPress)('importing on a WordPress with a low limit', () => {
  let site: MediaSite;
  beforeAll(async () => void (site = await wordPressSite({ uploadMax: '400K' })));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.file);

  it('offers web size for the picture that the site refused', async () => {
    const large = await picture(1, 4000, 3000).jpeg({ quality: 100 }).toBuffer();
    const page = await review.open({ route: '/import' });
    await drop(page, join(writeFiles(join(scratch.path, 'large'), { 'large.jpg': large }), 'large.jpg'));
    await button(page, 'Start the import').click();
    await button(page, 'Use web size for those').click();
    await headline(page, 'One file was uploaded');
    expect(await site.ids()).toHaveLength(1);
  });

  it('lists a twin that arrived after the import, and pictures without sizes, and leads to the removal', async () => {
    onTestFinished(
      (site as Awaited<ReturnType<typeof wordPressSite>>).addPlugin(
        `add_filter('intermediate_image_sizes_advanced', fn() => wp_die('No sizes'));
         add_filter('wp_get_missing_image_subsizes', fn() => ['thumbnail' => []]);`,
      ),
    );
    const { id, kept, added } = await importTwice(review.desk, site, 1);
    const hebrew = await review.open({ route: `/import/${id}`, language: 'he' });
    await hebrew.getByRole('button', { name: 'חשד לכפילות' }).click();
    await hebrew.getByText('הקובץ נמצא באתר פעמיים').waitFor();
    await screenshot(hebrew, 'import-twins-he');
    const page = await review.open({ route: `/import/${id}`, language: 'en' });
    await page.getByText('failed to make the smaller sizes of one picture').waitFor();
    await button(page, 'Review the removal').waitFor();
    await screenshot(page, 'import-twins-en');
    await button(page, 'Review the removal').click();
    await page.waitForURL(/approvals\/\d+/);
    await button(page, 'Approve').waitFor();
    await screenshot(page, 'import-twins-removal');
    await button(page, 'Approve').click();
    await expect.poll(added).toEqual([kept]);
  });
});
