import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk } from '../support/desk.ts';
import { seededDice } from '../support/dice.ts';
import { type FaultProxy, startFaultProxy } from '../support/fault-proxy.ts';
import { type ServedDesk, serveDesk } from '../support/served-desk.ts';
import { FIRST_SEEDED, heldIn, type Newsroom, NEWSROOMS, syncWhole } from './subjects.ts';

const SEED = Number(process.env.PANELDESK_SEED ?? 14);
const KILLS = 4;

describe.each(NEWSROOMS)('the mirror of $name', ({ skipped, start }) => {
  let site: Newsroom;
  let proxy: FaultProxy;
  let served: ServedDesk;
  let desk: Desk | undefined;
  beforeAll(async () => {
    if (skipped) return;
    [site, served] = await Promise.all([start(), serveDesk()]);
    proxy = await startFaultProxy(site.url);
  });
  afterAll(async () => {
    await desk?.close();
    await served?.close();
    await proxy?.stop();
    await site?.close();
  });

  const dice = seededDice(SEED);
  const restores: (() => Promise<unknown>)[] = [];
  let edits = 0;

  async function colleagueActs() {
    const stored = await site.stored();
    const id = dice.pick([...stored.keys()].filter((one) => one >= FIRST_SEEDED).sort((a, b) => a - b));
    const title = `נערך ${++edits} edited`;
    const [inTrash] = [...stored].find(([, { trashed }]) => trashed) ?? [];
    await dice.pick<() => unknown>([
      () => site.edit(id, title),
      () => site.add(title),
      () => site.trash(id, !stored.get(id)!.trashed),
      () => inTrash && site.trash(inTrash, false),
      async () => restores.push(await site.delete(id)),
      async () => restores.push(await site.delete(id)),
      () => restores.length > 2 && restores.shift()!(),
    ])();
  }

  /** Compares with the database, with a live read of every record, and the text index with the titles. */
  async function expectEqualToSite({ core }: Desk) {
    const [held, stored] = [await heldIn(core, site.panel), await site.stored()];
    const summary = held.map(({ id, values, trashed = false }) => [id, { title: values.title, trashed }] as const);
    expect(new Map(summary)).toEqual(stored);
    const connection = core.sites.get(1);
    const panel = await connection.open({ panel: site.panel });
    const live = await connection.site.readRecords(
      panel,
      [...stored.keys()].sort((a, b) => b - a),
    );
    expect(held).toEqual(live.sort((a, b) => Number(b.id) - Number(a.id)));
    const found = [];
    for await (const { matches } of core.mirrors.of(1).records.withText('edited', [site.panel]))
      found.push(...(await Array.fromAsync(matches, ({ id }) => id)));
    const edited = [...stored].filter(([, { title, trashed }]) => title.includes('edited') && !trashed);
    expect(new Set(found)).toEqual(new Set(edited.map(([id]) => id)));
  }

  it.skipIf(skipped)(
    'ends equal to the site, after edits, trashing, deletions and restores during syncs and kills',
    async () => {
      await served.api.sites.add.mutate({ file: site.file({ url: proxy.url, name: 'news' }) });
      const { token } = await served.api.agents.add.mutate({ name: 'reader', site: 'news' });
      // Between a sync's requests, and between the site's answer and its arrival.
      let acting = Promise.resolve();
      let [actsLeft, requestsToKill] = [0, Infinity];
      let kill = () => {};
      const maybeAct = () =>
        actsLeft > 0 && dice.chance(40) ? (actsLeft--, (acting = acting.then(colleagueActs))) : undefined;
      proxy.inject(async (_seen, forward) => {
        await maybeAct();
        const answer = await forward();
        await maybeAct();
        if (--requestsToKill === 0) kill();
        return answer;
      });

      for (let round = 0; round < KILLS; round++) {
        const due = Promise.withResolvers<void>();
        [actsLeft, requestsToKill, kill] = [8, 3 + dice.below(12), due.resolve];
        const agent = await served.agent(token);
        const searching = (async () => {
          while (requestsToKill > 0) await agent.call('find_text', { text: 'edited', panels: [site.panel] });
        })().catch(() => undefined);
        await Promise.race([due.promise, searching]);
        expect(requestsToKill).toBeLessThanOrEqual(0);
        await served.kill(() => (acting = acting.then(colleagueActs)));
        await agent.client.close();
      }
      await served.server.stop('SIGKILL');

      desk = await startDesk({ home: served.home });
      for (let round = 0; round < 6; round++) {
        actsLeft = 6;
        await (acting = acting.then(colleagueActs).then(colleagueActs));
        await syncWhole(desk.core, { panels: [site.panel], reread: round === 2 });
      }
      actsLeft = 0;
      await acting;
      expect(await syncWhole(desk.core)).toMatchObject({ state: 'current' });
      await expectEqualToSite(desk);
    },
  );

  it.skipIf(skipped)('catches what leaves no trace by reading everything again', async () => {
    const ids = [...(await site.stored()).keys()].sort((a, b) => a - b);
    for (const id of ids.filter((_, at) => at % 70 === 0)) await site.editUnseen(id, `edited in silence ${id}`);
    expect(await syncWhole(desk!.core, { reread: true })).toMatchObject({ state: 'current' });
    await expectEqualToSite(desk!);
  });
});
