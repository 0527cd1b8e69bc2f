import type { Page } from 'playwright-core';
import { beforeEach } from 'vitest';
import type { SiteFileInput } from '../../server/sites/registry/drivers.ts';
import type { TestAgent } from '../support/desk.ts';
import { deskInBrowser } from './desk-in-browser.ts';

/** For each test, a desk with that site and an agent called Claude. */
export function reviewDesk(siteFile: () => SiteFileInput) {
  const app = deskInBrowser();
  let agent: TestAgent;
  beforeEach(async () => {
    agent = await app.desk.addAgent(await app.desk.addSite(siteFile()), { name: 'Claude' });
  });

  return Object.assign(app, {
    call: (tool: string, input: Record<string, unknown>) => agent.call(tool, input),
    /** Answers the write's id. */
    async queue(tool: string, input: Record<string, unknown>): Promise<number> {
      const answer = await agent.call(tool, input);
      if (!answer.approval_id) throw new Error(`Nothing was queued: ${JSON.stringify(answer)}`);
      return answer.approval_id;
    },
    statusOf: (writeId: number) => app.desk.statusOf(writeId),
  });
}

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const openTitle = (page: Page) => page.getByRole('heading', { level: 2 }).first().textContent();

export async function openEditor(page: Page, by: string) {
  await button(page, by).click();
  await page.getByRole('dialog').locator('[data-autofocus]:focus').waitFor();
}
