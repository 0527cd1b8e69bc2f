import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getToolUiResourceUri, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge';
import type { Browser } from 'playwright-core';
import { build } from 'rolldown';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { cardFile } from '../../server/common/layout.ts';
import { accessibilityFaults, lacksChromium, launchChromium, screenshot } from '../support/browser.ts';
import type { TestAgent } from '../support/desk.ts';
import { lacks } from '../support/programs.ts';
import { useNewsroom } from '../writes/newsroom.ts';

const room = useNewsroom();

describe.skipIf(lacksChromium || lacks('the build (npm run build)', existsSync(cardFile)))('the card in a chat', () => {
  let browser: Browser;
  let host: string;
  beforeAll(async () => {
    browser = await launchChromium();
    const input = join(import.meta.dirname, 'card-host.ts');
    const built = await build({ input, platform: 'browser', write: false, output: { codeSplitting: false } });
    host = built.output[0].code;
  });
  afterAll(() => browser?.close());

  async function chat({ client }: TestAgent, name: string, input: any, context: object = { locale: 'en-GB' }) {
    const uri = getToolUiResourceUri((await client.listTools()).tools.find((tool) => tool.name === name)!)!;
    const [resource] = (await client.readResource({ uri })).contents as any[];
    expect(resource.mimeType).toBe(RESOURCE_MIME_TYPE);
    const result = await client.callTool({ name, arguments: input });
    const page = await browser.newPage({ viewport: { width: 640, height: 560 } });
    const [asked, faults]: string[][] = [[], []];
    page.on('pageerror', ({ message }) => faults.push(message)).on('request', (request) => faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.exposeFunction('mcp', (method: string, params: object) => (asked.push(method), client[method](params)));
    await page.addScriptTag({ content: host, type: 'module' });
    await page.waitForFunction('window.showCard');
    await page.evaluate((args) => (window as any).showCard(...args), [resource.text, input, result, context]);
    const answer = JSON.parse((result.content as any)[0].text);
    return { page, card: page.frameLocator('iframe'), result, answer, asked };
  }

  it('shows the diff, follows the write to its undo, opens its link, and has no way to approve', async () => {
    const filler = '<p>Some words that stay as they are.</p>'.repeat(500);
    const article = await room.article(`${filler}<p>Open on <b>Monday</b> mornings.</p>${filler}`);
    const edits = [{ find: 'Monday', replace: 'Tuesday' }];
    const { page, card, result, answer, asked } = await chat(await room.agent(), 'edit_text', {
      ...article,
      field: 'body',
      edits,
    });
    expect(result).toEqual({ content: [{ type: 'text', text: expect.any(String) }] });
    await card.getByText('Waiting for your review').waitFor();
    expect(await card.locator('del, ins').allTextContents()).toEqual(['Monday', 'Tuesday']);
    expect(await card.locator('dd').textContent()).toMatch(/^….{0,60}Open on MondayTuesday mornings\..{0,60}…$/s);
    await screenshot(page, 'card-en');

    expect(await card.locator('button, a, input').allTextContents()).toEqual(['Review in Paneldesk']);
    await card.getByRole('button').press('Enter');
    await expect.poll(() => page.evaluate('opened')).toEqual([answer.review_url]);
    await card.getByText(answer.review_url).waitFor();
    expect(await room.statuses(answer)).toEqual(['pending']);

    await room.desk.approve(answer.approval_id);
    await card.getByText('Applied', { exact: true }).waitFor();
    const check = { writeId: answer.approval_id, appliedAt: Date.now(), looks: 9, dueAt: null, sampled: 1, total: 1 };
    const cached = { address: room.site.url, cause: 'cache' } as const;
    room.desk.core.pages.sightings.note(check, new Map([[(await room.change(answer)).id, cached]]));
    await card.getByText('Visitors do not see it yet.').waitFor();
    await room.desk.api.history.undo.mutate({ writes: [answer.approval_id] });
    await card.getByText('Undone').waitFor();
    expect(new Set(asked)).toEqual(new Set(['readResource']));
  });

  it("speaks Hebrew in the chat's theme, keeps a site's text as text, and counts what it leaves out", async () => {
    const hostile = '<img src=x onerror=alert(1)> כותרת חדשה';
    const articles = await Promise.all([1, 2, 3, 4, 5].map(() => room.article()));
    await room.colleagueSets(articles[0]!, 'title', hostile);
    const input = { panel: 'articles', field: 'summary', ids: articles.map(({ id }) => id), value: 'תקציר חדש לכתבה' };
    const { page, card, answer } = await chat(await room.agent(), 'set_field', input, { locale: 'he', theme: 'dark' });
    await card.getByText('שינויים נוספים: 2').waitFor();
    await card.locator('html[dir=rtl][data-theme=dark]').waitFor();
    await room.desk.api.approvals.reject.mutate({ writes: [answer.approval_id], reason: hostile });
    await card.getByText('נדחה').waitFor();
    await card.getByText(`הסיבה: ${hostile}`).waitFor();
    expect(await card.locator('img').count()).toBe(0);
    await screenshot(page, 'card-he');
    expect(await accessibilityFaults(page.frames()[1] as any)).toEqual([]);
  });

  it('claims no state once it cannot ask, and still has the link', async () => {
    const agent = await room.agent();
    const { card } = await chat(agent, 'delete_record', await room.article());
    await card.getByText('Deletion').waitFor();
    await room.desk.api.agents.revoke.mutate({ agent: agent.id });
    await card.getByText('See its state in Paneldesk').waitFor();
    expect(await card.getByRole('button').textContent()).toBe('Open in Paneldesk');
  });

  it('takes no room for a dry run', async () => {
    const input = { ...(await room.article()), fields: { title: 'Only tried' }, __dry_run: true };
    const { page, asked } = await chat(await room.agent(), 'save_record', input);
    await expect.poll(() => page.locator('iframe').evaluate((frame) => frame.style.height)).toBe('0px');
    expect(asked).toEqual([]);
  });
});

it("tells an agent nothing of another's write", async () => {
  const [agent, other] = [await room.agent(), await room.agent()];
  const { approval_id: id } = await agent.call('save_record', { ...(await room.article()), fields: { title: 'Own' } });
  for (const uri of [`paneldesk://writes/${id}`, `paneldesk://writes/${id}/diff`]) {
    expect((await agent.client.readResource({ uri })).contents).toHaveLength(1);
    await expect(other.client.readResource({ uri })).rejects.toThrow('no such resource');
  }
});
