import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, reviewDesk } from './approvals-setup.ts';
import { downloaded, rowsOf } from './downloads.ts';

describe.skipIf(lacksChromium)('the activity', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());

  it('lists calls live, filters them, and opens one by keyboard', async () => {
    const page = await review.open({ route: '/activity' });
    await page.getByText('No activity yet').waitFor();
    const other = await review.desk.addAgent(site.tokenFile().name, { name: 'Other' });
    await review.call('list_rows', { panel: 'articles', q: 'ירושלים' });
    await review.queue('set_field', { panel: 'articles', field: 'title', id: 1, value: '<b>Bold</b>' });
    await other.fail('get_record', { panel: 'artcles', id: 1 });
    const rows = page.getByRole('listitem');
    const showsOnly = (text: string) =>
      expect.poll(() => rows.allTextContents()).toEqual([expect.stringContaining(text)]);
    await expect.poll(() => rows.count()).toBe(3);
    expect(await accessibilityFaults(page)).toEqual([]);

    await page.getByRole('searchbox').fill('ירושלים');
    await showsOnly('List and search records');
    await page.getByLabel('Outcome').selectOption('Failed');
    await button(page, 'Clear the filters').click();
    await page.getByLabel('Agent', { exact: true }).selectOption('Other');
    await showsOnly('Failed');
    await page.getByLabel('Agent', { exact: true }).selectOption('All agents');
    await page.getByLabel('Tool').selectOption('Change a single field');
    await showsOnly('To review');

    await rows.getByRole('button').press('Enter');
    await button(page, 'Details for developers').click();
    await page.getByRole('dialog').getByText('"value": "<b>Bold</b>"').waitFor();
    await screenshot(page, 'activity-call');
    expect(await accessibilityFaults(page)).toEqual([]);
    await page.keyboard.press('Escape');
    await expect.poll(() => rows.locator('button:focus').count()).toBe(1);
  });

  it('says in Hebrew why a call failed, on the screen and in the export', async () => {
    const agent = await review.desk.addAgent(site.tokenFile().name);
    const { error } = await agent.fail('get_record', { panel: 'artcles', id: 1 });
    const page = await review.open({ route: '/activity', language: 'he' });
    const cause = 'אין באתר מדור בשם הזה';
    await page.getByRole('listitem').getByText(cause).waitFor();
    expect(rowsOf(await downloaded(page, 'ייצוא ל-CSV'))).toMatchObject([
      { תוצאה: 'נכשל', הסיבה: cause, 'מה נאמר לסוכן (באנגלית)': error },
    ]);
  });

  it('exports every call that the filter finds, once, as text that Excel reads', async () => {
    const agent = await review.desk.addAgent(site.tokenFile().name, { name: '=1+1' });
    await agent.call('remember', { key: 'שלום', value: 'א, "ב"' });
    const { core } = review.desk;
    const logged = { agentId: agent.id, tool: 'recall', outcome: 'ok', milliseconds: 1, address: '127.0.0.1' } as const;
    core.store.transaction(() => {
      for (let key = 0; key < 60_000; key++) core.activity.record({ ...logged, input: { key } });
    });
    await review.call('list_panels', {});

    const page = await review.open({ route: `/activity/${agent.id}` });
    await page.getByRole('listitem').first().waitFor();
    expect(await page.getByRole('listitem').count()).toBeLessThan(30);
    const text = await downloaded(page, 'Export CSV');
    expect([text.indexOf('\uFEFF'), text.lastIndexOf('\uFEFF')]).toEqual([0, 0]);
    const rows = rowsOf(text);
    expect([rows.length, new Set(rows.map((row) => row['What the agent sent'])).size]).toEqual([60_001, 60_001]);
    expect(rows.at(-1)).toMatchObject({
      Time: expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d:\d\d$/),
      Agent: "'=1+1",
      'What the agent sent': JSON.stringify({ key: 'שלום', value: 'א, "ב"' }),
    });

    // It lies further back than one page of a search looks.
    await page.getByRole('searchbox').fill('שלום');
    await page.getByRole('listitem').filter({ hasText: 'Keep notes' }).waitFor();
    expect(rowsOf(await downloaded(page, 'Export CSV'))).toEqual([rows.at(-1)]);
  });
});
