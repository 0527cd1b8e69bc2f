import Database from 'better-sqlite3';
import { hash } from 'node:crypto';
import { cpSync, globSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { serverEntry } from '../../server/clients/server-entry.ts';
import { openHost } from '../../server/host/host.ts';
import { scratchUser } from '../support/scratch-user.ts';

it('carries on with the apps, extensions and revoked twins of a format-1 folder', async () => {
  const user = scratchUser();
  for (const [name, value] of Object.entries(user.env)) vi.stubEnv(name, value);
  const home = join(user.folder, 'data');
  cpSync(join(import.meta.dirname, '../fixtures/format-1'), home, { recursive: true });
  const database = new Database(join(home, globSync('*.db', { cwd: home })[0]!));
  const add = database.prepare(
    `INSERT INTO agents (site_id, name, token_hash, mode, allowed_tools, sql, client, revoked_at, last_used_at, created_at)
     VALUES ((SELECT id FROM sites), ?, ?, ?, 'null', 0, ?, ?, ?, 1)`,
  );
  for (const [name, token, ...rest] of [
    ['Cursor', 'cursor-old', 'read_only', 'cursor', 5, 4],
    ['Cursor', 'cursor-live', 'approve_writes', 'cursor', null, 6],
    ['VS Code', 'code-first', 'auto', 'vscode', 3, 2],
    ['VS Code', 'code-last', 'read_only', 'vscode', 5, 4],
    ['Extension', 'installed', 'approve_writes', 'bundle', null, 7],
    ['Extension 2', 'only-saved', 'approve_writes', 'bundle', null, null],
  ] as const)
    add.run(name, hash('sha256', token), ...rest);
  database.close();
  writeFileSync(user.install('cursor'), JSON.stringify({ mcpServers: { own: serverEntry(home, 'cursor-live') } }));
  user.install('vscode');

  const host = await openHost({ role: 'foreground', home, demo: true, port: 0 });
  const { api, core } = host;
  onTestFinished(() => host.close().then(user.remove));
  const site = core!.sites.list()[0]!.name;
  const opens = (...tokens: string[]) => tokens.map((token) => core!.agents.holding(token) !== undefined);
  expect(await api.clients.list.query({ site })).toMatchObject([
    { status: 'working', byExtension: true, lastCallAt: 7 },
    { status: 'off', agentId: null },
    { status: 'working' },
    { status: 'off', agentId: expect.any(Number) },
  ]);
  expect(opens('cursor-live', 'installed', 'only-saved')).toEqual([true, true, true]);

  const { agentId } = await api.clients.connect.mutate({ site, client: 'vscode' });
  expect(core!.agents.get(agentId!).mode).toBe('read_only');
  await api.clients.disconnect.mutate({ site, client: 'claude-desktop' });
  expect(opens('cursor-old', 'code-first', 'code-last', 'installed', 'only-saved')).not.toContain(true);
});
