import { describe, expect, it, onTestFinished } from 'vitest';
import { startDesk } from '../support/desk.ts';
import { faults, startFaultProxy } from '../support/fault-proxy.ts';
import { startTestStandIn } from '../support/stand-in.ts';
import { lacksWordPress, startWordPress } from '../support/wordpress.ts';

describe('a site whose approved change waits while it is down', () => {
  async function waiting() {
    // Two stand-ins start with the same records, as a site and its staging copy do.
    const [live, copy, desk] = await Promise.all([startTestStandIn(), startTestStandIn(), startDesk()]);
    const old = await startFaultProxy(live.url);
    onTestFinished(async () => {
      await desk.close();
      await Promise.all([old.stop(), live.close(), copy.close()]);
    });
    const { name } = await desk.addSite({ ...live.tokenFile(), url: old.url });
    const agent = await desk.addAgent(name);
    const queued = await agent.call('save_record', { panel: 'articles', id: 1, fields: { title: 'Approved' } });
    old.inject(faults.maintenance());
    await desk.api.approvals.approve.mutate({ writes: [queued.approval_id] });
    return {
      live,
      copy,
      old,
      desk,
      moveTo: (site: typeof live) => desk.api.sites.add.mutate({ file: site.tokenFile(), replacing: name }),
      titleOn: async (site: typeof live) => (await site.row('articles', 1))!.title,
    };
  }

  it('does not take the address of a copy, whether the old address is down, up or leads elsewhere', async () => {
    const { live, copy, old, desk, moveTo, titleOn } = await waiting();
    await expect(moveTo(copy)).rejects.toThrow(/may hold a copy/);
    old.reset();
    await expect(moveTo(copy)).rejects.toThrow(/may hold a copy/);
    old.inject(faults.redirectTo(live.url));
    await expect(moveTo(copy)).rejects.toThrow(/may hold a copy/);
    expect(await desk.api.sites.list.query()).toMatchObject([{ url: old.url }]);
    expect(await titleOn(copy)).not.toBe('Approved');
  });

  it('goes on at the address to which the old one redirects', async () => {
    const { live, old, moveTo, titleOn } = await waiting();
    old.reset();
    old.inject(faults.redirectTo(live.url));
    await moveTo(live);
    await expect.poll(() => titleOn(live), { timeout: 30_000 }).toBe('Approved');
  });
});

describe.skipIf(lacksWordPress)('WordPress with a history', () => {
  it('takes a new address once it names that as its home at the old one', async () => {
    const [wp, desk] = await Promise.all([startWordPress(), startDesk()]);
    const next = await startFaultProxy(wp.url);
    onTestFinished(async () => {
      await desk.close();
      await Promise.all([next.stop(), wp.close()]);
    });
    const { name } = await desk.addSite(wp.siteFile());
    const agent = await desk.addAgent(name, { mode: 'auto' });
    await agent.call('save_record', { panel: 'posts', fields: { title: 'Before the move' } });
    const move = () => desk.api.sites.add.mutate({ file: wp.siteFile('admin', { url: next.url }), replacing: name });

    await expect(move()).rejects.toThrow(/may hold a copy/);
    wp.addPlugin(`add_filter('option_home', fn() => '${next.url}', 99);`);
    expect(await move()).toMatchObject({ url: next.url });
  });
});
