import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { MAX_CHECK_AGE } from '../../server/writes/send/pacing/check-age.ts';
import { SUBJECTS } from '../contract/subjects.ts';
import { faults, type SeenRequest } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { useProxiedDesk } from './proxied-desk.ts';

afterEach(() => void vi.useRealTimers());

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`the check before a write to ${name}`, () => {
    const rig = useProxiedDesk(start);
    const isByPanels = name.endsWith('panels');

    async function queueTitle() {
      const { panel, required } = rig.site;
      const { id } = await rig.auto.call('save_record', { panel, fields: { ...required, title: 'Old' } });
      const { approval_id: write } = await rig.careful.call('save_record', { panel, id, fields: { title: 'Agent' } });
      rig.proxy.reset();
      return { id, write, outcome: async () => [rig.statusOf(write), (await rig.site.stored(id))?.title] };
    }

    it('is made again before a retry', async () => {
      const { id, write, outcome } = await queueTitle();
      const busy = faults.tooManyRequests(1);
      rig.proxy.inject((...request) => rig.site.colleagueSets(id, 'title', 'Colleague').then(() => busy(...request)), {
        when: isWrite,
        times: 1,
      });
      await rig.desk.approve(write);
      expect(await outcome()).toEqual(['stale', 'Colleague']);
    });

    it.each([
      ['the laptop has slept', () => vi.setSystemTime(Date.now() + 15_000)],
      [
        'the process has stood still',
        () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, MAX_CHECK_AGE + 200),
      ],
    ])('is made again after %s', async (_what, interrupt) => {
      const { id, write, outcome } = await queueTitle();
      const hold = rig.proxy.hold('after');
      const approving = rig.desk.approve(write);
      await hold.reached;
      await rig.site.colleagueSets(id, 'title', 'Colleague');
      interrupt();
      hold.release();
      await approving;
      expect(await outcome()).toEqual(['stale', 'Colleague']);
    });

    // By panels the records are read from the database, which the proxy does not stand before.
    it.skipIf(isByPanels)(
      'is made again when its answer comes late, yet a site that is always so slow gets the write',
      async () => {
        const [overtaken, patient] = [await queueTitle(), await queueTitle()];
        const isCheck = (seen: SeenRequest) =>
          !isWrite(seen) &&
          [overtaken, patient].some(({ id }) =>
            new RegExp(`\\b${id}\\b`).test(decodeURIComponent(seen.url) + String(seen.body)),
          );
        let checks = 0;
        rig.proxy.inject(
          async (_seen, forward) => {
            const answer = await forward();
            if (checks++ === 0) await rig.site.colleagueSets(overtaken.id, 'title', 'Colleague');
            // Well past the allowance that the last check's duration gives, on a busy machine too.
            return sleep(MAX_CHECK_AGE * 2, answer);
          },
          { when: isCheck },
        );
        await rig.desk.approve(overtaken.write, patient.write);
        expect([await overtaken.outcome(), await patient.outcome()]).toEqual([
          ['stale', 'Colleague'],
          ['applied', 'Agent'],
        ]);
      },
    );
  });
}
