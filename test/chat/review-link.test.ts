import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { noteDesktopApp } from '../../server/host/desktop-app.ts';
import { emptyDesk, shows } from '../screens/setup-desk.ts';
import { lacksChromium, screenshot } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

describe.skipIf(lacksChromium)("a queued write's link", () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const app = emptyDesk();

  /** The second of two, so that opening the queue's first is not taken for it. */
  async function queueSecond() {
    const agent = await app.desk.addAgent(await app.desk.addSite(site.tokenFile()));
    const retitle = (id: number, title: string) =>
      agent.call('save_record', { panel: 'articles', id, fields: { title } });
    const title = `Linked${Date.now()}`;
    await retitle(1, 'Another');
    const { approval_id: id, review_url: url } = await retitle(2, title);
    const isShown = async (page: Page, screen: string) => {
      await expect.poll(() => page.url()).toBe(`${app.desk.origin}/#/${screen}/${id}`);
      await page.locator('ins').getByText(title).waitFor();
    };
    return { id, url, isShown };
  }

  it("holds no secret, and opens that review, or its history, in the person's tab and not in its own", async () => {
    const { id, url, isShown } = await queueSecond();
    expect(url).toBe(`${app.desk.origin}/#/review/${id}`);
    const first = await app.open();
    await shows(first, 'Another');
    const tab = await first.context().newPage();
    await tab.goto(url);
    await shows(tab, 'The review is open in your Paneldesk tab');
    await isShown(first, 'approvals');
    expect(await tab.locator('body').textContent()).not.toContain('Linked');
    await app.desk.approve(id);
    await tab.goto('about:blank');
    await tab.goto(url);
    await isShown(first, 'history');
  });

  it('shows nothing of it to a browser with no key, and goes on to it once the key is given', async () => {
    const { url, isShown } = await queueSecond();
    const page = await app.open({ language: 'he' }, url);
    await shows(page, 'ללשונית הזאת אין מפתח');
    expect(await page.locator('body').textContent()).not.toContain('Linked');
    await screenshot(page, 'link-no-key');
    await page.goto(app.desk.ui);
    await isShown(page, 'approvals');
  });

  it('starts the desktop app on it from a browser with no key, but not for another web page', async () => {
    const { id, url } = await queueSecond();
    const starts = join(app.desk.home, 'starts');
    const script = `fs.appendFileSync(process.env.PANELDESK_HOME + '/starts', process.argv.slice(1).join() + ';')`;
    noteDesktopApp(app.desk.home, process.execPath, ['-e', script, '--']);
    const headers = { origin: 'https://example.com' };
    expect((await fetch(`${app.desk.origin}/show-review/99`, { method: 'POST', headers })).status).toBe(403);

    const page = await app.open({}, url);
    await shows(page, 'Opening the review in Paneldesk');
    await screenshot(page, 'link-to-app');
    await expect.poll(() => readFileSync(starts, { encoding: 'utf8', flag: 'a+' })).toBe(`--review=${id};`);

    noteDesktopApp(app.desk.home, join(app.desk.home, 'uninstalled'), []);
    await shows(await app.open({}, `${app.desk.origin}/#/review/1`), 'This tab has no key');
  });
});
