import type { Page } from 'playwright-core';
import { beforeEach, expect, vi } from 'vitest';
import { accessibilityFaults, screenshot } from '../support/browser.ts';
import type { Desk } from '../support/desk.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { button } from './approvals-setup.ts';
import { deskInBrowser } from './desk-in-browser.ts';

/** For each test, an empty desk and a user with no AI app. */
export function emptyDesk() {
  const app = Object.assign(deskInBrowser(), { user: undefined as unknown as ReturnType<typeof scratchUser> });
  beforeEach(() => {
    app.user = scratchUser();
    for (const [name, value] of Object.entries(app.user.env)) vi.stubEnv(name, value);
    return () => {
      vi.unstubAllEnvs();
      app.user.remove();
    };
  });
  return app;
}

/** Nothing on the admin pages may load from elsewhere, or stand between the login and the page that was asked for. */
export const PLAIN_ADMIN_PAGES = `add_filter('admin_email_check_interval', '__return_zero');
  remove_action('admin_print_scripts', 'print_emoji_detection_script');`;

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
