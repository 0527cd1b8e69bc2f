import { createServer, request } from 'node:http';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { PROXY_VARIABLES } from '../../server/common/network/choose-proxy.ts';
import { stopDemoSite } from '../../server/host/demo-site.ts';
import { goTo, lacksChromium } from '../support/browser.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { freePort, listenOnLoopback } from '../support/scratch.ts';
import { lacksSshd, startSshd } from '../support/sshd.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button } from './approvals-setup.ts';
import { checkAndAdd, emptyDesk, fill, input, inspect, shows, typeAddress } from './setup-desk.ts';

describe.skipIf(lacksChromium)('adding a site, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn({ mariadb: !lacksMariaDb })));
  afterAll(() => site?.close());
  const app = emptyDesk();

  it('connects by token, after a wrong address and a wrong token', async () => {
    const page = await app.open();
    await typeAddress(page, 'dana@example.com');
    await shows(page, 'That is not a web address');
    await typeAddress(page, `127.0.0.1:${await freePort()}`);
    await shows(page, 'refused the connection');
    await typeAddress(page, `${new URL(site.url).host}/articles/3`);

    await button(page, 'Check the connection').click();
    await shows(page, 'Fill this in.');
    await input(page, 'Token').and(page.locator(':focus')).waitFor();
    await button(page, /ready message/).click();
    await shows(page, 'INSERT INTO CRM_adminPanel_mcp_tokens');
    await inspect(page, app.desk, 'setup-message');
    await page.keyboard.press('Escape');
    // The dialog hands the focus back a moment after it closes.
    await button(page, /ready message/)
      .and(page.locator(':focus'))
      .waitFor();

    await fill(page, { Token: 'two words' });
    await page.keyboard.press('Enter');
    await shows(page, '“Token” is not valid. It has a space');
    await fill(page, { Token: 'mistyped', 'Name in Paneldesk': 'חדשות' });
    await page.keyboard.press('Enter');
    await shows(page, 'does not accept the token');
    await fill(page, { Token: ` ${site.tokens.withoutSql} ` });
    await page.keyboard.press('Enter');
    await shows(page, 'Ask for a token with db_query');
    await shows(page, 'Some panels make an empty record');
    await inspect(page, app.desk, 'setup-token');
    expect(await app.desk.api.sites.list.query()).toEqual([]);
    await button(page, 'Add the site').click();
    await shows(page, 'No AI app was found');
    await inspect(page, app.desk, 'setup-no-apps');
    expect(await app.desk.api.sites.list.query()).toMatchObject([{ name: 'חדשות', url: site.url }]);
  });

  it('asks which system it is when the site shows neither', async () => {
    const other = createServer((_request, response) => response.end('<h1>A shop</h1>'));
    const port = await listenOnLoopback(other);
    onTestFinished(() => void other.close());
    const page = await app.open();
    await typeAddress(page, `127.0.0.1:${port}`);
    await shows(page, 'Which system is this site built with?');
    await inspect(page, app.desk, 'setup-unknown');
    await button(page, 'WIZZO').click();
    expect(await input(page, 'Token').inputValue()).toBe('');
  });

  it("finds a site that only the office's proxy knows, and says when the proxy wants a login", async () => {
    // Whatever it is asked for, it connects only to the stand-in.
    const proxy = createServer(({ url, method, headers }, response) => {
      if (!headers['proxy-authorization']) return void response.writeHead(407).end();
      const onward = url!.replace(/^http:\/\/[^/]+/, site.url);
      request(onward, { method }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ).end();
    });
    const port = await listenOnLoopback(proxy);
    onTestFinished(() => void proxy.close());
    for (const name of [...PROXY_VARIABLES, 'PANELDESK_PROXY']) vi.stubEnv(name, '');
    const page = await app.open();
    vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${port}`);
    await typeAddress(page, 'http://news.test');
    await shows(page, /proxy.*login/);
    vi.stubEnv('HTTP_PROXY', `http://dana:secret@127.0.0.1:${port}`);
    await typeAddress(page, 'http://news.test');
    expect(await input(page, 'Token').inputValue()).toBe('');
  });

  it('sends no token over plain HTTP until that is chosen', async () => {
    const page = await app.open();
    // The stand-in again, under a spelling that is not taken for this machine.
    await typeAddress(page, site.url.replace('127.0.0.1', '[::ffff:127.0.0.1]'));
    const token = await site.addToken();
    const uses = () => site.sql('SELECT last_used_at AS at FROM CRM_adminPanel_mcp_tokens WHERE token = ?', [token]);
    await fill(page, { Token: token });
    await page.keyboard.press('Enter');
    await shows(page, 'Tick this, or change the address.');
    await inspect(page, app.desk, 'setup-plain-http');
    expect(await uses()).toEqual([{ at: null }]);
    await page.getByRole('checkbox', { name: /without encryption/ }).check();
    await checkAndAdd(page);
    expect(app.desk.core.sites.list()[0]!.file.allowPlainHttp).toBe(true);
    expect(await uses()).toEqual([{ at: expect.any(String) }]);
  });

  it.skipIf(lacksMariaDb || lacksSshd)('connects by panels through SSH, and explains a changed host key', async () => {
    const sshd = await startSshd();
    onTestFinished(() => sshd.close());
    const { host, port, user, keyFile, hostKey } = sshd.settings;
    const database = site.database!;
    const page = await app.open();
    await page.evaluate((path) => void (window.paneldesk = { chooseFile: async () => path } as any), keyFile);
    await typeAddress(page, `${site.url}/admin/`);
    await page.getByText('With the site’s database').click();
    const throughSsh = page.getByRole('switch', { name: 'Connect through SSH' });
    expect((await throughSsh.boundingBox())!.y).toBeLessThan((await input(page, 'Port').boundingBox())!.y);
    await throughSsh.check();
    await button(page, 'Choose…').click();
    await fill(page, {
      'Your admin number': site.adminId,
      Port: database.port,
      'Database name': database.name,
      'Database user': database.user,
      'Database password': database.password,
      'SSH server': host,
      'SSH port': port,
      'SSH user': user,
    });
    await page.getByRole('switch', { name: 'Reach the admin panels' }).check();
    await button(page, 'Check the connection').click();
    await shows(page, hostKey);
    await inspect(page, app.desk, 'setup-panels');
    await button(page, 'Yes, trust this server').click();
    await button(page, 'Add the site').click();
    await page.getByRole('heading', { name: /is connected/ }).waitFor();
    const saved = () => app.desk.core.sites.list()[0]!.file;
    expect(saved()).toMatchObject({ admin: { throughSsh: true }, database: { ssh: { hostKey, keyFile } } });

    await sshd.changeHostKey();
    await goTo(page, '/sites');
    await button(page, 'Check again').click();
    await shows(page, 'not by the key that you accepted');
    await page.getByRole('link', { name: 'Change login or details' }).click();
    await fill(page, { 'SSH port': 2 });
    await fill(page, { 'SSH port': port });
    await button(page, 'Check the connection').click();
    await shows(page, 'The server’s identity has changed');
    expect(await button(page, 'Trust the new fingerprint').isDisabled()).toBe(true);
    await inspect(page, app.desk, 'sites-changed-key');
    await page.getByRole('checkbox', { name: /confirmed the new fingerprint/ }).check();
    await button(page, 'Trust the new fingerprint').click();
    await button(page, 'Save the changes').click();
    await page.getByText('Connected', { exact: true }).waitFor();
    expect(saved().database).toMatchObject({ password: database.password, ssh: { hostKey: await sshd.fingerprint() } });
  });

  it('starts the demo, by keyboard in Hebrew', async () => {
    const { core } = app.desk;
    onTestFinished(() => stopDemoSite(core));
    app.user.install('cursor');
    const page = await app.open({ language: 'he' });
    await button(page, 'עברית').and(page.locator(':focus')).press('Enter');
    await page.locator('input:focus').waitFor();
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('switch', { name: 'Cursor' }).waitFor();
    expect(await app.desk.api.sites.list.query()).toMatchObject([{ name: 'demo', health: { state: 'online' } }]);
  });
});
