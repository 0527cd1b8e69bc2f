import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { authorisationsOf } from '../../server/api/sites/authorised.ts';
import { newPasswordName } from '../../server/sites/wordpress/login/own-password.ts';
import { goTo, lacksChromium, screenshot } from '../support/browser.ts';
import { freePort, listenOnLoopback } from '../support/scratch.ts';
import { startRelay } from '../support/relay.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { button, inDialog } from './approvals-setup.ts';
import { emptyDesk, fill, input, inspect, shows, typeAddress } from './setup-desk.ts';

const SMALL = { width: 900, height: 560 };
const USUAL_PASSWORD = 'abcdEFGH1234ijklMNOP5678';

/** As the old plugin does: it tries the header as a usual login, and hands the error on to the API. */
const BASIC_AUTH = `add_filter('determine_current_user', function ($id) {
  static $busy = false;
  if ($id || $busy || empty($_SERVER['PHP_AUTH_USER'])) return $id;
  $busy = true;
  $GLOBALS['tried_login'] = wp_authenticate($_SERVER['PHP_AUTH_USER'], $_SERVER['PHP_AUTH_PW']);
  $busy = false;
  return is_wp_error($GLOBALS['tried_login']) ? null : $GLOBALS['tried_login']->ID;
}, 20);
add_filter('rest_authentication_errors', fn($error) => is_wp_error($GLOBALS['tried_login'] ?? null) ? $GLOBALS['tried_login'] : $error);`;

async function pasteLogin(page: Page, password: string) {
  await button(page, /Paste an application password/).click();
  await fill(page, { 'WordPress user name': 'admin', 'Application password': password });
  await page.keyboard.press('Enter');
}

describe.skipIf(lacksChromium || lacksWordPress)("a WordPress site's true state", () => {
  let wp: WordPress;
  let made = 0;
  beforeAll(async () => {
    wp = await startWordPress();
    await wp.sql('UPDATE wp_users SET user_pass = MD5(?)', [USUAL_PASSWORD]);
  });
  afterAll(() => wp?.close());
  const app = emptyDesk();

  const PASSWORDS = '/wp/v2/users/me/application-passwords';
  const newPassword = (name = `${newPasswordName()} ${++made}`) => wp.rest('POST', PASSWORDS, { name });
  const passwordIds = async () => (await wp.rest('GET', PASSWORDS)).map(({ uuid }) => uuid);
  const addSite = (more = {}) => app.desk.addSite(wp.siteFile('admin', { name: 'blog', ...more }));

  it('is connected after a restart, on a card with its icon, user, apps, waiting changes and copy', async () => {
    onTestFinished(
      wp.addPlugin(`add_action('wp_head', fn() => print '<link rel="icon" href="/wp-includes/images/w-logo-blue.png">');
      add_filter('template_include', function () { wp_head(); exit; });`),
    );
    const agent = await app.desk.addAgent(await addSite());
    await agent.call('save_record', { panel: 'posts', id: 1, fields: { title: 'Waiting' } });
    app.user.install('cursor');
    await app.desk.api.clients.connect.mutate({ site: 'blog', client: 'cursor' });
    await app.desk.restart();
    const page = await app.open(SMALL);
    await expect.poll(() => app.desk.core.sites.named('blog').health.state).toBe('online');
    await goTo(page, '/sites');
    const card = page.getByRole('article', { name: 'blog' });
    await wp.sql(`INSERT INTO wp_posts (post_title, post_date, post_date_gmt, post_modified, post_modified_gmt,
      post_content, post_excerpt, to_ping, pinged, post_content_filtered)
      SELECT seq, NOW(), NOW(), NOW(), NOW(), '', '', '', '', '' FROM seq_1_to_250`);
    const holdBack = (condition: string) =>
      wp.addPlugin(`add_filter('rest_prepare_post', function ($answer, $post) {
        while (${condition} && file_exists(__FILE__)) { usleep(50000); clearstatcache(); }
        return $answer;
      }, 10, 2);`);
    const holds = [holdBack('true'), holdBack(`$post->ID == 1 && isset($answer->data['content'])`)];
    app.desk.core.mirrors.start();
    try {
      await card.getByText(/^Still reading, \d+ so far/).waitFor();
      holds.shift()!();
      await card.getByText(/^Read [12]\d\d of 2\d\d items · [\d.]+ [kM]B/).waitFor();
      expect(Number(await card.getByRole('progressbar').getAttribute('aria-valuenow'))).toBeLessThan(100);
      await screenshot(page, 'sites-syncing');
    } finally {
      for (const letGo of holds) letGo();
    }
    for (const fact of [/^Connected$/, /^admin$/, /^Cursor and one script$/, /^One change$/, /^All \d+ items · .*\d/])
      await card.getByText(fact).waitFor();
    await card.locator('img[src^="data:image/png"]').waitFor();
    await inspect(page, app.desk, 'sites-card');
  });

  it('asks on every screen to log in again once the password is revoked, and then sends what waited', async () => {
    const { uuid, password } = await newPassword();
    const agent = await app.desk.addAgent(await addSite({ password }));
    const { approval_id: write } = await agent.call('save_record', {
      panel: 'posts',
      id: 1,
      fields: { title: 'Later' },
    });
    await wp.rest('DELETE', `${PASSWORDS}/${uuid}`);
    await app.desk.approve(write);
    const page = await app.open(SMALL);
    const remedy = page.getByRole('status').getByRole('link', { name: 'Log in again' });
    for (const route of ['/approvals', '/import', '/history', '/sites']) {
      await goTo(page, route);
      await remedy.waitFor();
      expect(await page.getByText('connection is back').count()).toBe(0);
    }
    await shows(page, /^Logged out$/);
    await inspect(page, app.desk, 'sites-logged-out');
    await remedy.click();
    await button(page, 'Log in again').waitFor();
    expect(await page.getByText('Logged in as').count()).toBe(0);
    await pasteLogin(page, (await newPassword()).password);
    await button(page, 'Save the changes').click();
    await expect.poll(() => app.desk.statusOf(write)).toBe('applied');
    await remedy.waitFor({ state: 'detached' });
  });

  it('works, and takes a new login, while only its database is down', async () => {
    const relay = await startRelay(wp.database.port);
    const database = { ...wp.database, port: relay.port };
    await addSite({ database });
    await relay.close();
    await app.desk.restart();
    const page = await app.open({ ...SMALL, route: '/sites' });
    await shows(page, 'Only SQL questions are affected');
    await button(page, 'Check again').click();
    await shows(page, 'The database login failed');
    await shows(page, /^Connected$/);
    await expect.poll(() => page.locator(':focus').textContent()).toBe('Check again');
    await inspect(page, app.desk, 'sites-database-down');

    await page.getByRole('link', { name: 'Change login or details' }).click();
    await input(page, 'Database password').waitFor();
    const dots = () => input(page, 'Database password').getAttribute('placeholder');
    await fill(page, { Port: await freePort() });
    expect(await dots()).toBeNull();
    await fill(page, { Port: database.port });
    expect(await dots()).toContain('•');
    const { password } = await newPassword();
    await pasteLogin(page, password);
    await shows(page, 'The site works, but its database does not');
    await button(page, 'Save the changes').click();
    await shows(page, 'Only SQL questions are affected');
    expect(app.desk.core.sites.named('blog').file).toMatchObject({ password, database });
    await expect(addSite({ name: 'new', database })).rejects.toThrow(/database/i);
  });

  it('says that its database was lost with the key, and that closing a table closes SQL only', async () => {
    const agent = await app.desk.addAgent(await addSite({ database: wp.database }), { sql: true });
    const page = await app.open({ ...SMALL, route: '/sites/1/access' });
    await page.getByRole('switch', { name: 'SQL may read wp_comments' }).press('Space');
    await shows(page, 'Closed to SQL by you');
    await shows(page, 'These switches close SQL only');
    await agent.fail('db_query', { sql: 'SELECT comment_ID FROM wp_comments' });
    await page.close();

    rmSync(join(app.desk.home, 'secrets.key'));
    await app.desk.restart();
    const next = await app.open({ ...SMALL, route: '/sites' });
    await shows(next, 'Its details were lost with the key');
    await next.getByRole('link', { name: 'Log in again' }).first().click();
    await shows(next, 'database connection was lost with it');
    await button(next, /Paste an application password/).click();
    expect(await input(next, 'Database name').inputValue()).toBe('');
    await screenshot(next, 'sites-key-lost');
  });

  it('revokes its own password when it is replaced, removed or abandoned, and no other', async () => {
    const [first, second, byHand] = [await newPassword(), await newPassword(), await newPassword('My scripts')];
    await addSite({ password: first.password });
    const file = wp.siteFile('admin', { name: 'blog', password: second.password });
    await app.desk.api.sites.add.mutate({ file, replacing: 'blog' });
    expect(await passwordIds()).not.toContain(first.uuid);
    await addSite({ name: 'shared', password: second.password });
    await addSite({ name: 'own', password: byHand.password });
    for (const site of ['shared', 'own']) await app.desk.api.sites.remove.mutate({ site });
    const kept = await passwordIds();
    expect(kept).toEqual(expect.arrayContaining([second.uuid, byHand.uuid]));

    const page = await app.open({ route: '/setup' });
    await typeAddress(page, wp.url);
    await shows(page, 'This site is already here, as “blog”');
    await pasteLogin(page, (await newPassword()).password);
    await shows(page, 'The connection works');
    await page.getByRole('link', { name: 'Inbox' }).click();
    await shows(page, 'No messages');
    await page.goBack();
    expect(await input(page, 'WordPress user name').inputValue()).toBe('admin');
    await button(page, 'Start over').click();
    await expect.poll(passwordIds).toEqual(kept);

    const approve = async (id: string) =>
      authorisationsOf(app.desk.core).answer(id, { user: 'admin', password: (await newPassword()).password });
    const begin = async () => (await app.desk.api.setup.authorise.mutate({ url: wp.url, port: 1 })).id!;
    const [late, unsaved] = [await begin(), await begin()];
    await app.desk.api.setup.abandon.mutate({ id: late });
    await approve(late);
    await expect.poll(passwordIds).toEqual(kept);
    await approve(unsaved);
    expect(await passwordIds()).toHaveLength(kept.length + 1);
    await page.close();
    await app.desk.restart();
    await expect.poll(passwordIds).toEqual(kept);

    const sites = await app.open({ route: '/sites' });
    await button(sites, 'More actions').click();
    await sites.getByRole('menuitem', { name: 'Remove from Paneldesk' }).click();
    await inDialog(sites, 'Remove from Paneldesk').click();
    await shows(sites, '“blog” was removed.');
    expect(await passwordIds()).toEqual(kept.filter((id) => id !== second.uuid));
  });

  it.each([
    [
      'a theme prints a script first',
      `echo '<script>var a = {"b": [1]};</script>';`,
      undefined,
      'The connection works',
    ],
    ['the Basic Auth plugin is on', BASIC_AUTH, undefined, /JSON Basic Authentication/],
    ['the usual password has 24 characters', '', USUAL_PASSWORD, /not the one you log in with/],
  ])('gives the true cause when %s', async (_case, plugin, password, cause) => {
    onTestFinished(wp.addPlugin(plugin));
    const page = await app.open(SMALL);
    await typeAddress(page, wp.url);
    await pasteLogin(page, password ?? wp.siteFile('admin').password);
    await shows(page, cause);
    expect(await page.getByText(/Problem: WordPress accepts/).count()).toBe(0);
  });

  it('names WordPress.com where a stand-in for it has no API', async () => {
    const hosted = createServer(({ url }, response) =>
      response
        .writeHead(url!.includes('wp-json') ? 404 : 200, { 'host-header': 'WordPress.com' })
        .end('<html>A blog</html>'),
    );
    const port = await listenOnLoopback(hosted);
    onTestFinished(() => void hosted.close());
    const page = await app.open();
    await typeAddress(page, `http://127.0.0.1:${port}`);
    await shows(page, 'is hosted by WordPress.com');
    await expect(addSite({ url: `http://127.0.0.1:${port}` })).rejects.toThrow(/hosted by WordPress.com/);
  });
});
