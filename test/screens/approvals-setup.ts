import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach } from 'vitest';
import type { SiteFileInput } from '../../server/sites/registry/drivers.ts';
import { buildRenderer, type PageOptions, startBrowser, type TestBrowser } from '../support/browser.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';

/** One browser for the file, and for each test an empty desk with that site and an agent called Claude. */
export function reviewDesk(siteFile: () => SiteFileInput) {
  let browser: TestBrowser;
  let rendererFolder: string;
  let desk: Desk;
  let agent: TestAgent;

  beforeAll(async () => {
    [browser, rendererFolder] = await Promise.all([startBrowser(), buildRenderer()]);
  });
  beforeEach(async () => {
    desk = await startDesk({ rendererFolder });
    agent = await desk.addAgent(await desk.addSite(siteFile()), { name: 'Claude' });
  });
  afterEach(async () => {
    try {
      await browser.finishTest();
    } finally {
      await desk.close();
    }
  });
  afterAll(() => browser?.close());

  return {
    get desk() {
      return desk;
    },
    get browser() {
      return browser;
    },
    open: (options?: PageOptions) => browser.open(desk.ui, options),
    call: (tool: string, input: Record<string, unknown>) => agent.call(tool, input),
    /** Answers the write's id. */
    async queue(tool: string, input: Record<string, unknown>): Promise<number> {
      const answer = await agent.call(tool, input);
      if (!answer.approval_id) throw new Error(`Nothing was queued: ${JSON.stringify(answer)}`);
      return answer.approval_id;
    },
    statusOf: (writeId: number) => desk.core.writes.stored.write(writeId).status,
  };
}

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const inDialog = (page: Page, name: string) =>
  page.getByRole('dialog').getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const openTitle = (page: Page) => page.getByRole('heading', { level: 2 }).first().textContent();
