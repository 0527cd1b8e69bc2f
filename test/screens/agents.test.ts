import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog, reviewDesk } from './approvals-setup.ts';

async function unfold(page: Page) {
  await button(page, 'Agents for scripts').click();
  await page.getByRole('article', { name: 'Helper' }).getByRole('button', { name: 'Limits and notes' }).click();
}

describe.skipIf(lacksChromium)('the agents for scripts', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());

  async function openNew() {
    const agent = await review.desk.addAgent(site.tokenFile().name, { name: 'Helper' });
    const page = await review.open({ route: '/clients' });
    await unfold(page);
    const tools = async () => (await agent.client.listTools()).tools.map(({ name }) => name);
    return { agent, page, tools };
  }

  it('adds one whose address and token work, and shows the token once', async () => {
    const page = await review.open({ route: '/clients' });
    await button(page, 'Agents for scripts').click();
    await button(page, 'Add an agent').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Name').fill('Claude');
    await page.keyboard.press('Enter');
    await dialog.getByText('An agent named "Claude" exists.').waitFor();
    await dialog.getByLabel('Name').fill('עורך לילה');
    await dialog.getByLabel('Read only').check();
    await dialog.getByLabel('Access ends').selectOption('In 7 days');
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'Add').click();

    const token = await page.getByLabel('Token', { exact: true }).inputValue();
    const agent = await connectAgent(await page.getByLabel('MCP address').inputValue(), token);
    expect((await agent.call('get_record', { panel: 'articles', id: 1 })).id).toBe(1);
    const { mode, expiresAt, createdAt } = review.desk.core.agents.named('עורך לילה');
    expect([mode, Math.round((expiresAt! - createdAt) / 86_400_000)]).toEqual(['read_only', 7]);
    await screenshot(page, 'agents-token');
    expect(await accessibilityFaults(page)).toEqual([]);
    await inDialog(page, 'I have copied it').click();
    await page.getByRole('heading', { name: 'עורך לילה', exact: true }).waitFor();
    await expect.poll(() => page.content()).not.toContain(token);
  });

  it('allows only the ticked tools, none when none is, and SQL only when granted', async () => {
    const { page, tools } = await openNew();
    const all = await tools();
    expect(all).not.toContain('db_query');
    await button(page, 'Single tools, and the database').click();
    await page.getByLabel('Delete records').uncheck();
    await expect.poll(tools).toEqual(all.filter((name) => name !== 'delete_record'));

    await page.getByRole('switch', { name: 'Let it read the site’s database' }).check();
    await expect.poll(tools).toContain('db_query');
    expect(await accessibilityFaults(page)).toEqual([]);

    for (const box of await page.getByRole('checkbox').all()) await box.uncheck();
    await page.getByText('this agent can do nothing').waitFor();
    await expect.poll(tools).toEqual([]);

    await button(page, 'Allow all').click();
    await expect.poll(tools).toEqual(expect.arrayContaining(all));
  });

  it('edits the playbook without hiding the agent’s own edit, and shows memory and runs', async () => {
    const { agent, page } = await openNew();
    await page.getByRole('tab', { name: 'Playbook' }).click();
    await page.getByRole('textbox', { name: 'Playbook' }).fill('כותרות קצרות');
    await page.getByRole('link', { name: 'Inbox' }).click();
    await page.getByText('No messages').waitFor();
    await page.goBack();
    await unfold(page);
    await page.getByRole('tab', { name: 'Playbook' }).click();
    await agent.call('update_playbook', { playbook: 'Check the links' });
    await page.getByRole('alert').getByText('Check the links').waitFor();
    await screenshot(page, 'agents-playbook');
    expect(await accessibilityFaults(page)).toEqual([]);
    await button(page, 'Save').click();
    await button(page, 'Discard').waitFor({ state: 'detached' });
    expect(JSON.stringify(await agent.call('list_panels'))).toContain('כותרות קצרות');

    await agent.call('remember', { key: 'progress', value: '<i>Page 3</i>' });
    const queued = await agent.call('set_field', { panel: 'articles', field: 'title', id: 2, value: 'No' });
    review.desk.core.writes.review.reject({ writes: [queued.approval_id] }, 'app', 'Too short');
    await page.getByRole('tab', { name: 'Memory' }).click();
    await page.getByRole('region', { name: 'Your feedback' }).getByText('Too short').waitFor();
    const notes = page.getByRole('region', { name: 'Its notes' });
    await notes.getByText('<i>Page 3</i>').waitFor();
    await screenshot(page, 'agents-memory');
    expect(await accessibilityFaults(page)).toEqual([]);
    await notes.getByRole('button', { name: 'Forget' }).click();
    await inDialog(page, 'Forget').click();
    await notes.getByText('It has kept no notes.').waitFor();

    await page.getByRole('tab', { name: 'Runs' }).click();
    await page.getByRole('row').filter({ hasText: 'Active' }).waitFor();
    await screenshot(page, 'agents-runs');
  });

  it('renews an expired agent, and revokes it after saying what is lost', async () => {
    const { agent, page, tools } = await openNew();
    const queued = await agent.call('set_field', { panel: 'articles', field: 'title', id: 3, value: 'Later' });
    review.desk.core.agents.update(agent.id, { expiresAt: Date.now() - 1000 });
    await page.getByText('Its access ended on').waitFor();
    await page.getByLabel('Access ends').selectOption('Never');
    await expect.poll(tools).toContain('set_field');

    const card = page.getByRole('article', { name: 'Helper' });
    await card.getByRole('button', { name: 'Remove' }).click();
    await page.getByText('Its one change that has not been sent yet will be rejected.').waitFor();
    await inDialog(page, 'Remove').click();
    await card.waitFor({ state: 'detached' });
    await expect.poll(() => page.locator(':focus').textContent()).toBe('Add an agent');
    await expect(tools()).rejects.toThrow(/token/i);
    expect(review.statusOf(queued.approval_id)).toBe('rejected');

    await page.reload();
    await button(page, 'Agents for scripts').click();
    await expect.poll(() => page.getByRole('article').getByRole('heading').allTextContents()).toEqual(['Claude']);
  });
});
