import { describe, expect, it } from 'vitest';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();
const editing = (article: object, find: string, replace: string) => ({
  ...article,
  field: 'body',
  edits: [{ find, replace }],
});

async function queueAStory(name: string) {
  const agent = await room.agent();
  const category = await agent.call('save_record', { panel: 'categories', fields: { title: name } });
  const made = await agent.call('save_record', {
    panel: 'articles',
    fields: { title: name, body: `<p>One ${category.id}.</p>`, category_id: category.id },
  });
  const article = { panel: 'articles', id: made.id };
  const edits = [
    await agent.call('edit_text', editing(article, 'One', 'Two')),
    await agent.call('edit_text', editing(article, 'Two', 'Three')),
  ];
  const publish = await agent.call('form_action', { ...article, action: 'publish' });
  return { agent, article, category, made, all: [category, made, ...edits, publish] };
}

describe("an agent's queued work", () => {
  it('is applied in order when its run is approved, with real ids only where ids belong', async () => {
    const { agent, category, made, all } = await queueAStory('Science');
    expect((await room.change(made)).plan.shown.category_id!.names).toEqual({ [category.id]: 'Science' });
    const { write } = await room.desk.api.approvals.get.query({ write: made.approval_id });
    await room.desk.api.approvals.approve.mutate({ runs: [write.runId!] });
    const { writes } = await agent.call('approval_status', { ids: all.map((answer) => answer.approval_id) });
    const [realCategory, realArticle] = writes.toReversed();
    expect(await room.stored(realArticle)).toMatchObject({
      body: `<p>Three ${category.id}.</p>`,
      category_id: String(realCategory.id),
      is_active: '1',
    });
    expect((await agent.call('get_record', { panel: 'articles', id: made.id })).id).toBe(realArticle.id);

    await room.desk.api.history.undo.mutate({ runs: [write.runId!] });
    expect([await room.stored(realArticle), await room.site.row('categories', realCategory.id)]).toEqual([
      undefined,
      undefined,
    ]);
  });

  it('waits for what it builds on', async () => {
    const { category, all } = await queueAStory('Patience');
    await room.desk.approve(...all.slice(1).map((answer) => answer.approval_id));
    expect(await room.statuses(...all)).toEqual(['pending', 'approved', 'approved', 'approved', 'approved']);
    await room.desk.approve(category.approval_id);
    await expect.poll(() => room.statuses(...all)).toEqual(Array(5).fill('applied'));
  });

  it('goes stale when that is rejected, and the reason reaches the agent', async () => {
    const { agent, article, category, all } = await queueAStory('Gossip');
    await room.desk.api.approvals.reject.mutate({ writes: [category.approval_id], reason: 'No gossip here' });
    expect(await room.statuses(...all)).toEqual(['rejected', 'stale', 'stale', 'stale', 'stale']);
    expect((await agent.call('approval_status', { status: 'rejected' })).writes).toMatchObject([
      { title: 'Gossip', reason: 'No gossip here' },
    ]);
    expect((await agent.call('list_panels')).recent_feedback[0]).toContain('No gossip here');
    expect((await agent.fail('edit_text', editing(article, 'Three', 'Four'))).code).toBe('unknown_id');
  });

  it('goes on from a correction, and asks again for an approval that showed something else', async () => {
    const { made, category, all } = await queueAStory('Scince');
    await room.desk.approve(category.approval_id, ...all.slice(2).map((answer) => answer.approval_id));
    await room.desk.api.approvals.correct.mutate({
      change: (await room.change(made)).id,
      fields: { title: 'Corrected' },
    });
    await expect.poll(() => room.statuses(...all)).toEqual(['applied', 'applied', 'applied', 'applied', 'pending']);
    expect((await room.change(all[4])).plan).toMatchObject({ title: 'Corrected', before: { title: 'Corrected' } });
    await room.desk.approve(all[4].approval_id);
    expect(await room.stored((await room.change(made)).result as any)).toMatchObject({
      title: 'Corrected',
      body: `<p>Three ${category.id}.</p>`,
      is_active: '1',
    });
  });

  it('leaves edits of other paragraphs standing when one is rejected', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    const [first, second] = await Promise.all([
      agent.call('edit_text', editing(article, 'First', '1st')),
      agent.call('edit_text', editing(article, 'Second', '2nd')),
    ]);
    await room.desk.api.approvals.reject.mutate({ writes: [first.approval_id] });
    await room.desk.approve(second.approval_id);
    expect((await room.stored(article)).body).toBe('<p>First.</p>\n<p>2nd.</p>');
  });

  it('shows in its reads, and in no other agent’s', async () => {
    const { agent, made, article: unmade } = await queueAStory('Visible');
    const [article, other] = [await room.article(), await room.agent()];
    const { approval_id } = await agent.call('save_record', { ...article, fields: { title: 'New' } });
    expect(await agent.call('get_record', article)).toMatchObject({
      fields: { title: `Story ${article.id}` },
      pending: [{ approval_id, fields: ['title'] }],
    });
    expect(await agent.call('list_rows', { panel: 'articles', q: `Story ${article.id}` })).toMatchObject({
      rows: [{ pending_writes: [approval_id] }],
      queued_inserts: [{ id: made.id }],
    });
    expect((await agent.call('get_record', unmade)).fields.body).toContain('Three');
    expect((await other.call('get_record', article)).pending).toBeUndefined();
    expect((await other.fail('get_record', unmade)).code).toBe('unknown_id');
    expect(await other.call('approval_status', { ids: [approval_id] })).toEqual({
      writes: [],
      not_found: [approval_id],
    });
  });

  it('cannot pass a queued id off as something else', async () => {
    const { agent, category } = await queueAStory('Misused');
    const article = await room.article();
    const refusals = [
      await agent.fail('delete_record', { panel: 'articles', id: category.id }),
      await agent.fail('save_record', { ...article, fields: { image_sid: category.id } }),
      await agent.fail('list_rows', { panel: 'articles', filters: { category_id: category.id } }),
      await agent.fail('set_ticker', { text: category.id }),
    ];
    expect(refusals.map(({ code }) => code)).toEqual(Array(4).fill('unknown_id'));
  });
});
