import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { accessibilityFaults, lacksChromium, screenshot } from '../support/browser.ts';
import { readSettings } from '../support/spawn-entry.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { button } from './approvals-setup.ts';
import { emptyDesk, PLAIN_ADMIN_PAGES, shows } from './setup-desk.ts';

const MOST_TABS = 40;

const WORDS = {
  en: {
    language: 'English',
    logIn: 'Log in with WordPress',
    add: 'Add the site',
    working: 'Working.',
    finish: 'Go to Approvals',
    approve: 'Approve',
  },
  he: {
    language: 'עברית',
    logIn: 'התחברות דרך וורדפרס',
    add: 'הוספת האתר',
    working: 'החיבור פועל.',
    finish: 'מעבר לאישורים',
    approve: 'אישור',
  },
};

async function tabTo(page: Page, target: Locator, key = 'Enter') {
  await target.and(page.locator(':not(:disabled)')).waitFor();
  for (let tabs = 0; !(await target.evaluate((element) => element === document.activeElement)); tabs++) {
    expect(tabs).toBeLessThan(MOST_TABS);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press(key);
}

describe.skipIf(lacksChromium || lacksWordPress)(
  'from the first launch to an approved change, by keyboard at 900×560',
  () => {
    let wp: WordPress;
    beforeAll(async () => {
      wp = await startWordPress();
      wp.addPlugin(PLAIN_ADMIN_PAGES);
    });
    afterAll(() => wp?.close());
    const app = emptyDesk();

    it.each(['en', 'he'] as const)('in %s, on a computer set to the other language', async (language) => {
      const words = WORDS[language];
      const settingsFile = app.user.install('claude-desktop');
      const page = await app.open({ language: language === 'en' ? 'he' : 'en', width: 900, height: 560 });
      let steps = 0;
      async function look(name: string, shown: Locator) {
        await shown.waitFor();
        await expect
          .poll(() => page.evaluate(() => document.activeElement?.tagName), { message: name })
          .not.toBe('BODY');
        const screen = page.locator('main > div').last();
        expect(await screen.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
        await screenshot(page, `keyboard-${language}-${++steps}-${name}`);
        expect(await accessibilityFaults(page)).toEqual([]);
      }

      await look('language', button(page, words.language));
      await tabTo(page, button(page, words.language));
      await look('address', page.locator(`html[lang=${language}] input:focus`));
      await page.keyboard.type(`${wp.url}\n`);
      await look('login', button(page, words.logIn));
      const [tab] = await Promise.all([page.context().waitForEvent('page'), tabTo(page, button(page, words.logIn))]);
      await tab.locator('#user_login:focus').waitFor();
      await tab.locator('#user_login').fill('editor');
      await tab.locator('#user_pass').fill(wp.users.editor.loginPassword);
      await tab.keyboard.press('Enter');
      await tab.waitForURL(/wp-admin\/authorize-application/);
      await tab.locator('#approve').press('Enter');
      await tab.waitForURL(/authorised\/approved/);
      await tab.close();
      await look('checked', button(page, words.add).and(page.locator(':focus')));
      await page.keyboard.press('Enter');

      const claudeSwitch = page.getByRole('switch', { name: 'Claude Desktop' });
      await look('apps', page.getByText('Claude Desktop', { exact: true }));
      await tabTo(page, claudeSwitch, 'Space');
      await look('restart', page.getByRole('radiogroup'));
      const [{ env }] = Object.values<any>(readSettings(settingsFile).mcpServers);
      const claude = await connectAgent(app.desk.mcp, env.PANELDESK_TOKEN);
      const title = `שלום, ${language}`;
      await claude.call('save_record', { panel: 'posts', id: 1, fields: { title } });
      await shows(page, words.working);
      await look('working', page.getByRole('link', { name: words.finish }));
      await tabTo(page, page.getByRole('link', { name: words.finish }));
      await look('approvals', page.locator('ins').first());
      await tabTo(page, button(page, words.approve));
      await expect.poll(async () => (await wp.rest('GET', '/wp/v2/posts/1?context=edit')).title.raw).toBe(title);
      await look('approved', page.locator('main:not(:has(ins))'));
    });
  },
);
