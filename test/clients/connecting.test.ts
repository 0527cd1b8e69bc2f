import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { isActive } from '../../server/agents/agent.ts';
import { serverEntry } from '../../server/clients/server-entry.ts';
import { packageRoot } from '../../server/common/layout.ts';
import { openHost, type Host } from '../../server/host/host.ts';
import { runCli } from '../support/cli.ts';
import { scratchUser } from '../support/scratch-user.ts';
import { readSettings, toolsThrough } from '../support/spawn-entry.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

const user = scratchUser();
const home = join(user.folder, 'נתוני Paneldesk');
const site = 'news';
let standIn: TestStandIn;
let host: Host;

beforeAll(async () => {
  for (const [name, value] of Object.entries(user.env)) vi.stubEnv(name, value);
  standIn = await startTestStandIn();
  host = await openHost({ role: 'foreground', home, port: 0 });
  await host.core!.sites.add(standIn.tokenFile());
});

afterAll(async () => {
  await host?.close();
  await standIn?.close();
  user.remove();
});

const connect = (client, name = site) => host.api.clients.connect.mutate({ client, site: name });
const disconnect = (client, name = site) => host.api.clients.disconnect.mutate({ client, site: name });
const stateOf = async (client, name = site) =>
  (await host.api.clients.list.query({ site: name })).find((state) => state.client === client)!;
const liveAgents = () => host.core!.agents.list().filter(isActive);
const isLive = (entry) => host.core!.agents.authenticate(entry.env.PANELDESK_TOKEN) !== undefined;

function freshCursor(text = '{}') {
  for (const agent of host.core!.agents.list()) host.core!.agents.revoke(agent.id);
  const file = user.install('cursor');
  rmSync(file, { force: true });
  writeFileSync(file, text);
  return { file, entries: () => readSettings(file).mcpServers };
}

describe('connecting a client', () => {
  it('refuses one that is not installed, and writes nothing', async () => {
    await expect(connect('vscode')).rejects.toThrow(/VS Code was not found/);
    const { installed, file } = await stateOf('vscode');
    expect([installed, existsSync(file), liveAgents()]).toEqual([false, false, []]);
  });

  it.each([
    ['claude-desktop', 'mcpServers', undefined],
    ['claude-code', 'mcpServers', 'stdio'],
    ['cursor', 'mcpServers', 'stdio'],
    ['vscode', 'servers', 'stdio'],
  ] as const)('gives %s a command that works, until it is switched off', async (client, section, type) => {
    const file = user.install(client);
    const original = `{\r\n  // mine\r\n  "${section}": {\r\n    "files": {"command": "npx"}\r\n  }\r\n}`;
    writeFileSync(file, original);

    expect(await connect(client)).toMatchObject({ connected: true, lastCallAt: null });
    expect(liveAgents()).toMatchObject([{ client, mode: 'approve_writes', sql: false }]);
    const entry = readSettings(file)[section]['paneldesk-news'];
    expect(entry.type).toBe(type);
    expect(entry.args.join('')).not.toMatch(new RegExp(`\\s|${entry.env.PANELDESK_TOKEN}`));
    expect(await toolsThrough(entry, user.env)).toContain('save_record');
    expect((await stateOf(client)).lastCallAt).toEqual(expect.any(Number));

    expect(await disconnect(client)).toMatchObject({ connected: false });
    expect(readFileSync(file, 'utf8')).toBe(original);
    expect(isLive(entry)).toBe(false);
  });

  it('mends the entry of an app that moved, and keeps its agent', async () => {
    const { file, entries } = freshCursor();
    const { agentId } = await connect('cursor');
    const written = readFileSync(file, 'utf8');
    writeFileSync(file, written.replace('file:///', 'file:///moved/'));
    expect((await stateOf('cursor')).connected).toBe(false);
    expect(await connect('cursor')).toMatchObject({ connected: true, agentId });
    expect(entries()).toEqual(JSON.parse(written).mcpServers);
  });

  it('has the doctor tell of an entry that cannot start or whose token has expired', async () => {
    const finding = async () => (await host.api.doctor.run.mutate()).checks.find(({ name }) => name === 'Cursor');
    const { file } = freshCursor();
    const { agentId } = await connect('cursor');
    writeFileSync(file, readFileSync(file, 'utf8').replace('bridge.ts', 'moved.ts'));
    expect(await finding()).toMatchObject({ status: 'warning', code: 'client_entry_broken' });
    await connect('cursor');
    expect(await finding()).toMatchObject({ status: 'passed' });
    host.core!.agents.update(agentId!, { expiresAt: 1 });
    expect(await finding()).toMatchObject({ status: 'warning', code: 'client_entry_broken' });
  });

  it('replaces a lost token without widening what the agent may do', async () => {
    const { file, entries } = freshCursor();
    const { agentId } = await connect('cursor');
    host.core!.agents.update(agentId!, { mode: 'read_only', allowedTools: ['list_rows'] });
    const lost = entries()['paneldesk-news'];
    expect(isLive(lost)).toBe(true);
    writeFileSync(file, '{}');
    expect(await stateOf('cursor')).toMatchObject({ connected: false, status: 'vanished' });
    await connect('cursor');
    expect(isLive(lost)).toBe(false);
    expect(liveAgents()).toMatchObject([{ mode: 'read_only', allowedTools: ['list_rows'] }]);
  });

  it('puts back an entry that a running app drops, but not one that is removed after it has worked', async () => {
    const cursor = freshCursor();
    await connect('cursor');
    expect(isLive(cursor.entries()['paneldesk-news'])).toBe(true);
    writeFileSync(cursor.file, '{}');

    const file = user.install('claude-desktop');
    const { agentId } = await connect('claude-desktop');
    for (const theme of ['dark', 'light']) {
      writeFileSync(file, JSON.stringify({ theme }));
      await expect.poll(() => readSettings(file).mcpServers).toHaveProperty('paneldesk-news');
      expect(readSettings(file).theme).toBe(theme);
    }
    expect(await toolsThrough(readSettings(file).mcpServers['paneldesk-news'], user.env)).toContain('save_record');
    expect(await stateOf('claude-desktop')).toMatchObject({ status: 'working', agentId });
    expect(cursor.entries()).toBeUndefined();
  });

  it("keeps apart sites with Hebrew names, and somebody else's entry of the same name", async () => {
    const theirs = { command: 'theirs' };
    const { entries } = freshCursor(JSON.stringify({ mcpServers: { 'paneldesk-127-0-0-1': theirs } }));
    for (const name of ['חדשות', 'ספורט']) {
      await host.core!.sites.add(standIn.tokenFile(undefined, name));
      await connect('cursor', name);
    }
    await disconnect('cursor', 'חדשות');
    expect(entries()).toEqual({ 'paneldesk-127-0-0-1': theirs, 'paneldesk-127-0-0-1-3': expect.anything() });
    expect((await stateOf('cursor', 'ספורט')).connected).toBe(true);
  });

  it('leaves no agent behind when the settings cannot be saved', async () => {
    chmodSync(freshCursor().file, 0o444);
    await expect(connect('cursor')).rejects.toThrow(/read-only/);
    expect(liveAgents()).toEqual([]);
  });

  it('explains broken settings, and still ends access', async () => {
    const { file } = freshCursor();
    await connect('cursor');
    writeFileSync(file, '{\n"mcpServers" {}}');
    expect(await stateOf('cursor')).toMatchObject({ problem: { code: 'client_config_invalid', extra: { line: 2 } } });
    await expect(disconnect('cursor')).rejects.toThrow(/line 2/);
    expect(liveAgents()).toEqual([]);
    expect(readFileSync(file, 'utf8')).toBe('{\n"mcpServers" {}}');
  });

  it('works from the command line, where connecting needs a person', async () => {
    const { entries } = freshCursor();
    const run = (command, env = {}) => runCli(home, [command, 'cursor', '--site', site, '--json'], { env });
    expect(await run('connect', { PANELDESK_UNATTENDED: '' })).toMatchObject({
      code: 1,
      json: { code: 'needs_terminal' },
    });
    expect(await run('connect')).toMatchObject({ code: 0, json: { connected: true } });
    expect(Object.keys(entries())).toEqual(['paneldesk-news']);
    expect(await run('disconnect')).toMatchObject({ code: 0, json: { connected: false } });
    expect(entries()).toEqual({});
  });

  it('leaves every client as the uninstaller does, also when the data folder is gone', async () => {
    const gone = join(user.folder, 'gone');
    const others = { theirs: { command: 'theirs' } };
    const { entries } = freshCursor(JSON.stringify({ mcpServers: { ...others, old: serverEntry(gone, 'token') } }));
    const asUninstaller = { env: { ...user.env, PANELDESK_UNATTENDED: '' } };
    const script = readFileSync(join(packageRoot, 'build/installer.nsh'), 'utf8');
    const command = /cli\.js" ([\w-]+)'/.exec(script)![1]!;
    expect(await runCli(gone, [command], asUninstaller)).toMatchObject({ code: 0 });
    expect([entries(), existsSync(gone)]).toEqual([others, false]);

    await connect('cursor');
    expect(await runCli(home, [command], asUninstaller)).toMatchObject({ code: 0 });
    expect([entries(), liveAgents()]).toEqual([others, []]);
  });
});
