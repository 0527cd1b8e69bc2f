import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { openHost } from '../../server/host/host.ts';
import { callsOf } from '../support/agent.ts';
import { accessibilityFaults, buildRenderer, lacksChromium, screenshot } from '../support/browser.ts';
import { scratchFolder } from '../support/scratch.ts';
import { readSettings } from '../support/spawn-entry.ts';
import { lacksRelease } from '../support/wordpress-template.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { button, inDialog } from './approvals-setup.ts';
import { checkAndAdd, emptyDesk, fill, inspect, PLAIN_ADMIN_PAGES, shows, typeAddress } from './setup-desk.ts';

// The host serves the screens as they are in the source, rather than those of the last build.
const screens = vi.hoisted(() => ({ folder: '' }));
vi.mock('../../server/common/layout.ts', async (original) => ({
  ...(await original<object>()),
  get rendererFolder() {
    return screens.folder;
  },
}));

// Only WordPress before 7.0 refuses a plain http:// address to return to.
const releases = lacksRelease('oldest') ? (['newest'] as const) : (['newest', 'oldest'] as const);

describe.skipIf(lacksChromium || lacksWordPress).each(releases)(
  'the first launch, with the %s WordPress',
  (release) => {
    let wp: WordPress;
    beforeAll(async () => {
      wp = await startWordPress({ release, environment: 'production' });
      wp.addPlugin(PLAIN_ADMIN_PAGES);
    });
    afterAll(() => wp?.close());
    const app = emptyDesk();

    async function logInAtWordPress(page: Page, opener: string) {
      const [tab] = await Promise.all([page.context().waitForEvent('page'), button(page, opener).click()]);
      // The form moves the focus by itself shortly after it loads.
      await tab.locator('#user_login:focus').waitFor();
      await tab.locator('#user_login').fill('editor');
      await tab.locator('#user_pass').fill(wp.users.editor.loginPassword);
      await tab.locator('#wp-submit').click();
      await tab.waitForURL(/wp-admin\/authorize-application/);
      return tab;
    }

    const statusWith = async (password: string) =>
      (
        await fetch(`${wp.url}/?rest_route=/wp/v2/users/me`, {
          headers: { authorization: `Basic ${btoa(`editor:${password}`)}` },
        })
      ).status;

    /** Adds the site, and answers the password that the browser saw. */
    async function approveAtWordPress(page: Page, ui: string) {
      const tab = await logInAtWordPress(page, 'Log in with WordPress');
      if (release === 'oldest') {
        await shows(page, 'cannot hand the password to Paneldesk');
        await screenshot(page, 'setup-must-paste');
        await tab.locator('#approve').click();
        const password = await tab.locator('#new-application-password-value').inputValue();
        await fill(page, { 'WordPress user name': 'editor', 'Application password': password });
        await checkAndAdd(page);
        return password;
      }
      const [returned] = await Promise.all([
        tab.waitForRequest((request) => new URL(request.url()).searchParams.has('password')),
        tab.locator('#approve').click(),
      ]);
      await shows(tab, 'WordPress has approved Paneldesk');
      expect(tab.url()).toBe(`${new URL(ui).origin}/authorised/approved`);
      await shows(page, 'Logged in as editor');
      // Whatever the browser's history kept opens nothing: neither the link nor the password in it.
      const travelled = new URL(returned.url()).searchParams.get('password')!;
      expect(await statusWith(travelled)).toBe(401);
      expect((await fetch(returned.url())).url).toMatch(/\/authorised\/expired$/);
      await tab.close();
      await button(page, 'Add the site').click();
      return travelled;
    }

    it('goes from an empty data folder to an edit that is approved and undone', async () => {
      const home = scratchFolder('first launch');
      const settingsFile = app.user.install('claude-desktop');
      screens.folder = await buildRenderer();
      const server = await openHost({ role: 'foreground', home: home.path, port: 0 });
      const claude = new Client({ name: 'claude', version: '1' });
      onTestFinished(async () => {
        await claude.close();
        await server.close();
        home.remove();
      });
      const page = await app.open({}, server.ui);
      await page.getByRole('heading', { name: 'Welcome to Paneldesk' }).waitFor();
      await typeAddress(page, `${new URL(wp.url).host}/hello-world/`);

      const travelled = await approveAtWordPress(page, server.ui);
      await page.getByRole('switch', { name: 'Claude Desktop' }).press('Space');
      await shows(page, 'Quit Claude Desktop completely');
      const [entry] = Object.values<any>(readSettings(settingsFile).mcpServers);
      await claude.connect(new StdioClientTransport({ ...entry, env: { ...app.user.env, ...entry.env } }));
      await claude.listTools();
      await shows(page, 'Working.');

      const title = async () => (await wp.rest('GET', '/wp/v2/posts/1?context=edit')).title.raw;
      await callsOf(claude).call('save_record', { panel: 'posts', id: 1, fields: { title: 'שלום, עולם' } });
      await page.getByRole('link', { name: 'Go to Approvals' }).click();
      await page.locator('ins', { hasText: 'שלום' }).waitFor();
      expect(await title()).toBe('Hello world!');
      await button(page, 'Approve').click();
      await expect.poll(title).toBe('שלום, עולם');
      await page.getByRole('link', { name: 'History' }).first().click();
      await button(page, 'Undo').click();
      await inDialog(page, 'Undo').click();
      await expect.poll(title).toBe('Hello world!');

      const kept = readdirSync(home.path, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
      expect(kept.filter((file) => readFileSync(join(file.parentPath, file.name)).includes(travelled))).toEqual([]);
    });

    it.skipIf(release === 'oldest')('says when the user declines, and takes a pasted password instead', async () => {
      const page = await app.open();
      await inspect(page, app.desk, 'setup-address');
      await typeAddress(page, `${wp.url}/wp-admin/edit.php?post_type=page`);
      const tab = await logInAtWordPress(page, 'Log in with WordPress');
      await shows(page, 'Waiting for you to approve');
      await inspect(page, app.desk, 'setup-wordpress');
      await tab.locator('#reject').click();
      await shows(tab, 'Nothing was connected');
      await shows(page, 'was not approved in WordPress');

      await button(page, /Paste an application password/).click();
      await fill(page, { 'WordPress user name': 'editor', 'Application password': wp.users.editor.loginPassword });
      await page.keyboard.press('Enter');
      await shows(page, /It needs an application password/);
      await inspect(page, app.desk, 'setup-paste');

      const opened = page.context().waitForEvent('page');
      await button(page, 'Make a password in WordPress').click();
      const second = await opened;
      await second.waitForURL(/authorize-application/);
      await second.locator('#approve').click();
      await fill(page, {
        'Application password': await second.locator('#new-application-password-value').inputValue(),
      });
      await checkAndAdd(page);
      expect(await app.desk.api.sites.list.query()).toMatchObject([{ name: 'Test site', url: wp.url }]);
    });

    it('names the switch when application passwords are off, before any browser is opened', async () => {
      const turnOn = wp.addPlugin(`add_filter('wp_is_application_passwords_available', '__return_false', 20);
      add_action('rest_api_init', fn() => register_rest_route('wordfence/v1', '/x', ['callback' => 'time', 'permission_callback' => '__return_true']));`);
      onTestFinished(turnOn);
      const page = await app.open({ language: 'he', theme: 'dark' });
      await typeAddress(page, wp.url);
      await shows(page, /סיסמאות אפליקציה כבויות.*Wordfence: All Options/);
      await expect(app.desk.api.setup.authorise.mutate({ url: wp.url, port: 1 })).rejects.toThrow(/switched off/);
      expect(await accessibilityFaults(page)).toEqual([]);
    });
  },
);
