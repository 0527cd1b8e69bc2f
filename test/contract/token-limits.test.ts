import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { startFaultProxy } from '../support/fault-proxy.ts';
import { lacksMariaDb } from '../support/mariadb.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

let site: TestStandIn;
let desk: Desk;
const panel = 'articles';

beforeAll(async () => {
  [site, desk] = await Promise.all([startTestStandIn(), startDesk()]);
});
afterAll(async () => {
  await desk.close();
  await site.close();
});

describe('a token without db_query', () => {
  let agent: TestAgent;
  beforeAll(async () => {
    agent = await desk.addAgent(await desk.addSite(site.tokenFile(site.tokens.withoutSql, 'limited')), {
      mode: 'auto',
    });
  });

  it('gives a partial record, with no cell among its stored values', async () => {
    const record = await agent.call('get_record', { panel, id: 1 });
    expect(record).toMatchObject({ partial: true, display_only: { kind: 'News' } });
    expect(record.fields).toEqual({});
    expect(record.missing).toContain('body');
  });

  it('searches the cells, and says that it holds no more', async () => {
    const { title } = (await site.row(panel, 1))!;
    const { matches, unsearched } = await agent.call('find_text', { text: title, panels: [panel] });
    expect(matches).toContainEqual(expect.objectContaining({ id: 1, field: 'title', display_only: true }));
    expect(unsearched.join()).toMatch(/cell|table/);
  });

  it('refuses to edit a part of a text', async () => {
    const before = await site.row(panel, 1);
    const edit = { panel, id: 1, field: 'summary', edits: [{ find: 'e', replace: 'a' }] };
    expect(await agent.fail('edit_text', edit)).toMatchObject({ code: 'no_exact_reading' });
    expect(await site.row(panel, 1)).toEqual(before);
  });

  it('saves editable columns through the table, so the widgets stay', async () => {
    const before = await site.row(panel, 2);
    await agent.call('save_record', { panel, id: 2, fields: { title: 'חדש', priority: 5 } });
    expect(await site.row(panel, 2)).toEqual({ ...before, title: 'חדש', priority: '5' });
  });

  it('holds any other save for a person, naming the fields at risk', async () => {
    const before = await site.row(panel, 3);
    const answer = await agent.call('save_record', { panel, id: 3, fields: { meta_title: 'New' } });
    expect(answer.queued_for_approval).toBe(true);
    const [change] = await desk.changesOf(answer.approval_id);
    expect(change!.plan.cautions).toContainEqual(
      expect.objectContaining({ code: 'fields_at_risk', fields: ['tags', 'regions'] }),
    );
    expect(Object.keys(change!.plan.shown)).toEqual(expect.arrayContaining(['tags', 'regions']));
    expect(await site.row(panel, 3)).toEqual(before);
  });

  it("leaves the site's own size guard on", async () => {
    const before = await site.row(panel, 1);
    await agent.fail('save_record', { panel, id: 1, fields: { body: 'Short', tags: ['a'], regions: ['b'] } });
    expect(await site.row(panel, 1)).toEqual(before);
  });

  it('never writes a cell back as an undo', async () => {
    await agent.call('set_field', { panel, id: 4, field: 'kind', value: 'opinion' });
    const [latest] = (await desk.api.history.list.query({})).writes;
    await expect(desk.api.history.undo.mutate({ writes: [latest!.id] })).rejects.toThrow(/cannot be undone/);
    expect((await site.row(panel, 4))!.kind).toBe('opinion');
  });
});

describe.each(lacksMariaDb ? [false] : [false, true])('a Hebrew text of nearly 4 MB (on MariaDB: %s)', (mariadb) => {
  it('is fetched once, and edited', async () => {
    const standIn = await startTestStandIn({ mariadb });
    const proxy = await startFaultProxy(standIn.url);
    onTestFinished(() => proxy.stop().then(() => standIn.close()));
    const file = { ...standIn.tokenFile(undefined, `long ${mariadb}`), url: proxy.url };
    const agent = await desk.addAgent(await desk.addSite(file), { mode: 'auto' });
    const text = Array.from({ length: 87_000 }, (_, at) => `<p>פסקה "${at}" בטקסט ארוך.</p>\n`).join('');
    await standIn.sql('UPDATE CRM_articles SET body = ? WHERE id = 1', [`Old ${text}`]);

    await agent.call('edit_text', { panel, id: 1, field: 'body', edits: [{ find: 'Old', replace: 'New' }] });
    expect((await standIn.row(panel, 1))!.body === `New ${text}`).toBe(true);
    const fetches = proxy.requests.filter(({ body }) => body.includes(' AS p0'));
    expect(fetches.length).toBeLessThan(Buffer.byteLength(text) / 16_000);
    expect(String(fetches[0]!.body).match(/`body`/g)).toHaveLength(1);
  });
});

describe('a token whose writes the site queues', () => {
  it('reports them as waiting there', async () => {
    const token = await site.addToken({ agent: { approvalMode: 'approve_writes' } });
    const agent = await desk.addAgent(await desk.addSite(site.tokenFile(token, 'queueing')), { mode: 'auto' });
    const answer = await agent.call('save_record', { panel, id: 5, fields: { title: 'Waits' } });
    expect(answer).toMatchObject({ queued_on_site: true });
    expect((await desk.changesOf(answer.approval_id))[0]!.status).toBe('queued_on_site');
    expect((await site.row(panel, 5))!.title).not.toBe('Waits');
  });
});
