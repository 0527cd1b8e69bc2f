import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, expect, vi } from 'vitest';
import {
  accessibilityFaults,
  buildRenderer,
  type PageOptions,
  screenshot,
  startBrowser,
  type TestBrowser,
} from '../support/browser.ts';
import { type Desk, startDesk } from '../support/desk.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { button } from './approvals-setup.ts';

/** One browser for the file, and for each test an empty data folder and a user with no AI app. */
export function emptyDesk() {
  let browser: TestBrowser;
  let rendererFolder: string;
  const fixture = {
    desk: undefined as unknown as Desk,
    user: undefined as unknown as ReturnType<typeof scratchUser>,
    open: (options?: PageOptions, ui?: string) => browser.open(ui ?? fixture.desk.ui, options),
  };
  beforeAll(async () => {
    [browser, rendererFolder] = await Promise.all([startBrowser(), buildRenderer()]);
  });
  beforeEach(async () => {
    fixture.user = scratchUser();
    fixture.desk = await startDesk({ rendererFolder });
    for (const [name, value] of Object.entries(fixture.user.env)) vi.stubEnv(name, value);
  });
  afterEach(async () => {
    try {
      await browser.finishTest();
    } finally {
      await fixture.desk.close();
      vi.unstubAllEnvs();
      fixture.user.remove();
    }
  });
  afterAll(() => browser?.close());
  return fixture;
}

export const input = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());
export const shows = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** At a first launch, keeps the language that is shown. */
export async function typeAddress(page: Page, address: string) {
  const question = page.getByRole('heading', { name: 'Choose a language' });
  await question.or(page.getByRole('textbox')).waitFor();
  if (await question.isVisible()) await page.keyboard.press('Enter');
  await page.getByRole('textbox').fill(address);
  await page.getByRole('textbox').press('Enter');
}

export async function fill(page: Page, values: Record<string, string | number>) {
  for (const [label, value] of Object.entries(values)) await input(page, label).fill(String(value));
}

export async function checkAndAdd(page: Page) {
  await button(page, /^Check/).click();
  await button(page, 'Add the site').click();
  await page.getByRole('heading', { name: /is connected/ }).waitFor();
}

/** Runs axe on what is shown, in the page's own language and theme. With PANELDESK_SCREENSHOTS, on all four, and saves them. */
export async function inspect(page: Page, desk: Desk, name: string) {
  expect(await accessibilityFaults(page)).toEqual([]);
  if (!process.env.PANELDESK_SCREENSHOTS) return;
  const size = page.viewportSize()!;
  for (const language of ['he', 'en'] as const) {
    for (const theme of ['dark', 'light'] as const) {
      await desk.api.settings.set.mutate({ language, theme });
      await page.locator(`html[lang=${language}][data-mantine-color-scheme=${theme}]`).waitFor();
      for (const width of [1024, 1600]) {
        await page.setViewportSize({ width, height: width === 1024 ? 768 : 1200 });
        await screenshot(page, `${name}-${language}-${theme}-${width}`);
      }
      if (language === 'he' && theme === 'dark') expect(await accessibilityFaults(page)).toEqual([]);
    }
  }
  await desk.api.settings.set.mutate({ language: 'system', theme: 'system' });
  await page.setViewportSize(size);
}
