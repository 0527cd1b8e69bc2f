import { strFromU8, unzipSync } from 'fflate';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacks } from '../support/programs.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { SiteUnavailable } from '../../server/common/problem.ts';
import { connectAgent } from '../support/agent.ts';
import { lacksChromium } from '../support/browser.ts';
import { readSettings } from '../support/spawn-entry.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button, inDialog } from './approvals-setup.ts';
import { clipboard, emptyDesk, inspect, shows } from './setup-desk.ts';

describe.skipIf(lacksChromium)('the AI apps screen, on the stand-in', () => {
  let site: TestStandIn;
  beforeAll(async () => void (site = await startTestStandIn()));
  afterAll(() => site?.close());
  const app = emptyDesk();

  it('switches each installed app on and off, shows its first call, and explains unreadable settings', async () => {
    await app.desk.addSite(site.tokenFile());
    const cursorFile = app.user.install('cursor');
    app.user.install('claude-desktop');
    writeFileSync(app.user.install('vscode'), '{\n"servers": {,,\n');
    const page = await app.open({ route: '/clients' });
    await shows(page, 'Not found on this computer: Claude Code');
    await shows(page, /settings file of VS Code.*line 2/);
    // The path in it has Hebrew letters.
    expect(await page.getByText(/settings file of VS Code/).getAttribute('dir')).toBe('ltr');

    const cursor = page.getByRole('switch', { name: 'Cursor' });
    await cursor.press('Space');
    await shows(page, 'Waiting for Cursor to restart');
    const [{ env }] = Object.values<any>(readSettings(cursorFile).mcpServers);
    await (await connectAgent(app.desk.mcp, env.PANELDESK_TOKEN)).call('list_panels');
    await shows(page, 'Working.');
    await page.getByRole('switch', { name: 'Claude Desktop' }).press('Space');
    await shows(page, 'Waiting for Claude Desktop to restart');
    await inspect(page, app.desk, 'clients');

    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await button(page, 'Copy').click();
    await expect.poll(() => clipboard(page)).toContain('latest articles on “news”');

    await cursor.press('Space');
    await expect.poll(() => readSettings(cursorFile).mcpServers).toEqual({});
    expect(await app.desk.api.clients.list.query({ site: 'news' })).toMatchObject([
      { connected: true },
      {},
      { connected: false },
      {},
    ]);
  });

  async function withCursor() {
    await app.desk.addSite(site.tokenFile());
    const file = app.user.install('cursor');
    const page = await app.open({ route: '/clients', width: 900, height: 560 });
    const toggle = async (on: boolean) => {
      await page.getByRole('switch', { name: 'Cursor' }).press('Space');
      await shows(page, on ? 'Waiting for Cursor to restart' : 'Not connected');
    };
    const start = () =>
      connectAgent(app.desk.mcp, Object.values<any>(readSettings(file).mcpServers)[0].env.PANELDESK_TOKEN);
    await toggle(true);
    return { page, file, toggle, start, cursor: await start() };
  }
  const retitle = (id: number) =>
    ['set_field', { panel: 'articles', field: 'title', id, value: `Title ${Math.random()}` }] as const;
  const statusOf = ({ approval_id: id }: any) => app.desk.statusOf(id);

  it('ends the token when switched off, and keeps the waiting and the approved changes', async () => {
    const { toggle, start, cursor } = await withCursor();
    const writes = [await cursor.call(...retitle(1)), await cursor.call(...retitle(2))];
    const connection = app.desk.core.sites.named('news');
    connection.noteHealth(new SiteUnavailable('bad_token', 'Refused.'));
    await app.desk.approve(writes[1].approval_id);

    await toggle(false);
    await expect(cursor.client.listTools()).rejects.toThrow(/switched off/);
    expect(writes.map(statusOf)).toEqual(['pending', 'approved']);
    await toggle(true);
    await expect(cursor.client.listTools()).rejects.toThrow(/token/);
    expect(JSON.stringify(await (await start()).call('approval_status', { ids: [writes[0].approval_id] }))).toContain(
      '"pending"',
    );
    await app.desk.api.sites.check.mutate({ site: 'news' });
    await expect.poll(() => writes.map(statusOf)).toEqual(['pending', 'applied']);
  });

  it('holds Read only at once, and keeps it, the end date and the playbook through off and on', async () => {
    const { page, toggle, start, cursor } = await withCursor();
    const agents = () => app.desk.core.agents.list();
    await page.getByLabel('Change without asking').click();
    expect(agents()).toMatchObject([{ mode: 'approve_writes' }]);
    await inDialog(page, 'Change without asking').click();
    await expect.poll(agents).toMatchObject([{ mode: 'auto' }]);

    await page.getByLabel('Read only').click();
    await page.getByRole('link', { name: 'Inbox' }).click();
    await shows(page, 'No messages');
    await expect(cursor.call(...retitle(3))).rejects.toThrow('read-only');

    await page.goBack();
    await button(page, 'Limits and notes').click();
    await page.getByLabel('Access ends').selectOption('In 7 days');
    await page.getByRole('tab', { name: 'Playbook' }).click();
    await page.getByRole('textbox', { name: 'Playbook' }).fill('Short titles');
    await button(page, 'Save').click();
    await button(page, 'Discard').waitFor({ state: 'detached' });
    await inspect(page, app.desk, 'clients-limits');
    const [{ id, expiresAt }] = agents() as [any];
    await toggle(false);
    await toggle(true);
    expect(expiresAt).toBeGreaterThan(Date.now());
    expect(agents()).toMatchObject([{ id, expiresAt, mode: 'read_only', revokedAt: null }]);
    expect((await (await start()).call('list_panels')).playbook).toBe('Short titles');
  });

  it('follows each press of a switch, however quick', async () => {
    const { page, file } = await withCursor();
    const before = readSettings(file);
    const isHeld = Promise.withResolvers<void>();
    await page.route('**/api/clients.disconnect*', (route) => isHeld.promise.then(() => route.continue()));
    const cursor = page.getByRole('switch', { name: 'Cursor' });
    await cursor.press('Space');
    await expect.poll(() => cursor.isChecked()).toBe(false);
    await cursor.press('Space');
    isHeld.resolve();
    await shows(page, 'Waiting for Cursor to restart');
    await expect.poll(() => Object.keys(readSettings(file).mcpServers)).toEqual(Object.keys(before.mcpServers));
    expect(readSettings(file)).not.toEqual(before);
    expect(await cursor.isChecked()).toBe(true);
  });

  it('asks before Read only rejects a waiting change, and repairs an entry that has vanished', async () => {
    const { page, file, start, cursor } = await withCursor();
    const write = await cursor.call(...retitle(4));
    await page.getByRole('link', { name: /Approvals\s*1/ }).waitFor();
    await shows(page, 'Working.');
    await page.getByLabel('Read only').click();
    await shows(page, 'Its one change that has not been sent yet will be rejected.');
    await inDialog(page, 'Cancel').click();
    expect([await page.getByLabel('Ask me first').isChecked(), statusOf(write)]).toEqual([true, 'pending']);

    writeFileSync(file, '{}');
    await page.reload();
    await shows(page, 'Paneldesk is no longer in the settings of Cursor.');
    await button(page, 'Repair').click();
    await shows(page, 'Waiting for Cursor to restart');
    await (await start()).call('list_panels');
    await shows(page, 'Working.');
    expect(statusOf(write)).toBe('pending');
  });

  it.skipIf(lacks('the build (npm run build)', existsSync(join(packageRoot, 'dist/bridge.mjs'))))(
    'saves an extension for the chosen site, which works under the same switch however often it is saved',
    async () => {
      await app.desk.addSite(site.tokenFile());
      await app.desk.addSite(site.tokenFile(undefined, 'shop'));
      const file = app.user.install('claude-desktop');
      const page = await app.open({ route: '/clients' });
      await page.getByRole('combobox', { name: 'Site' }).selectOption('shop');
      const claude = page.getByRole('switch', { name: 'Claude Desktop' });
      await claude.press('Space');
      await button(page, 'No Paneldesk tools in Claude Desktop?').click();
      const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save the extension').click()]);
      const manifest = JSON.parse(strFromU8(unzipSync(readFileSync(await download.path()))['manifest.json']!));
      expect([download.suggestedFilename(), manifest.display_name]).toEqual(['paneldesk-shop.mcpb', 'Paneldesk: shop']);
      await shows(page, 'Double-click paneldesk-shop.mcpb');
      expect(readSettings(file).mcpServers ?? {}).toEqual({});

      const token = () => readFileSync(manifest.server.mcp_config.env.PANELDESK_TOKEN_FILE, 'utf8');
      const installed = await connectAgent(app.desk.mcp, token());
      await shows(page, 'Working.');
      await Promise.all([page.waitForEvent('download'), button(page, 'Save the extension').click()]);
      await installed.call('list_panels');

      await claude.press('Space');
      await shows(page, 'Not connected');
      await expect(connectAgent(app.desk.mcp, token())).rejects.toThrow(/switched off/);
      await claude.press('Space');
      await shows(page, 'Waiting for Claude Desktop');
      await connectAgent(app.desk.mcp, token());
      await shows(page, 'Working.');
      expect(app.desk.core.agents.list()).toHaveLength(1);
    },
  );
});
