import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityFaults, lacksChromium } from '../support/browser.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, reviewDesk } from './approvals-setup.ts';

describe.skipIf(lacksChromium)('the inbox', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const review = reviewDesk(() => site.tokenFile());

  it('shows a message as it arrives, as plain text, until it is marked as read', async () => {
    const page = await review.open({ route: '/inbox' });
    await page.getByText('No messages').waitFor();
    const message = 'סיימתי.\n<img src="https://pictures.example/a.png"> <b>Done</b>';
    await review.call('notify_admin', { message });
    const card = page.getByRole('article');
    await card.getByText('New', { exact: true }).waitFor();
    expect(await card.innerText()).toContain(message);
    expect(await card.locator('img, b').count()).toBe(0);
    expect(await accessibilityFaults(page)).toEqual([]);

    await button(page, 'Mark all as read').click();
    await card.getByText('New', { exact: true }).waitFor({ state: 'detached' });
    expect(review.desk.core.inbox.unread()).toBe(0);
  });
});
