import { describe, expect, it } from 'vitest';
import { goTo, lacksChromium } from '../support/browser.ts';
import { emptyDesk } from './setup-desk.ts';

describe.skipIf(lacksChromium)('a screen that is opened just as the server stops', () => {
  const fixture = emptyDesk();

  it('says so in plain words, and opens on trying again, with all its styles', async () => {
    const page = await fixture.open({ route: '/inbox' });
    await page.getByText('No messages').waitFor();
    const refused: string[] = [];
    await page.route('**/assets/**', (route) => {
      refused.push(route.request().resourceType());
      return route.abort('connectionrefused');
    });
    await goTo(page, '/activity');
    const alert = page.getByRole('alert').filter({ hasText: 'Paneldesk did not answer' });
    await alert.waitFor();
    expect(refused).toContain('script');
    expect(refused).not.toContain('stylesheet');

    await page.unrouteAll({ behavior: 'wait' });
    await alert.getByRole('button', { name: 'Try again' }).click();
    await page.getByRole('heading', { name: 'Activity' }).waitFor();
  });
});
