import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { timeToOpen } from '../page-view.ts';
import { timeToShow } from '../screens.ts';
import type { Stage } from '../wide.ts';
import { HUNDRED_POSTS, queued, until } from './steps.ts';

const SCREENS = 'approvals inbox history activity content import library sites clients settings setup'.split(' ');
/** A screen with a list goes on to open its first item. */
const SETTLING_MS = 300;

export async function tourScreens(stage: Stage, page: Page) {
  const { desk, once } = stage;
  async function show(name: string, hash: string, selector: string) {
    await once(`Screen: ${name}`, () => timeToShow(page, { hash }, selector), Number);
    await sleep(SETTLING_MS);
  }
  for (const screen of SCREENS) await show(screen, `/${screen}`, 'h1');

  await show('the posts that lack an excerpt', '/content/missing_excerpt', 'main li');
  await once('Screen: searching the content, with the pause after typing', async () => {
    await page.locator('main input').first().fill('plan 1111');
    await page.locator('main mark').first().waitFor();
  });

  const bulk = await desk.agent.call('set_field', { ...HUNDRED_POSTS, field: 'title', value: 'A plan is approved' });
  await show('the table of 100 changes', `/approvals/${bulk.approval_id}`, 'main tbody');
  const single = await queued(stage, 30);
  await until(async () => (await desk.api.pages.view.query(single)).state === 'drawn');
  await page.evaluate((write) => void (location.hash = `/approvals/${write}`), single.write);
  await page.locator('input[value=page]').waitFor({ state: 'attached' });
  await once('Screen: the Page view', () => page.evaluate(timeToOpen), Number);
  await page.close();
}
