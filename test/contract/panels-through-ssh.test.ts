import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type FaultProxy, type SeenRequest, startFaultProxy } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { lacksSshd, type Sshd, startSshd } from '../support/sshd.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

describe.skipIf(lacksMariaDb || lacksSshd)('the panels through SSH', () => {
  let site: TestStandIn;
  let sshd: Sshd;
  let proxy: FaultProxy;
  let desk: Desk;
  let agent: TestAgent;
  const panel = 'articles';
  const saves = (seen: SeenRequest) => 'ai-form-insert' in seen.headers;
  const titled = (title: string) => site.sql('SELECT id FROM CRM_articles WHERE title = ?', [title]);
  const statusOf = (write: number) =>
    expect.poll(async () => (await desk.changesOf(write))[0]!.status, { timeout: 25_000 });

  /** Kills the tunnel while the insert is held between the SSH host and the site. */
  async function killTunnelDuringInsert(moment: 'before' | 'after', title: string) {
    const { approval_id: write } = await agent.call('save_record', { panel, fields: { title, category_id: 1 } });
    const held = proxy.hold(moment, saves);
    const approving = desk.approve(write);
    await held.reached;
    sshd.relay.cut();
    await approving;
    return { write, held };
  }

  beforeAll(async () => {
    [site, sshd, desk] = await Promise.all([startTestStandIn({ mariadb: true }), startSshd(), startDesk()]);
    proxy = await startFaultProxy(site.url);
    const admin = { id: site.adminId, throughSsh: true };
    const file = { ...site.panelsFile(), url: proxy.url, admin, database: { ...site.database, ssh: sshd.settings } };
    agent = await desk.addAgent(await desk.addSite(file));
  });
  afterEach(() => proxy.reset());
  afterAll(async () => {
    await desk.close();
    await Promise.all([proxy.stop(), sshd.close(), site.close()]);
  });

  it('reads and writes', async () => {
    const { approval_id } = await agent.call('save_record', { panel, id: 1, fields: { title: 'דרך המנהרה' } });
    expect(await desk.approve(approval_id)).toMatchObject([{ status: 'applied' }]);
    expect((await agent.call('get_record', { panel, id: 1 })).fields.title).toBe('דרך המנהרה');
  });

  it('finds a write that the site had saved when the tunnel died', async () => {
    const { write } = await killTunnelDuringInsert('after', 'Saved unseen');
    await statusOf(write).toBe('applied');
    expect(await titled('Saved unseen')).toHaveLength(1);
    expect(proxy.requests.filter(saves)).toHaveLength(1);
  });

  it('does not send again a write that the site may still save', async () => {
    const { write, held } = await killTunnelDuringInsert('before', 'Saved late');
    await statusOf(write).toBe('uncertain');
    held.release();
    await expect.poll(() => titled('Saved late')).toHaveLength(1);
    expect(proxy.requests.filter(saves)).toHaveLength(1);
  });

  it('sends nothing round the tunnel while it is down, and goes on when it is back', async () => {
    const { approval_id } = await agent.call('save_record', { panel, id: 2, fields: { title: 'After the outage' } });
    await sshd.stop();
    proxy.reset();
    expect(await desk.approve(approval_id)).toMatchObject([{ status: 'approved' }]);
    expect(proxy.requests).toEqual([]);
    await sshd.start();
    await statusOf(approval_id).toBe('applied');
  });

  it('leaves no session or token of its own when the site is removed', async () => {
    await desk.api.sites.remove.mutate({ site: 'news', discardWrites: true });
    expect(await site.sql('SELECT * FROM CRM_adminPanel_sessions')).toEqual([]);
    expect(await site.sql('SELECT * FROM CRM_adminPanel_mcp_tokens WHERE expires_at IS NOT NULL')).toEqual([]);
  });
});
