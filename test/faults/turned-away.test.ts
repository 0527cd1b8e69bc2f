import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { SUBJECTS } from '../contract/subjects.ts';
import { faults, type SeenRequest } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { useProxiedDesk } from './proxied-desk.ts';

const PATIENTLY = { timeout: 40_000 };

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`${name}, turning us away`, () => {
    const rig = useProxiedDesk(start);
    const ids: number[] = [];

    async function queueTitles(titleOf: (index: number) => string) {
      const { panel, required } = rig.site;
      while (ids.length < 12)
        ids.push(
          (await rig.auto.call('save_record', { panel, fields: { ...required, title: `Old ${ids.length}` } })).id,
        );
      const writes: number[] = [];
      for (const [index, id] of ids.entries())
        writes.push(
          (await rig.careful.call('save_record', { panel, id, fields: { title: titleOf(index) } })).approval_id,
        );
      rig.proxy.reset();
      return { writes, statuses: () => writes.map(rig.statusOf) };
    }
    const all = (status: string) => ids.map(() => status);

    it.each([
      ['everything', () => true],
      ['writes', isWrite],
    ])('only delays approved writes by a ban on %s, and gets few requests meanwhile', async (what, when) => {
      const { writes, statuses } = await queueTitles((index) => `After a ban on ${what} ${index}`);
      rig.proxy.inject(faults.firewall(), { when });
      for (const write of writes) await rig.desk.api.approvals.approve.mutate({ writes: [write], wait: false });
      await expect.poll(() => rig.desk.core.writes.obstacle(rig.auto.siteId)?.code).toBe('site_firewall');
      await sleep(2000);
      expect(rig.proxy.requests.filter(when).length).toBeLessThan(16);
      rig.proxy.reset();
      await expect.poll(statuses, PATIENTLY).toEqual(all('applied'));
    });

    it('fails the one write that a firewall rule objects to, and sends the rest', async () => {
      const { writes, statuses } = await queueTitles((index) => (index === 0 ? 'Forbidden' : `Allowed ${index}`));
      rig.proxy.inject(faults.firewall(), { when: ({ body }: SeenRequest) => body.includes('Forbidden') });
      await rig.desk.approve(...writes);
      await expect.poll(statuses, PATIENTLY).toEqual(all('applied').with(0, 'failed'));
      expect((await rig.desk.changesOf(writes[0]!))[0]!.result.problem?.code).toBe('site_firewall');
    });

    it("keeps an agent's call waiting through a short ban", async () => {
      const { panel, required } = rig.site;
      rig.proxy.inject(faults.firewall(), { when: isWrite, times: 1 });
      await rig.auto.call('save_record', { panel, fields: { ...required, title: 'Delayed' } });
      expect(await rig.site.countTitled('Delayed')).toBe(1);
    });

    it.skipIf(name.endsWith('panels'))(
      'makes no request with a refused login until a person acts, also after a restart',
      async () => {
        const { writes, statuses } = await queueTitles((index) => `After a new login ${index}`);
        rig.proxy.inject(faults.expiredPassword());
        const { obstacle } = await rig.desk.api.approvals.approve.mutate({ writes });
        expect(obstacle?.error).toContain('until a person checks the site');
        await rig.desk.restart();
        // Requests that were under way when the first refusal came.
        await sleep(500);
        rig.proxy.reset();

        await rig.auto.client.listTools();
        expect(await rig.auto.fail('list_rows', { panel: rig.site.panel })).toMatchObject({ code: obstacle?.code });
        await sleep(1000);
        expect([rig.proxy.requests.map(({ url }) => url), statuses()]).toEqual([[], all('approved')]);

        await rig.desk.api.sites.add.mutate({ file: rig.file(), replacing: rig.auto.site });
        await expect.poll(statuses, PATIENTLY).toEqual(all('applied'));
      },
    );
  });
}
