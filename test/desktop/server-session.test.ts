import { describe, expect, it, onTestFinished } from 'vitest';
import { ServerSession } from '../../main/server-session.ts';
import { stopOwner } from '../../server/host/host.ts';
import { readOwner } from '../../server/host/owner.ts';
import { serve } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

function follow(home, demo = false) {
  const seen = { pages: [] as string[], status: undefined as any, alerts: [] as any[] };
  const session = new ServerSession(
    { home, demo, port: 0 },
    {
      onPage(address) {
        seen.pages.push(address);
        seen.status = undefined;
      },
      onStatus(status, alerts) {
        seen.status = status;
        seen.alerts.push(...alerts);
      },
    },
  );
  onTestFinished(() => session.close());
  return { seen, session, ended: session.run() };
}

function scratchHome() {
  const folder = scratchFolder('session');
  onTestFinished(folder.remove);
  return folder.path;
}

async function callTool({ mcp, token }, name, args) {
  const reply = await fetch(mcp, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
  });
  return JSON.parse((await reply.json()).result.content[0].text);
}

describe("the app's session with a server", () => {
  it.each(['SIGTERM', 'SIGKILL'] as const)('follows a running one, and takes over after its %s', async (signal) => {
    const home = scratchHome();
    const server = await serve(home, ['--demo']);
    onTestFinished(() => void server.stop());
    const { seen, session } = follow(home, true);
    await expect.poll(() => seen.status).toMatchObject({ pending: 0, language: 'system', importing: false });

    const write = await callTool(server, 'save_record', { panel: 'articles', id: 1, fields: { title: 'כותרת' } });
    await callTool(server, 'notify_admin', { message: 'Done' });
    await expect.poll(() => seen.alerts).toMatchObject([{ writeId: write.approval_id }, { text: 'Done' }]);
    expect(seen.status.pending).toBe(1);

    await server.stop(signal);
    await expect.poll(() => seen.pages).toEqual([server.ui, expect.any(String)]);
    expect(readOwner(home)?.pid).toBe(process.pid);
    expect(seen.pages[1]).toContain(readOwner(home)?.secret);
    await expect.poll(() => seen.status?.pending).toBe(1);

    await session.close();
    expect(readOwner(home)).toBeUndefined();
  });

  it('ends when its own server is told to stop, and starts no other', async () => {
    const home = scratchHome();
    const { seen, ended } = follow(home);
    await expect.poll(() => seen.status).toBeDefined();
    await stopOwner(home);
    await ended;
    expect(await stopOwner(home)).toBe(false);
  });
});
