import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { SUBJECTS } from '../contract/subjects.ts';
import { useProxiedDesk } from '../faults/proxied-desk.ts';
import { faults } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`a record of ${name} with a write in doubt`, () => {
    const rig = useProxiedDesk(start);

    async function article() {
      const { panel, required, names } = rig.site;
      const fields = { ...required, title: `Article ${performance.now()}` };
      const { id } = await rig.auto.call('save_record', { panel, fields });
      await rig.site.colleagueSets(id, 'body', '<p>One</p>\n<p>Two</p>');
      const edit = (find: string) => ({ panel, id, field: names.body, edits: [{ find, replace: `${find} more` }] });
      return { id, edit, body: async () => (await rig.site.stored(id))!.body };
    }

    /** The gateway gives up on the next write, which the site runs when the returned function is called. */
    function delayAtHost() {
      const late = Promise.withResolvers<() => Promise<unknown>>();
      rig.proxy.inject((seen, forward) => (late.resolve(forward), faults.page(504, 'Gateway Timeout')(seen, forward)), {
        when: isWrite,
        times: 1,
      });
      return async () => (await late.promise)();
    }

    it("takes no other agent's write until the first has landed, and says why", async () => {
      const { edit, body } = await article();
      const first = (await rig.careful.call('edit_text', edit('One'))).approval_id;
      const land = delayAtHost();
      await rig.desk.approve(first);
      // With the clock all but still, what was read to plan the second stays young enough to pass for its check.
      const [now, from] = [performance.now.bind(performance), performance.now()];
      const clock = vi.spyOn(performance, 'now').mockImplementation(() => from + (now() - from) / 1000);
      onTestFinished(() => clock.mockRestore());
      const second = await rig.auto.call('edit_text', edit('Two'));
      expect(second).toMatchObject({
        in_progress: true,
        note: expect.stringContaining(`write ${first} to the same record`),
      });
      const [status] = (await rig.auto.call('approval_status', { ids: [second.approval_id] })).writes;
      expect(status).toMatchObject({ status: 'approved', error: expect.stringContaining(`write ${first}`) });

      await land();
      await expect.poll(() => [first, second.approval_id].map(rig.statusOf)).toEqual(['applied', 'applied']);
      expect(await body()).toBe('<p>One more</p>\n<p>Two more</p>');
    });

    it('takes no undo either, until a person has settled it', async () => {
      const { edit, body } = await article();
      const earlier = (await rig.careful.call('edit_text', edit('One'))).approval_id;
      await rig.desk.approve(earlier);
      delayAtHost();
      const lost = (await rig.auto.fail('edit_text', edit('Two'))).extra.approval_id;
      const undo = await rig.undo(earlier);
      expect(undo).toMatchObject({ status: 'approved', result: { problem: { code: 'record_in_doubt' } } });
      await rig.settle(lost, 'not_applied');
      await expect.poll(body).toBe('<p>One</p>\n<p>Two</p>');
    });

    it('is settled with the rest of its write at once, save what the site shows', async () => {
      const articles = [await article(), await article(), await article()];
      const records = articles.map(({ id }) => ({ id, value: `Together ${id}` }));
      const { approval_id: write } = await rig.careful.call('set_field', {
        panel: rig.site.panel,
        field: 'title',
        records,
      });
      rig.proxy.inject(faults.cutBefore(), { when: isWrite });
      await rig.desk.approve(write);
      const statuses = async () => (await rig.desk.changesOf(write)).map(({ status }) => status);
      await expect.poll(statuses).toEqual(['uncertain', 'uncertain', 'uncertain']);
      rig.proxy.reset();
      await rig.site.colleagueSets(records[0]!.id, 'title', records[0]!.value);

      const { settle } = rig.desk.api.approvals;
      await expect(settle.mutate({ write, verdict: 'applied', recordId: 1 })).rejects.toThrow(
        'An id belongs to one change',
      );
      await settle.mutate({ write, verdict: 'send_again' });
      expect([
        await statuses(),
        rig.proxy.requests.filter(isWrite).some(({ body }) => body.includes(`Together ${records[0]!.id}`)),
      ]).toEqual([['applied', 'applied', 'applied'], false]);
      for (const { id, value } of records) expect((await rig.site.stored(id))?.title).toBe(value);
    });
  });
}
