import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { historyRows } from '../../server/writes/store/history/history-rows.ts';
import { reviewQueue } from '../../server/writes/store/review/review-queue.ts';
import { newestWrites } from '../../server/writes/store/history/write-summaries.ts';
import { FIRST_SEEDED, type Newsroom, NEWSROOMS } from '../mirror/subjects.ts';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { scratchFolder } from '../support/scratch.ts';

const ids = Array.from({ length: 40 }, (_, at) => FIRST_SEEDED + at);

let site: Newsroom;
let desk: Desk;
let agent: TestAgent;
beforeAll(async () => {
  [site, desk] = await Promise.all([NEWSROOMS[1]!.start(ids.length), startDesk()]);
  agent = await desk.addAgent(await desk.addSite(site.file()));
});
afterAll(() => Promise.all([desk?.close(), site?.close()]));

const retitle = (value: string) => ({ panel: site.panel, field: 'title', ids, value });
const count = (table: string) => desk.core.store.get<{ n: number }>(`SELECT count(*) AS n FROM ${table}`)!.n;

/** Runs when half of a write's changes have been stored. */
function halfway(act: () => void) {
  const { stored } = desk.core.writes;
  const stage = stored.stage.bind(stored);
  const spy = vi.spyOn(stored, 'stage').mockImplementation((holder, position, draft) => {
    if (position === ids.length / 2) {
      spy.mockRestore();
      act();
    }
    return stage(holder, position, draft);
  });
}

it('leaves nothing of a write that could be stored only in part', async () => {
  halfway(() => {
    throw Object.assign(new Error('database or disk is full'), { code: 'SQLITE_FULL' });
  });
  await agent.fail('set_field', retitle('Half'));
  expect(['writes', 'changes', 'change_plans'].map(count)).toEqual([0, 0, 0]);
});

it('shows nothing of a write until all of it is stored', async () => {
  const { core } = desk;
  let seen: unknown;
  halfway(() => {
    const history = [true, false].flatMap((applied) => historyRows(core.store, { applied, text: '', limit: 10 }));
    seen = [count('changes'), reviewQueue(core.store).groups, newestWrites(core.store, 10), history];
  });
  const { approval_id: write } = await agent.call('set_field', retitle('Whole'));
  expect(seen).toEqual([ids.length / 2, [], [], []]);
  await desk.approve(write);
  const stored = await site.stored();
  expect(ids.map((id) => stored.get(id)!.title)).toEqual(ids.map(() => 'Whole'));
  expect(['writes', 'changes'].map(count)).toEqual([1, ids.length]);
});

it('clears away what a process left when it died halfway', async () => {
  const copy = scratchFolder('died');
  const { store } = desk.core;
  // Between two slices, which is where a transaction has ended.
  halfway(() => setImmediate(() => store.run('VACUUM INTO ?', join(copy.path, 'paneldesk.db'))));
  await agent.call('set_field', retitle('Lost'));
  const reopened = await startDesk({ home: copy.path });
  try {
    expect(reopened.core.store.all('SELECT status, count(*) AS n FROM changes GROUP BY status')).toEqual([
      { status: 'applied', n: ids.length },
    ]);
  } finally {
    await reopened.close();
    copy.remove();
  }
});
