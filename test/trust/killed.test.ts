import Database from 'better-sqlite3';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Subject, SUBJECTS } from '../contract/subjects.ts';
import { type ServedDesk, serveDesk } from '../support/served-desk.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { isWrite } from '../support/site-writes.ts';
import { DONE_ONCE, threeWrites, UNTOUCHED } from './three-writes.ts';

const CASES = [
  ['while checking', 'auto with call ids'],
  ['before the request arrives', 'reviewed'],
  ['before the site commits late', 'auto'],
  ['before the reply', 'auto'],
  ['before the reply', 'reviewed'],
  ['before recording', 'auto with call ids'],
] as const;

for (const { name, skipped, start } of SUBJECTS) {
  describe.skipIf(skipped)(`an insert, an update and a deletion on ${name}`, () => {
    let site: Subject;
    let proxy: FaultProxy;
    let desk: ServedDesk;
    let tokens: { auto: string; careful: string };

    beforeAll(async () => {
      [site, desk] = await Promise.all([start(), serveDesk()]);
      proxy = await startFaultProxy(site.url);
      const added = await desk.api.sites.add.mutate({ file: { ...site.file, url: proxy.url } });
      const add = async (mode: 'auto' | 'approve_writes') =>
        (await desk.api.agents.add.mutate({ name: mode, site: added.name, mode })).token;
      tokens = { auto: await add('auto'), careful: await add('approve_writes') };
    });
    afterAll(async () => {
      await desk.close();
      await proxy.stop();
      await site.close();
    });

    // By panels a restart ends the old session, so a request that the proxy has held back is turned away.
    const cases = CASES.filter(([moment]) => !(name.endsWith('by panels') && moment.endsWith('late')));

    it.each(cases)('happen once when the server is killed %s (%s)', async (moment, style) => {
      proxy.reset();
      const { calls, queue, onSite } = await threeWrites(site, await desk.agent(tokens.auto));
      if (style === 'auto with call ids') for (const [tool, input] of calls) input.__tool_call_id = `${moment} ${tool}`;
      const token = style === 'reviewed' ? tokens.careful : tokens.auto;
      const agent = await desk.agent(token);
      const lastBefore = (await desk.api.approvals.list.query({ limit: 1 })).writes[0]!.id;
      const written = async () => (await desk.api.approvals.list.query({})).writes.filter(({ id }) => id > lastBefore);
      const statuses = async () => (await written()).map(({ status }) => status);
      const queued = style === 'reviewed' ? await queue(agent) : undefined;

      const hasArrived = moment === 'before the reply' || moment === 'before recording';
      const holds = [];
      for (const [index, call] of calls.entries()) {
        const hold = proxy.hold(hasArrived ? 'after' : 'before', moment === 'while checking' ? undefined : isWrite);
        if (queued) await desk.api.approvals.approve.mutate({ writes: [queued[index]!], wait: false });
        else agent.attempt(...call).catch(() => undefined);
        holds.push(hold);
        await hold.reached;
      }
      // With the database locked, the replies get in but their outcome cannot be stored.
      const lock = moment === 'before recording' ? new Database(join(desk.home, 'paneldesk.db')) : undefined;
      if (lock) {
        lock.exec('BEGIN IMMEDIATE');
        for (const hold of holds) hold.release();
        await sleep(300);
      }
      await desk.kill(() => lock?.close());
      if (moment !== 'before the site commits late') for (const hold of holds) hold.cut();

      const again = await desk.agent(token);
      async function expectInDoubt() {
        for (const call of calls) expect(await again.fail(...call)).toMatchObject({ code: 'outcome_unknown' });
        expect([await statuses(), await onSite()]).toEqual([Array(3).fill('uncertain'), UNTOUCHED]);
      }
      if (!hasArrived && moment !== 'while checking') await expectInDoubt();
      if (moment === 'before the site commits late') for (const hold of holds) hold.release();
      if (moment === 'before the request arrives') {
        for (const { id } of await written()) {
          const { changes } = await desk.api.approvals.get.query({ write: id });
          await desk.api.approvals.settle.mutate({ change: changes[0]!.id, verdict: 'send_again' });
        }
      }
      await expect.poll(async () => (await statuses()).every((status) => status === 'applied')).toBe(true);

      for (const call of calls) await again.call(...call);
      expect([await statuses(), await onSite()]).toEqual([Array(3).fill('applied'), DONE_ONCE]);
    });
  });
}
