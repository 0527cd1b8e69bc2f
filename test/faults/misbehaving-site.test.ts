import { describe, expect, it } from 'vitest';
import { SUBJECTS } from '../contract/subjects.ts';
import { startDesk } from '../support/desk.ts';
import { type Fault, faults } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { DONE_ONCE, threeWrites, UNTOUCHED } from '../trust/three-writes.ts';
import { useProxiedDesk } from './proxied-desk.ts';

const thrice = (value: unknown) => Array(3).fill(value);

/** A connection by panels logs in with a cookie, so nothing done to the Authorization header concerns it. */
const LOGIN_FAULTS: Record<string, Partial<Record<'dropAuthorization' | 'expiredPassword', string>>> = {
  WordPress: { dropAuthorization: 'authorization_dropped', expiredPassword: 'login_refused' },
  'the stand-in by token': { expiredPassword: 'bad_token' },
};

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`${name} behind a misbehaving proxy`, () => {
    const rig = useProxiedDesk(start);
    const statusesOf = (ids: number[]) => ids.map(rig.statusOf);
    const loginFaults = LOGIN_FAULTS[name] ?? {};

    it.each<[string, string, () => Fault]>([
      ['resets', 'site_reset', faults.cutBefore],
      ['429', 'site_busy', () => faults.tooManyRequests(600)],
      ['502', 'site_down', faults.badGatewayBefore],
      ['500', 'site_error', () => faults.page(500, 'Error establishing a database connection')],
      ['a maintenance page', 'site_maintenance', faults.maintenance],
      ['a "coming soon" page', 'site_not_json', () => faults.page(200, 'Coming soon')],
      ['a firewall page', 'site_firewall', faults.firewall],
      ['a redirect to another address', 'site_moved', () => faults.redirectTo(new URL(rig.site.url).origin)],
      ...Object.entries(loginFaults).map(([fault, code]): any => [fault, code, faults[fault as 'expiredPassword']]),
    ])('keeps decisions through %s, names it as %s, and applies them afterwards', async (_fault, code, fault) => {
      const [reviewed, refused] = [await threeWrites(rig.site, rig.auto), await threeWrites(rig.site, rig.auto)];
      const writes = await reviewed.queue(rig.careful);
      // A driver looks into a refused login only now and then; a new one starts afresh.
      if (code === 'login_refused') await rig.desk.core.sites.add(rig.file(), rig.auto.siteId);
      // The proxy spoils only the header, and an expired password would fail by this door too.
      if (code === 'login_refused') rig.proxy.inject(faults.firewall(), { when: ({ url }) => url.includes('xmlrpc') });
      rig.proxy.inject(fault());
      expect((await rig.desk.api.approvals.approve.mutate({ writes })).obstacle).toMatchObject({ code });
      // An agent's call waits for a firewall to let it in again.
      for (const call of code === 'site_firewall' ? [] : refused.calls)
        expect(await rig.auto.fail(...call)).toMatchObject({ code });
      expect([statusesOf(writes), await reviewed.onSite()]).toEqual([thrice('approved'), UNTOUCHED]);

      rig.proxy.reset();
      if (Object.values(loginFaults).includes(code)) await rig.desk.api.sites.check.mutate({ site: rig.auto.site });
      else await rig.auto.call('list_rows', { panel: rig.site.panel });
      await expect.poll(() => statusesOf(writes)).toEqual(thrice('applied'));
      expect([await reviewed.onSite(), await refused.onSite()]).toEqual([DONE_ONCE, UNTOUCHED]);
    });

    it.each(['cutAfter', 'resetMidReply', 'badGatewayAfter'] as const)('finds what %s hid', async (fault) => {
      const [reviewed, automatic] = [await threeWrites(rig.site, rig.auto), await threeWrites(rig.site, rig.auto)];
      const writes = await reviewed.queue(rig.careful);
      rig.proxy.inject(faults[fault](), { when: isWrite });
      for (const call of automatic.calls) expect((await rig.auto.call(...call)).id).toBeGreaterThan(0);
      await rig.desk.approve(...writes);
      await expect.poll(() => statusesOf(writes)).toEqual(thrice('applied'));
      expect([await reviewed.onSite(), await automatic.onSite()]).toEqual([DONE_ONCE, DONE_ONCE]);
    });

    describe('an insert whose answer was lost', () => {
      const insert = (title: string) => ({ panel: rig.site.panel, fields: { ...rig.site.required, title } });

      /** Approves a queued insert, and cuts its answer once a colleague has had the time to edit the new record. */
      async function loseAnswer(write: number, colleaguesSummary?: string) {
        const hold = rig.proxy.hold('after', isWrite);
        const approving = rig.desk.approve(write);
        await hold.reached;
        const { title } = rig.desk.core.writes.stored.write(write);
        const { id } = (await rig.auto.call('list_rows', { panel: rig.site.panel, q: title })).rows[0];
        if (colleaguesSummary) await rig.site.colleagueSets(id, 'summary', colleaguesSummary);
        hold.cut();
        await approving;
        await rig.desk.core.writes.concluded(write, new AbortController().signal);
        expect(rig.statusOf(write)).toBe('applied');
        return id as number;
      }

      it('is undone only once a person has looked at what it holds', async () => {
        const { approval_id } = await rig.careful.call('save_record', insert('Untouched'));
        const id = await loseAnswer(approval_id, 'Perhaps a default');
        const { id: change } = await rig.undo(approval_id);
        expect(await rig.site.stored(id)).toBeDefined();
        await rig.desk.api.approvals.approve.mutate({ changes: [{ id: change }] });
        expect(await rig.site.stored(id)).toBeUndefined();
      });

      it('is neither undone nor built on over what a colleague wrote before it was found', async () => {
        const { panel, names } = rig.site;
        const made = await rig.careful.call('save_record', insert('Edited meanwhile'));
        const fill = (field: string) =>
          rig.careful.call('save_record', { panel, id: made.id, fields: { [field]: 'Agent' } });
        const later = [(await fill(names.body)).approval_id, (await fill(names.summary)).approval_id];
        const id = await loseAnswer(made.approval_id, 'Colleague');
        expect(await rig.undo(made.approval_id)).toMatchObject({
          status: 'pending',
          plan: { cautions: expect.arrayContaining([expect.objectContaining({ code: 'maybe_edited' })]) },
        });
        await rig.desk.approve(...later);
        expect(statusesOf(later)).toEqual(['applied', 'stale']);
        expect(await rig.site.stored(id)).toMatchObject({
          body: expect.stringContaining('Agent'),
          summary: 'Colleague',
        });
      });
    });

    it('sends a write again only where the reply says that it was not run', async () => {
      const [delayed, lost] = [await threeWrites(rig.site, rig.auto), await threeWrites(rig.site, rig.auto)];
      rig.proxy.inject(faults.tooManyRequests(1), { when: isWrite, times: 1 });
      await rig.desk.approve(...(await delayed.queue(rig.careful)));
      rig.proxy.inject(faults.badGatewayBefore(), { when: isWrite, times: 3 });
      const writes = await lost.queue(rig.careful);
      for (const write of writes) await rig.desk.approve(write);
      expect(statusesOf(writes)).toEqual(thrice('uncertain'));
      for (const write of writes) await rig.settle(write, 'not_applied');
      expect([await delayed.onSite(), await lost.onSite()]).toEqual([DONE_ONCE, UNTOUCHED]);
    });

    it.each([
      ...(['byteOrderMark', 'phpNotice', 'blockPutAndDelete', 'cache'] as const),
      ...(loginFaults.dropAuthorization ? [] : (['dropAuthorization'] as const)),
    ])("works through %s, and still sees a colleague's edit", async (fault) => {
      rig.proxy.inject(faults[fault]());
      const { queue, onSite, edited: id } = await threeWrites(rig.site, rig.auto);
      const overtaken = await rig.careful.call('save_record', {
        panel: rig.site.panel,
        id,
        fields: { title: 'Agent' },
      });
      const writes = [overtaken.approval_id, ...(await queue(rig.careful))];
      await rig.site.colleagueSets(id, 'title', 'Colleague');
      await rig.desk.approve(...writes);
      expect([statusesOf(writes), await onSite()]).toEqual([['stale', ...thrice('applied')], DONE_ONCE]);
    });

    it('answers with an id when the site hangs past the reply limit, and with the outcome on a retry', async () => {
      const hasty = await startDesk({ replyLimit: 3000 });
      try {
        const agent = await hasty.addAgent(await hasty.addSite(rig.file()), { mode: 'auto' });
        const { calls, onSite } = await threeWrites(rig.site, rig.auto);
        const hold = rig.proxy.hold('after', isWrite);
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
