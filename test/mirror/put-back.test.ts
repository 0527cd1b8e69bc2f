import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { FIRST_SEEDED, type Newsroom, NEWSROOMS, syncWhole } from './subjects.ts';

describe.each(NEWSROOMS.slice(0, 2).filter(({ skipped }) => !skipped))('a change put back on $name', ({ start }) => {
  let site: Newsroom;
  let desk: Desk;
  let agent: TestAgent;
  beforeAll(async () => {
    [site, desk] = await Promise.all([start(60), startDesk()]);
    agent = await desk.addAgent(await desk.addSite(site.file()), { mode: 'auto' });
  });
  afterAll(() => Promise.all([desk?.close(), site?.close()]));

  let next = FIRST_SEEDED;
  const OLD = 'Spring fair opens on Monday in the old port';
  const NEW = 'Spring fair opens on Tuesday in the old port';
  const retitle = (id: number, value: string, by = agent) =>
    by.call('set_field', { panel: site.panel, field: 'title', id, value });
  const titleOf = async (id: number) => (await site.stored()).get(id)!.title;
  async function applied() {
    const id = next++;
    await site.edit(id, OLD);
    await retitle(id, NEW);
    return id;
  }
  async function noticed() {
    await syncWhole(desk.core, { panels: [site.panel] });
    return (await desk.api.putBack.list.query()).map(({ change }) => change);
  }
  const applyAgain = (changes: number[]) => desk.api.putBack.applyAgain.mutate({ siteId: 1, changes });

  it("is noticed, and queued again once, on top of the colleague's other words", async () => {
    const id = await applied();
    expect(await noticed()).toEqual([]);
    await site.edit(id, OLD.replace('port', 'harbour'));
    const changes = await noticed();
    expect(changes).toHaveLength(1);

    const clicks = await Promise.allSettled([applyAgain(changes), applyAgain(changes)]);
    const writes = clicks.flatMap((click) => (click.status === 'fulfilled' && click.value.writeId) || []);
    expect(writes).toHaveLength(1);
    expect([await titleOf(id), await noticed()]).toEqual([OLD.replace('port', 'harbour'), []]);
    await desk.approve(...writes);
    expect([await titleOf(id), await noticed()]).toEqual([NEW.replace('port', 'harbour'), []]);

    // Somebody means it, so it is told and not offered a second time.
    await site.edit(id, OLD.replace('port', 'harbour'));
    const again = await noticed();
    expect(await desk.api.putBack.list.query()).toMatchObject([{ isRepeat: 1 }]);
    await desk.api.putBack.dismiss.mutate({ changes: again });
    await site.edit(id, OLD);
    expect(await noticed()).toEqual([]);
  });

  it("is not a colleague's own wording, an undo, or the agent's second thoughts", async () => {
    await site.edit(await applied(), OLD.replace('Monday', 'Friday'));
    await retitle(await applied(), OLD);
    const undone = await applied();
    const [last] = desk.core.writes.stored.writesOfAgent(agent.id, { limit: 1 });
    const { writeId } = await desk.core.writes.undo({ writes: [last!.id] }, 'app');
    await desk.core.writes.waitForSending([writeId]);
    expect([await titleOf(undone), await noticed()]).toEqual([OLD, []]);
  });

  it('is noticed after a restart, and withdrawn when the change returns', async () => {
    const id = await applied();
    await desk.restart();
    await site.edit(id, OLD);
    expect(await noticed()).toHaveLength(1);
    await site.edit(id, NEW);
    expect(await noticed()).toEqual([]);
  });

  it('is noticed although a later change of ours was made on top of the loss', async () => {
    const id = next++;
    const edit = (find: string, replace: string) =>
      agent.call('edit_text', { panel: site.panel, id, field: 'title', edits: [{ find, replace }] });
    await site.edit(id, OLD);
    await edit('Monday', 'Tuesday');
    await site.edit(id, OLD.replace('Spring', 'Autumn'));
    await edit('port', 'harbour');
    const changes = await noticed();
    expect(changes).toHaveLength(1);
    await desk.approve((await applyAgain(changes)).writeId!);
    expect(await titleOf(id)).toBe('Autumn fair opens on Tuesday in the old harbour');
  });

  it('counts what a second Paneldesk overwrote', async () => {
    const ids = Array.from({ length: 12 }, () => next++);
    const before = await site.stored();
    await agent.call('set_field', { panel: site.panel, field: 'title', ids, value: 'Closed' });
    const other = await startDesk();
    try {
      const rival = await other.addAgent(await other.addSite(site.file()), { mode: 'auto' });
      for (const id of ids.slice(0, 5)) await retitle(id, before.get(id)!.title, rival);
    } finally {
      await other.close();
    }
    const changes = await noticed();
    expect(changes).toHaveLength(5);
    await desk.approve((await applyAgain(changes)).writeId!);
    const after = await site.stored();
    expect(ids.map((id) => after.get(id)!.title)).toEqual(ids.map(() => 'Closed'));
  });
});
