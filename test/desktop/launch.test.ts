import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { chromium, type Browser, type Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { hasDisplay, installedElectron } from '../../scripts/start.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { openHost, stopOwner, type Host } from '../../server/host/host.ts';
import { readOwner } from '../../server/host/owner.ts';
import { freePort } from '../support/scratch.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { readSettings, toolsThrough } from '../support/spawn-entry.ts';
import { importPictures } from './import-pictures.ts';

function findApp(): string[] | undefined {
  if (process.env.PANELDESK_APP) return [resolve(process.env.PANELDESK_APP)];
  const electron = installedElectron();
  return hasDisplay && electron ? [electron, packageRoot] : undefined;
}

const command = findApp();

describe.skipIf(!command)('the desktop app', () => {
  let user: ReturnType<typeof scratchUser>;
  let home: string;
  let app: ChildProcess;
  let browser: Browser;
  let page: Page;
  let host: Host;
  let site: string;
  let entry: any;

  function launch(...options: string[]) {
    const [program, ...args] = command!;
    const { ELECTRON_RUN_AS_NODE: _unset, ...env } = process.env;
    const asRoot = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
    return spawn(program, [...args, '--demo', ...asRoot, ...options], {
      env: { ...env, ...user.env, PANELDESK_HOME: home },
      stdio: ['ignore', 'inherit', 'inherit'],
    });
  }

  async function ownPage() {
    const found = await vi.waitUntil(
      () =>
        browser
          .contexts()
          .flatMap((context) => context.pages())
          .find((open) => open.url().startsWith('http://127.0.0.1')),
      { timeout: 60_000 },
    );
    await found.getByRole('heading').first().waitFor();
    return found;
  }

  beforeAll(async () => {
    user = scratchUser();
    home = join(user.folder, 'data');
    // The fuses close Node's inspector, so the test comes in through Chromium's.
    const port = await freePort();
    app = launch(`--remote-debugging-port=${port}`);
    browser = await vi.waitFor(() => chromium.connectOverCDP(`http://127.0.0.1:${port}`), {
      timeout: 60_000,
      interval: 500,
    });
    page = await ownPage();
    host = await openHost({ role: 'command', home });
    site = (await host.api.demo.start.mutate()).site;
  });

  afterAll(async () => {
    await host?.close();
    if (app?.exitCode === null && app.kill('SIGKILL')) await once(app, 'exit');
    user.remove();
  });

  it('shows the page, with the desktop calls and without Node', async () => {
    expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
    expect(await page.evaluate('window.paneldesk.startsAtLogin()')).toBeTypeOf('boolean');
  });

  it('opens no other window', async () => {
    expect(await page.evaluate('window.open("about:blank") === null')).toBe(true);
  });

  it('runs the bridge with its own binary, or on macOS its helper', async () => {
    const file = user.install('cursor');
    await host.api.clients.connect.mutate({ client: 'cursor', site });
    [entry] = Object.values<any>(readSettings(file).mcpServers);
    expect(entry.env.ELECTRON_RUN_AS_NODE).toBe('1');
    expect(entry.command.endsWith(' Helper')).toBe(process.platform === 'darwin');
    expect(await toolsThrough(entry, user.env)).toContain('save_record');
  });

  it('imports pictures', async () => {
    expect(await importPictures(home, site, user.folder)).toEqual(['imported', 'imported']);
  });

  it('has the doctor check the database', async () => {
    const { checks } = await host.api.doctor.run.mutate();
    expect(checks).toContainEqual(expect.objectContaining({ id: 'integrity', status: 'passed' }));
  });

  it('outlives its window, and shows it again at a second launch', async () => {
    await page.close();
    expect(await once(launch(), 'exit')).toEqual([0, null]);
    expect(await ownPage()).not.toBe(page);
    expect(app.exitCode).toBeNull();
  });

  it('quits when its server is told to stop', async () => {
    const exited = once(app, 'exit');
    await stopOwner(home);
    expect(await exited).toEqual([0, null]);
  });

  it('is started with no window by a client, once it has quit', async () => {
    onTestFinished(async () => {
      await stopOwner(home);
    });
    expect(await toolsThrough(entry, user.env)).toContain('save_record');
    expect(readOwner(home)?.role).toBe('background');
  });
});
