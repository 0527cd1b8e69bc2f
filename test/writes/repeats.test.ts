import { describe, expect, it } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();
const titled = (title: string) => room.site.sql('SELECT id FROM CRM_articles WHERE title = ?', [title]);
const insert = (title: string, more = {}) => ({ panel: 'articles', fields: { title, category_id: 1 }, ...more });

describe('a write that arrives twice', () => {
  it('runs once under one call id: at the same moment, later, and after a restart', async () => {
    const agent = await room.agent({ mode: 'auto' });
    const call = insert('Once', { __tool_call_id: 'a' });
    const [first, second] = await Promise.all([agent.call('save_record', call), agent.call('save_record', call)]);
    await room.desk.restart();
    const again = await connectAgent(room.desk.mcp, agent.token);
    expect([second, await again.call('save_record', call)]).toEqual([first, first]);
    expect(await titled('Once')).toEqual([{ id: String(first.id) }]);
  });

  it('is refused when its call id comes with other arguments, but not in another run', async () => {
    const agent = await room.agent({ mode: 'auto', run: 'monday' });
    await agent.call('save_record', insert('Monday', { __tool_call_id: 'a' }));
    expect((await agent.fail('save_record', insert('Tuesday', { __tool_call_id: 'a' }))).code).toBe('call_id_reused');
    await (
      await connectAgent(room.desk.mcp, agent.token, 'tuesday')
    ).call('save_record', insert('Tuesday', { __tool_call_id: 'a' }));
    expect(await titled('Tuesday')).toHaveLength(1);
  });

  it('is one entry in the queue, also with no call id', async () => {
    const agent = await room.agent();
    const first = await agent.call('save_record', insert('Twin'));
    expect(await agent.call('save_record', insert('Twin', { __reason: 'again' }))).toMatchObject({
      approval_id: first.approval_id,
      id: first.id,
    });
    expect((await (await room.agent()).call('save_record', insert('Twin'))).approval_id).not.toBe(first.approval_id);
  });

  it('is a new write when it sets back what the agent has changed since', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    const queued = [];
    for (const title of ['A', 'B', 'A'])
      queued.push((await agent.call('save_record', { ...article, fields: { title } })).approval_id);
    await room.desk.approve(...queued);
    expect([new Set(queued).size, (await room.stored(article)).title]).toEqual([3, 'A']);
  });
});

describe('a dry run', () => {
  it('stays a dry run on the id that it answered', async () => {
    const agent = await room.agent({ mode: 'auto' });
    const { id } = await agent.call('save_record', {
      panel: 'articles',
      fields: { title: 'Ghost', body: 'a cat', category_id: 1 },
      __dry_run: 'true',
    });
    const edited = await agent.call('edit_text', {
      panel: 'articles',
      id,
      field: 'body',
      edits: [{ find: 'cat', replace: 'dog' }],
    });
    expect(edited).toMatchObject({
      dry_run: true,
      changes: [{ fields: { body: { edits: [{ find: 'cat', replace: 'dog' }] } } }],
    });
    expect(await agent.call('form_action', { panel: 'articles', id, action: 'Publish' })).toMatchObject({
      dry_run: true,
    });
    expect([id < 0, await titled('Ghost'), (await agent.call('approval_status')).writes]).toEqual([true, [], []]);
  });

  it('is never taken for a real write when it is misspelt', async () => {
    const agent = await room.agent({ mode: 'auto' });
    expect((await agent.fail('save_record', insert('Typo', { dry_run: true }))).error).toContain(
      'did you mean "__dry_run"',
    );
    expect((await agent.fail('save_record', insert('Typo', { __dry_run: 'yes' }))).code).toBe('invalid_input');
    expect(await titled('Typo')).toEqual([]);
  });
});
