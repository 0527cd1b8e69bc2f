import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksChromium } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog } from './approvals-setup.ts';
import { emptyDesk, fill, input, inspect, shows, typeAddress } from './setup-desk.ts';

describe.skipIf(lacksChromium)('the sites screen, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const app = emptyDesk();

  async function addWithWaitingWrite() {
    const agent = await app.desk.addAgent(await app.desk.addSite(site.tokenFile()), { sql: true });
    await agent.call('save_record', { panel: 'articles', id: 5, fields: { title: 'Waiting' } });
    return agent;
  }

  it('shows why a site is down, and that it is back', async () => {
    await app.desk.addSite(site.tokenFile());
    await app.desk.addSite(site.tokenFile(site.tokens.withoutSql, 'חדשות הנמל'));
    const page = await app.open({ route: '/sites' });
    const card = page.getByRole('article', { name: 'news' });
    await site.stop();
    await card.getByRole('button', { name: 'Check again' }).click();
    await card.getByText('refused the connection').waitFor();
    await card.getByText('Cannot connect').waitFor();
    await site.start();
    await inspect(page, app.desk, 'sites-list');
    await card.getByRole('button', { name: 'Check again' }).click();
    await card.getByText('Connected').waitFor();
    expect(await card.getByText('refused the connection').count()).toBe(0);
  });

  it('keeps the queue and the token through a rename, but not the token for another host', async () => {
    await addWithWaitingWrite();
    const page = await app.open({ route: '/sites' });
    const answers: Promise<string>[] = [];
    page.on('requestfinished', (request) => answers.push(request.response().then((reply) => reply!.text())));
    const edit = () => page.getByRole('link', { name: 'Change login or details' }).click();
    await edit();
    await fill(page, { 'Name in Paneldesk': 'Harbour News' });
    await inspect(page, app.desk, 'sites-edit');
    await button(page, 'Check the connection').click();
    await button(page, 'Save the changes').click();
    await page.getByRole('article', { name: 'Harbour News' }).waitFor();

    const moved = site.url.replace('127.0.0.1', 'localhost');
    await edit();
    await button(page, 'Change address').click();
    await typeAddress(page, moved);
    await button(page, 'Check the connection').click();
    await shows(page, 'Fill this in.');
    const file = { ...site.tokenFile(''), url: moved };
    await expect(app.desk.api.sites.checkFile.mutate({ file, replacing: 'Harbour News' })).rejects.toThrow(
      /Enter it again/,
    );
    page.removeAllListeners('requestfinished');
    const received = (await Promise.all(answers)).join();
    expect(received).toContain('"token":""');
    expect(received).not.toContain(site.tokens.full);

    await input(page, 'Token').fill(site.tokens.full);
    await button(page, 'Check the connection').click();
    await button(page, 'Save the changes').click();
    await page.getByRole('article').getByText(moved).waitFor();
    expect(await app.desk.api.sites.list.query()).toMatchObject([{ url: moved, openWrites: 1 }]);
  });

  it('marks a tool read-only and closes a table and a column, and asks before opening logins', async () => {
    const agent = await addWithWaitingWrite();
    const tools = async () => (await app.desk.api.sites.list.query())[0]!.tools;
    const tool = (await tools()).find(({ readOnly }) => !readOnly)!.name;
    const page = await app.open({ route: '/sites' });
    await page.getByRole('link', { name: 'Tools and tables' }).click();
    await page.getByRole('switch', { name: `${tool}: Read-only` }).press('Space');
    await expect.poll(async () => (await tools()).find(({ name }) => name === tool)!.readOnly).toBe(true);

    await page.getByRole('switch', { name: /CRM_events$/ }).press('Space');
    await shows(page, 'Closed to SQL by you');
    await button(page, 'CRM_articles').click();
    await input(page, 'priority').click();
    await page.getByRole('listitem').filter({ hasText: 'CRM_articles' }).getByText('One column closed').waitFor();
    await agent.fail('db_query', { sql: 'SELECT id FROM CRM_events' });
    await agent.fail('db_query', { sql: 'SELECT priority FROM CRM_articles' });
    await agent.call('db_query', { sql: 'SELECT title FROM CRM_articles' });
    await inspect(page, app.desk, 'sites-access');

    await page.getByRole('switch', { name: /mcp_tokens/ }).press('Space');
    await inDialog(page, 'Cancel').click();
    await agent.fail('db_query', { sql: 'SELECT id FROM CRM_adminPanel_mcp_tokens' });
  });

  it('refreshes the panels, and removes a site only once its waiting change is given up', async () => {
    await addWithWaitingWrite();
    const page = await app.open({ route: '/sites' });
    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Refresh the panels' }).click();
    await inDialog(page, 'Refresh the panels').click();
    await shows(page, /The site has \d+ panels/);

    await button(page, 'More actions').click();
    await page.getByRole('menuitem', { name: 'Remove from Paneldesk' }).click();
    expect(await inDialog(page, 'Remove from Paneldesk').isDisabled()).toBe(true);
    await inspect(page, app.desk, 'sites-remove');
    await page.getByRole('checkbox', { name: /Also discard/ }).check();
    await inDialog(page, 'Remove from Paneldesk').click();
    await shows(page, 'No site yet');
  });
});
