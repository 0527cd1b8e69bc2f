import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { accessibilityFaults, goTo, lacksChromium } from '../support/browser.ts';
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

  it('shows a message that arrives while its first answer is on the way', async () => {
    const page = await review.open({ route: '/history' });
    const [answered, delivery] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    await page.route('**/api/inbox.list', async (route) => {
      const response = await route.fetch();
      answered.resolve();
      await delivery.promise;
      await route.fulfill({ response });
    });
    await goTo(page, '/inbox');
    await answered.promise;
    await review.call('notify_admin', { message: 'Just in time' });
    // The count in the menu shows that the page has heard of it.
    await page.getByRole('link', { name: /^Inbox.*1/ }).waitFor();
    delivery.resolve();
    await expect
      .poll(() => page.getByRole('article').allInnerTexts())
      .toEqual([expect.stringContaining('Just in time')]);
  });
});
