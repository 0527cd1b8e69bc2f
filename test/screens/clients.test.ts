import { strFromU8, unzipSync } from 'fflate';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacks } from '../support/programs.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { connectAgent } from '../support/agent.ts';
import { lacksChromium } from '../support/browser.ts';
import { readSettings } from '../support/spawn-entry.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';
import { button } from './approvals-setup.ts';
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

  it.skipIf(lacks('the build (npm run build)', existsSync(join(packageRoot, 'dist/bridge.mjs'))))(
    'saves an extension for the chosen site',
    async () => {
      await app.desk.addSite(site.tokenFile());
      await app.desk.addSite(site.tokenFile(undefined, 'shop'));
      const page = await app.open({ route: '/clients' });
      await page.getByRole('combobox', { name: 'Site' }).selectOption('shop');
      const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Save the extension').click()]);
      const manifest = JSON.parse(strFromU8(unzipSync(readFileSync(await download.path()))['manifest.json']!));
      expect([download.suggestedFilename(), manifest.display_name]).toEqual(['paneldesk-shop.mcpb', 'Paneldesk: shop']);
      await shows(page, 'Double-click paneldesk-shop.mcpb');
    },
  );
});
