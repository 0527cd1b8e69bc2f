import { existsSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { build } from 'rolldown';
import { beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { bridgeFile } from '../../server/common/layout.ts';
import { stopOwner } from '../../server/host/host.ts';
import { OWNER_FILE, readOwner } from '../../server/host/owner.ts';
import { rawBridge } from '../bridge/raw-bridge.ts';
import { connectAgent } from '../support/agent.ts';
import { runCli, serve } from '../support/cli.ts';
import { isWindows } from '../support/programs.ts';
import { listenOnLoopback, scratchFolder } from '../support/scratch.ts';

let home: string;

beforeEach(() => {
  const folder = scratchFolder('owner');
  home = folder.path;
  return async () => {
    await Promise.all([home, join(home, 'demo')].map(stopOwner));
    folder.remove();
  };
});

async function takenPort(port = 0) {
  const other = createServer((socket) => socket.destroy());
  onTestFinished(() => void other.close());
  return listenOnLoopback(other, port);
}

describe('a data folder', () => {
  test('gets one owner when several launch at once, and the others attach', async () => {
    const launches = await Promise.all([1, 2, 3].map(() => serve(home)));
    expect(new Set(launches.map(({ ui }) => ui)).size).toBe(1);
    const owner = launches.find(({ pid }) => pid === readOwner(home)?.pid)!;
    expect(await Promise.all(launches.filter((launch) => launch !== owner).map(({ exited }) => exited))).toEqual([
      0, 0,
    ]);
    if (isWindows) return;
    expect(statSync(join(home, OWNER_FILE)).mode & 0o077).toBe(0);
    expect(await owner.stop()).toBe(0);
    expect(existsSync(join(home, OWNER_FILE))).toBe(false);
  });

  test('serves commands that run at once after a crash, each exactly once', async () => {
    await (await serve(home, ['--demo'])).stop('SIGKILL');
    const names = ['a', 'b', 'c', 'd'];
    const results = await Promise.all(
      names.map((name) => runCli(home, ['agent', 'add', name, '--site', 'demo', '--json'])),
    );
    expect(results.map(({ json }) => json.name ?? json.error)).toEqual(names);
    expect((await runCli(home, ['agent', 'list', '--json'])).json).toHaveLength(names.length + 1);
  });

  test('is left free when the chosen port is busy, which is explained', async () => {
    const port = await takenPort();
    const { code, json } = await runCli(home, ['serve', '--json', '--port', String(port)]);
    expect([code, json.error]).toEqual([1, expect.stringMatching(`Port ${port} is in use.*--port 0`)]);
    expect((await runCli(home, ['stop', '--json'])).json).toEqual({ stopped: false });
  });

  test('that is a file is named', async () => {
    const file = join(home, 'notes.txt');
    writeFileSync(file, '');
    expect((await runCli(file, ['site', 'list', '--json'])).json.error).toContain(
      `cannot use ${file} as its data folder`,
    );
  });

  test('that is damaged is reported by the doctor', async () => {
    writeFileSync(join(home, 'paneldesk.db'), 'not a database'.repeat(100));
    expect(await runCli(home, ['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('store_damaged') });
  });
});

describe('the demo', () => {
  test('stays apart from real data', async () => {
    await runCli(home, ['site', 'list']);
    await serve(home, ['--demo']);
    expect((await runCli(home, ['site', 'list', '--json'])).json).toEqual([]);
    expect((await runCli(home, ['site', 'list', '--json', '--demo'])).json).toMatchObject([{ name: 'demo' }]);
  });

  test('keeps its token and its edits, also when its port has been taken', async () => {
    const first = await serve(home, ['--demo']);
    const { approval_id: id } = await (
      await connectAgent(first.mcp, first.token)
    ).call('save_record', { panel: 'articles', id: 3, fields: { title: 'Kept' } });
    await first.stop();
    expect((await runCli(home, ['approvals', 'approve', String(id), '--json'])).json).toMatchObject({
      writes: [{ status: 'applied' }],
    });
    await takenPort(Number(new URL((await runCli(home, ['site', 'list', '--json'])).json[0].url).port));
    const second = await serve(home, ['--demo']);
    expect(second.token).toBe(first.token);
    expect(
      (await (await connectAgent(second.mcp, second.token)).call('get_record', { panel: 'articles', id: 3 })).fields
        .title,
    ).toBe('Kept');
  });
});

test.skipIf(isWindows)(
  'a bridge kept elsewhere starts the server, gives way to the app, and outlives its crash',
  async () => {
    const first = await serve(home, ['--demo']);
    await first.stop();
    const copy = join(home, 'bridge.mjs');
    await build({ input: bridgeFile, platform: 'node', output: { file: copy } });
    const bridge = rawBridge(home, first.token, { command: [process.execPath, copy] });
    onTestFinished(() => void bridge.child.kill());
    const listPanels = async () => JSON.stringify(await bridge.ask('tools/call', { name: 'list_panels' }));

    expect(await listPanels()).toContain('articles');
    expect(readOwner(home)?.role).toBe('background');

    let launched = false;
    const launching = serve(home).finally(() => (launched = true));
    while (!launched) expect(await listPanels()).toContain('articles');
    const app = await launching;
    expect(readOwner(home)?.pid).toBe(app.pid);

    // Held still, the bridge meets the next call before it has closed its connection to the dead app.
    expect(await listPanels()).toContain('articles');
    bridge.child.kill('SIGSTOP');
    await app.stop('SIGKILL');
    const afterCrash = listPanels();
    bridge.child.kill('SIGCONT');
    expect(await afterCrash).toContain('articles');
    const refused = rawBridge(home, 'wrong');
    expect((await refused.ask('tools/list')).error).toMatchObject({
      code: -32_000,
      message: expect.stringContaining('token'),
    });
    expect(await Promise.all([bridge.end(), refused.end()])).toEqual([0, 0]);
  },
);
