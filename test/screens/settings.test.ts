import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { version } from '../../server/common/layout.ts';
import { RETENTION } from '../../server/store/retention.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { photo, writeFiles } from '../support/photos.ts';
import { scratchFolder } from '../support/scratch.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, reviewDesk } from './approvals-setup.ts';
import { asDesktopApp } from './import-setup.ts';
import { clipboard } from './setup-desk.ts';

describe.skipIf(lacksChromium)('the settings', () => {
  const folder = scratchFolder('shared');
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close().finally(folder.remove));
  const review = reviewDesk(() => site.tokenFile());
  const stored = () => review.desk.core.settings.get();

  it('changes the theme, notifications and language at once, and tells what is kept where', async () => {
    const page = await review.open({ route: '/settings' });
    await page.getByText('Dark', { exact: true }).click();
    await page.locator('html[data-mantine-color-scheme=dark]').waitFor();
    await page.getByRole('switch', { name: 'Notifications' }).press('Space');
    await expect.poll(() => stored().notifications).toBe(false);
    const text = await page.getByRole('main').textContent();
    expect(text).toContain('passwords is a file in the data folder');
    expect(text).toContain(`History: ${RETENTION.historyDays} days`);
    expect(text).toContain(`version ${version}`);
    await page.getByText('עברית').click();
    await page.locator('html[dir=rtl]').getByRole('heading', { name: 'הגדרות' }).waitFor();
    await expect.poll(stored).toMatchObject({ language: 'he', theme: 'dark' });
  });

  it('shares a folder as Explorer copies its path, and refuses what is no folder', async () => {
    const path = join(writeFiles(folder.path, { 'תמונה.jpg': await photo(1) }), 'תמונה.jpg');
    const page = await review.open({ route: '/settings' });
    const field = page.getByLabel('A folder’s full path');
    await field.fill(path);
    await field.press('Enter');
    await page.getByText('is not a folder that Paneldesk can open').waitFor();
    await field.fill(` "${folder.path}/" `);
    await field.press('Enter');
    await page.getByText(folder.path, { exact: true }).waitFor();
    expect(await review.call('import_media', { path, __dry_run: true })).toMatchObject({ dry_run: true });
    await button(page, /^Remove/).click();
    await page.getByText('No folder is shared.').waitFor();
    await expect(review.call('import_media', { path })).rejects.toThrow('path_not_shared');
  });

  it('uses the desktop app’s folder picker and start at login', async () => {
    const page = await review.open({ route: '/settings' });
    await asDesktopApp(page, { folder: folder.path });
    await button(page, 'Share a folder').click();
    await expect.poll(() => stored().sharedFolders).toEqual([folder.path]);
    await page.getByRole('switch', { name: 'Start with the computer' }).press('Space');
    await page.getByRole('switch', { name: 'Start with the computer', checked: true }).waitFor();
    expect(await page.evaluate('paneldesk.startsAtLogin()')).toBe(true);
  });

  it('runs the check-up, and copies a report that names no site', async () => {
    const page = await review.open({ route: '/settings' });
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await button(page, 'Run the check-up').click();
    await page.getByText('Your sites work').waitFor();
    expect(await page.getByText('passed: store').count()).toBe(0);
    await screenshot(page, 'settings-check-list');
    await button(page, 'Show the report').click();
    await button(page, 'Copy the report').click();
    await expect.poll(() => clipboard(page)).toContain('passed: site 1 (wizzo)');
    await screenshot(page, 'settings-check-up');
    expect(await clipboard(page)).not.toMatch(/127\.0\.0\.1|settings_file/);
    expect(await accessibilityFaults(page)).toEqual([]);
  });
});
