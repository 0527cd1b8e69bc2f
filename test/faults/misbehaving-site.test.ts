import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { type Subject, SUBJECTS } from '../contract/subjects.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { type Fault, type FaultProxy, faults, startFaultProxy } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { DONE_ONCE, threeWrites, UNTOUCHED } from '../trust/three-writes.ts';

const thrice = (value: unknown) => Array(3).fill(value);

/** A connection by panels logs in with a cookie, so nothing done to the Authorization header concerns it. */
const LOGIN_FAULTS: Record<string, Partial<Record<'dropAuthorization' | 'expiredPassword', string>>> = {
  WordPress: { dropAuthorization: 'authorization_dropped', expiredPassword: 'login_refused' },
  'the stand-in by token': { expiredPassword: 'bad_token' },
};

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`${name} behind a misbehaving proxy`, () => {
    let site: Subject;
    let proxy: FaultProxy;
    let desk: Desk;
    let auto: TestAgent;
    let careful: TestAgent;
    const statusesOf = (ids: number[]) => ids.map((id) => desk.core.writes.stored.write(id).status);
    const loginFaults = LOGIN_FAULTS[name] ?? {};

    beforeAll(async () => {
      [site, desk] = await Promise.all([start(), startDesk()]);
      proxy = await startFaultProxy(site.url);
      const added = await desk.addSite({ ...site.file, url: proxy.url });
      [auto, careful] = [await desk.addAgent(added, { mode: 'auto' }), await desk.addAgent(added)];
    });
    afterEach(() => proxy.reset());
    afterAll(async () => {
      await desk.close();
      await proxy.stop();
      await site.close();
    });

    it.each<[string, string, () => Fault]>([
      ['resets', 'site_reset', faults.cutBefore],
      ['429', 'site_busy', () => faults.tooManyRequests(600)],
      ['502', 'site_down', faults.badGatewayBefore],
      ['500', 'site_error', () => faults.page(500, 'Error establishing a database connection')],
      ['a maintenance page', 'site_maintenance', faults.maintenance],
      ['a "coming soon" page', 'site_not_json', () => faults.page(200, 'Coming soon')],
      ['a firewall page', 'site_firewall', faults.firewall],
      ['a redirect to another address', 'site_moved', () => faults.redirectTo(new URL(site.url).origin)],
      ...Object.entries(loginFaults).map(([fault, code]): any => [fault, code, faults[fault as 'expiredPassword']]),
    ])('keeps decisions through %s, names it as %s, and applies them afterwards', async (_fault, code, fault) => {
      const [reviewed, refused] = [await threeWrites(site, auto), await threeWrites(site, auto)];
      const writes = await reviewed.queue(careful);
      // A driver looks into a refused login only now and then; a new one starts afresh.
      if (code === 'login_refused') await desk.core.sites.add({ ...site.file, url: proxy.url }, auto.siteId);
      // The proxy spoils only the header, and an expired password would fail by this door too.
      if (code === 'login_refused') proxy.inject(faults.firewall(), { when: ({ url }) => url.includes('xmlrpc') });
      proxy.inject(fault());
      expect((await desk.api.approvals.approve.mutate({ writes })).obstacle).toMatchObject({ code });
      for (const call of refused.calls) expect(await auto.fail(...call)).toMatchObject({ code });
      expect([statusesOf(writes), await reviewed.onSite()]).toEqual([thrice('approved'), UNTOUCHED]);

      proxy.reset();
      await auto.call('list_rows', { panel: site.panel });
      await expect.poll(() => statusesOf(writes)).toEqual(thrice('applied'));
      expect([await reviewed.onSite(), await refused.onSite()]).toEqual([DONE_ONCE, UNTOUCHED]);
    });

    it.each(['cutAfter', 'resetMidReply', 'badGatewayAfter'] as const)('finds what %s hid', async (fault) => {
      const [reviewed, automatic] = [await threeWrites(site, auto), await threeWrites(site, auto)];
      const writes = await reviewed.queue(careful);
      proxy.inject(faults[fault](), { when: isWrite });
      for (const call of automatic.calls) expect((await auto.call(...call)).id).toBeGreaterThan(0);
      await desk.approve(...writes);
      await expect.poll(() => statusesOf(writes)).toEqual(thrice('applied'));
      expect([await reviewed.onSite(), await automatic.onSite()]).toEqual([DONE_ONCE, DONE_ONCE]);
    });

    it('sends a write again only where the reply says that it was not run', async () => {
      const [delayed, lost] = [await threeWrites(site, auto), await threeWrites(site, auto)];
      proxy.inject(faults.tooManyRequests(1), { when: isWrite, times: 1 });
      await desk.approve(...(await delayed.queue(careful)));
      proxy.inject(faults.badGatewayBefore(), { when: isWrite, times: 3 });
      const writes = await lost.queue(careful);
      for (const write of writes) await desk.approve(write);
      expect(statusesOf(writes)).toEqual(thrice('uncertain'));
      for (const write of writes)
        await desk.api.approvals.settle.mutate({
          change: (await desk.changesOf(write))[0]!.id,
          verdict: 'not_applied',
        });
      expect([await delayed.onSite(), await lost.onSite()]).toEqual([DONE_ONCE, UNTOUCHED]);
    });

    it.each([
      ...(['byteOrderMark', 'phpNotice', 'blockPutAndDelete', 'cache'] as const),
      ...(loginFaults.dropAuthorization ? [] : (['dropAuthorization'] as const)),
    ])("works through %s, and still sees a colleague's edit", async (fault) => {
      proxy.inject(faults[fault]());
      const { queue, onSite, edited: id } = await threeWrites(site, auto);
      const overtaken = await careful.call('save_record', { panel: site.panel, id, fields: { title: 'Agent' } });
      const writes = [overtaken.approval_id, ...(await queue(careful))];
      await site.colleagueSets(id, 'title', 'Colleague');
      await desk.approve(...writes);
      expect([statusesOf(writes), await onSite()]).toEqual([['stale', ...thrice('applied')], DONE_ONCE]);
    });

    it('answers with an id when the site hangs past the reply limit, and with the outcome on a retry', async () => {
      const hasty = await startDesk({ replyLimit: 3000 });
      try {
        const agent = await hasty.addAgent(await hasty.addSite({ ...site.file, url: proxy.url }), { mode: 'auto' });
        const { calls, onSite } = await threeWrites(site, auto);
        const hold = proxy.hold('after', isWrite);
        const { in_progress, approval_id } = await agent.call(...calls[0]!);
        expect(in_progress).toBe(true);
        hold.release();
        const asked = async () => (await agent.call('approval_status', { ids: [approval_id] })).writes[0];
        await expect.poll(asked).toMatchObject({ status: 'applied' });
        expect(await agent.call(...calls[0]!)).toMatchObject({ id: (await asked()).id, repeated: true });
        expect((await onSite()).inserted).toBe(1);
      } finally {
        await hasty.close();
      }
    });
  });
}
