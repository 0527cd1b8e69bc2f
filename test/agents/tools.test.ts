import { afterEach, describe, expect, it, vi } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import type { TestAgent } from '../support/desk.ts';
import { useNewsroom } from '../writes/newsroom.ts';

const room = useNewsroom();
const namesOf = async (agent: TestAgent) => (await agent.client.listTools()).tools.map((tool) => tool.name);

function passMinutes(minutes: number) {
  vi.setSystemTime(Date.now() + minutes * 60_000);
}
afterEach(() => vi.useRealTimers());

describe('the tool list', () => {
  it('stays under 14 KB with every tool present', async () => {
    const { tools } = await (await room.agent({ sql: true })).client.listTools();
    expect(tools.map((tool) => tool.name)).toEqual(
      expect.arrayContaining(['db_query', 'generate_image', 'replace_text', 'seo_changes', 'poosh_send']),
    );
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(14_000);
  });

  it('shows only what the agent may call', async () => {
    expect(await namesOf(await room.agent())).not.toContain('db_query');
    expect(await namesOf(await room.agent({ allowedTools: ['cms:list_rows', 'db_query'] }))).toEqual([
      'list_rows',
      'read_more',
    ]);
    expect(await namesOf(await room.agent({ allowedTools: [] }))).toEqual([]);
    const readOnly = await namesOf(await room.agent({ mode: 'read_only' }));
    expect(['site_stats', 'set_ticker', 'save_record'].map((name) => readOnly.includes(name))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it.each(['cms:*', 'list_row', ''])('refuses to allow %j', async (entry) => {
    await expect(room.agent({ allowedTools: [entry] })).rejects.toThrow(/wildcard|no tool/);
  });
});

describe('a mistake', () => {
  it.each([
    ['list_rows', { panel: 'article' }, 'Did you mean "articles"'],
    ['list_rows', { panel: 'articles', page: 2 }, 'pgnm'],
    ['list_rows', { panel: 'articles', filter: {} }, 'did you mean "filters"'],
    ['list_rows', { panel: 'articles', params: { 'a b': 1 } }, 'letters, digits'],
    ['list_rows', { panel: 'dashboard' }, 'no table'],
    ['save_record', { panel: 'articles', id: 2, fields: { titel: 'x' } }, 'did you mean "title"'],
    ['save_record', { panel: 'articles', id: 2, fields: '{"title":' }, 'not valid JSON'],
    ['save_record', { panel: 'articles', fields: { title: 'x' } }, '"category_id" is required'],
    ['save_record', { panel: 'articles', id: 2, fields: { category_id: 999 } }, 'Options: 1'],
    ['save_record', { panel: 'articles', id: 99_999, fields: { title: 'x' } }, 'list_rows'],
    ['set_field', { panel: 'articles', id: 2, field: 'views', value: 'x' }, 'does not let it be changed'],
    ['delete_record', { panel: 'media', id: 1 }, 'does not allow deleting'],
    ['get_record', { panel: 'articles', id: 2, fields: ['bdy'] }, 'Did you mean "body"'],
  ])('in %s %j is answered with the way out, and nothing is queued', async (tool, input, advice) => {
    const agent = await room.agent();
    expect((await agent.fail(tool, input)).error).toContain(advice);
    expect((await agent.call('approval_status')).writes).toEqual([]);
  });
});

describe("an agent's own tools", () => {
  it('keep private notes and a playbook, except in a dry run', async () => {
    const [agent, other] = [await room.agent(), await room.agent()];
    await agent.call('remember', { key: 'a%1', value: 'שלום' });
    await agent.call('recall', { key: 'ab', value: 'two' });
    await agent.call('update_playbook', { playbook: 'Be brief.' });
    await agent.call('recall', { key: 'ab', value: 'dry', __dry_run: true });
    await agent.call('update_playbook', { playbook: 'dry', __dry_run: true });
    expect((await agent.call('recall', { prefix: 'a%' })).items).toEqual([{ key: 'a%1', value: 'שלום' }]);
    expect([
      (await agent.call('recall', { key: 'ab' })).value,
      (await other.call('recall', { key: 'ab' })).value,
    ]).toEqual(['two', null]);
    expect((await agent.call('list_panels')).playbook).toBe('Be brief.');
    expect((await connectAgent(room.desk.mcp, agent.token)).client.getInstructions()).toContain('Be brief.');
  });

  it('send three messages a run, and a run ends after thirty idle minutes', async () => {
    const agent = await room.agent();
    await agent.call('save_record', { ...(await room.article()), fields: { title: 'Waiting' } });
    for (const message of ['1', '2', '3']) await agent.call('notify_admin', { message });
    passMinutes(29);
    expect((await agent.fail('notify_admin', { message: '4' })).code).toBe('message_limit');
    passMinutes(31);
    await agent.call('notify_admin', { message: '5' });
    expect((await room.desk.api.inbox.list.query({})).messages.map(({ text }) => text)).toEqual(['5', '3', '2', '1']);
    expect(await room.site.sql('SELECT id FROM CRM_admin_chat')).toHaveLength(4);
    expect((await room.desk.api.agents.details.query({ agent: agent.id })).runs.map(({ status }) => status)).toEqual([
      'running',
      'waiting_approval',
    ]);
  });

  it("lease records against other runs until the lease's end", async () => {
    const [agent, other] = [await room.agent(), await room.agent()];
    await agent.call('claim_items', { panel: 'articles', ids: [1, 2] });
    passMinutes(9);
    await agent.call('claim_items', { panel: 'articles', ids: [2] });
    expect(await other.call('claim_items', { panel: 'articles', ids: ['1', 3] })).toMatchObject({
      claimed: [3],
      blocked: [{ id: 1 }],
    });
    passMinutes(2);
    expect(await other.call('claim_items', { panel: 'articles', ids: [1, 2] })).toMatchObject({
      claimed: [1],
      blocked: [{ id: 2 }],
    });
  });
});

describe("the site's own tools", () => {
  const sent = () => room.site.sql('SELECT id FROM CRM_poosh_messages');

  it('read at once, and write only after approval', async () => {
    const agent = await room.agent();
    expect(await agent.call('site_stats')).not.toHaveProperty('queued_for_approval');
    const input = { message: 'Hello' };
    expect((await agent.fail('poosh_send')).error).toContain('message: is required');
    expect(await agent.call('poosh_send', { ...input, __dry_run: true })).toMatchObject({ dry_run: true });
    const queued = await agent.call('poosh_send', input);
    expect(await sent()).toEqual([]);
    expect(await room.desk.approve(queued.approval_id)).toMatchObject([{ status: 'applied' }]);
    expect(await sent()).toHaveLength(1);
  });

  it('count as writes until the admin marks them read-only', async () => {
    const agent = await room.agent();
    expect(await agent.call('seo_changes')).toMatchObject({ queued_for_approval: true });
    await room.desk.api.sites.markReadOnly.mutate({ site: 'news', tool: 'seo_changes', readOnly: true });
    expect(await agent.call('seo_changes')).not.toHaveProperty('queued_for_approval');
  });
});
