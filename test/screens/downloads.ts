import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import type { Page } from 'playwright-core';
import { button } from './approvals-setup.ts';

/** The text of the file that the button saves. */
export async function downloaded(page: Page, label: string) {
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, label).click()]);
  return readFileSync(await download.path(), 'utf8');
}

export const rowsOf = (csv: string): Record<string, string>[] => parse(csv, { bom: true, columns: true });
