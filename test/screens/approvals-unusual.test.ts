import type { Page } from 'playwright-core';
import { describe, expect, it } from 'vitest';
import { accessibilityFaults, lacksChromium } from '../support/browser.ts';
import { faults } from '../support/fault-proxy.ts';
import { button, field, inDialog } from './approvals-setup.ts';
import { useStandInScreens } from './stand-in-screens.ts';

describe.skipIf(lacksChromium)('the less usual changes, on the stand-in', () => {
  const rig = useStandInScreens();
  const { review } = rig;
  const panel = 'articles';
  const note = (page: Page) => page.getByRole('note').first().textContent();

  it('says what the changes beyond the first page hold, and can leave those waiting', async () => {
    const records = Array.from({ length: 26 }, (_, index) => ({ id: 1 + index, value: `Title ${index}` }));
    const plain = await review.queue('set_field', { panel, field: 'title', records });
    const { title, body } = (await rig.site.row(panel, 30))!;
    const added = '<script>track()</script><p hidden>Pills</p><a href="https://shop.example/">Shop</a>';
    const scripted = await review.queue('save_record', { panel, id: 30, fields: { body: `${body}${added}` } });
    const deletion = await review.queue('delete_record', { panel, id: 31 });
    const page = await review.open();
    await button(page, 'Review the whole run (3)').click();
    await button(page, 'Approve 28').click();
    const held = page.getByRole('dialog').getByRole('listitem');
    await held.first().waitFor();
    expect((await held.allTextContents()).slice(0, 4)).toEqual([
      `Script added${title}`,
      `Hidden text added${title}`,
      `Link added${title}`,
      expect.stringMatching(/^Deletion/),
    ]);
    expect(await accessibilityFaults(page)).toEqual([]);

    await inDialog(page, 'Leave these 2 waiting').click();
    await page.getByText('found no deletion, no script').waitFor();
    await inDialog(page, 'Approve 26').click();
    await expect
      .poll(() => [plain, scripted, deletion].map(review.statusOf))
      .toEqual(['applied', 'pending', 'pending']);
  });

  it('calls out a script that a site-wide replacement adds', async () => {
    await rig.site.sql("UPDATE CRM_articles SET title = 'Zebra crossing' WHERE id = 32");
    await review.queue('replace_text', { find: 'Zebra', replace: 'Zebra<script>track()</script>', panels: [panel] });
    const page = await review.open();
    expect(await field(page, 'Title').getByRole('list').textContent()).toContain('Script added');
  });

  it('shows a call to a tool of the site with its arguments, and runs it', async () => {
    await review.queue('set_ticker', { text: 'Storm warning' });
    const page = await review.open();
    await page.getByText('Runs the site’s tool “Set ticker”').waitFor();
    expect(await field(page, 'Text').locator('ins').textContent()).toBe('Storm warning');
    expect(await note(page)).toContain('This cannot be undone.');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Approve').click();
    await expect
      .poll(() => rig.site.sql("SELECT value FROM CRM_settings WHERE name = 'ticker'"))
      .toEqual([{ value: 'Storm warning' }]);
  });

  it('shows a file that is to be deleted, with each record that uses it', async () => {
    const users = await rig.site.sql('SELECT title FROM CRM_articles WHERE image = 3');
    const writeId = await review.queue('delete_media', { storage_id: 3 });
    const page = await review.open();
    await page.getByText('Deletes this file from the media library').waitFor();
    await page.getByRole('img', { name: 'Before' }).waitFor();
    expect(await page.getByRole('note').getByRole('listitem').allTextContents()).toEqual(
      expect.arrayContaining(users.map(({ title }) => expect.stringContaining(title!))),
    );
    expect(await note(page)).toContain('This file is in use.');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Approve').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('applied');
  });

  it('leaves a change that the site holds in its own queue to a person, and never offers to send it again', async () => {
    const token = await rig.site.addToken({ agent: { approvalMode: 'approve_writes' } });
    const agent = await review.desk.addAgent(await review.desk.addSite(rig.site.tokenFile(token, 'held')));
    const { approval_id: writeId } = await agent.call('save_record', { panel, id: 33, fields: { title: 'Held' } });
    await review.desk.approve(writeId);
    const page = await review.open();
    await page.getByText('The site put this in its own approval queue').waitFor();
    expect(await page.getByText('You can still take these back').count()).toBe(0);
    expect(await page.getByRole('note').getByRole('button').allTextContents()).toEqual([
      'It is on the site',
      'It is not there: give it up',
    ]);
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'It is not there: give it up').click();
    await expect.poll(() => review.statusOf(writeId)).toBe('rejected');
  });

  it('asks for the id of a new record whose outcome was lost, and sends what builds on it', async () => {
    const made = await review.call('save_record', { panel: 'categories', fields: { title: 'Weather' } });
    const filing = await review.queue('save_record', { panel, id: 34, fields: { category_id: made.id } });
    rig.proxy.inject(faults.cutBefore(), { when: ({ body }) => body.includes('"save_record"'), times: 1 });
    await review.desk.approve(made.approval_id);
    // Under another title, so that Paneldesk cannot find it by itself.
    await rig.site.sql("INSERT INTO CRM_categories (id, title) VALUES (77, 'Forecasts')");
    const page = await review.open();
    await button(page, 'It is on the site').click();
    await page.getByLabel('Its number (ID) on the site').fill('777');
    await page.getByText('The site has nothing of this kind under that number.').waitFor();
    expect(await inDialog(page, 'Mark as applied').isDisabled()).toBe(true);
    await page.getByLabel('Its number (ID) on the site').fill(' 77 ');
    await page.getByText('On the site that is “Forecasts”.').waitFor();
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'Mark as applied').click();
    await expect.poll(() => review.statusOf(made.approval_id)).toBe('applied');
    await review.desk.approve(filing);
    expect((await rig.site.row(panel, 34))!.category_id).toBe('77');
  });
});
