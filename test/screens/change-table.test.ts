import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { FIRST_SEEDED, type Newsroom, NEWSROOMS } from '../mirror/subjects.ts';
import { lacksChromium, screenshot } from '../support/browser.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';

describe.skipIf(lacksChromium)('a table of changes, on the stand-in', () => {
  const ids = Array.from({ length: 100 }, (_, at) => FIRST_SEEDED + at);
  let site: Newsroom;
  beforeAll(async () => void (site = await NEWSROOMS[1]!.start(ids.length)));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.file() as never);

  it('takes a correction in a row, and brings a conflict to the top', async () => {
    const [corrected, contested] = [ids[2]!, ids[80]!];
    const write = await review.queue('set_field', { panel: site.panel, field: 'title', ids, value: 'Closed' });
    const page = await review.open();
    const rows = page.locator('table > tbody');
    await button(page, 'כתבה 3').click();
    await page.getByRole('button', { name: /^Correct / }).click();
    await page.getByRole('dialog').locator('[data-autofocus]').fill('Open');
    await inDialog(page, 'Save').click();
    await expect.poll(() => rows.nth(2).locator('tr').first().innerText()).toMatch(/Differs from the rest.*Open/s);

    await site.edit(contested, "A colleague's title");
    await button(page, 'Approve 100').click();
    await expect.poll(() => review.statusOf(write), { timeout: 60_000 }).toBe('stale');
    const stored = await site.stored();
    expect(ids.map((id) => stored.get(id)!.title)).toEqual(
      ids.map((id) => (id === corrected ? 'Open' : id === contested ? "A colleague's title" : 'Closed')),
    );
    const again = await review.open({ route: `/approvals/${write}` });
    await expect.poll(() => again.locator('table > tbody').first().innerText()).toMatch(/כתבה 81.*Conflict/s);
    await button(again, 'Apply on top').waitFor();
    await screenshot(again, 'change-table-conflict');
  });
});
