import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { connectAgent } from '../support/agent.ts';
import { useNewsroom } from './newsroom.ts';

const room = useNewsroom();
const retitle = (article: object, title: string) => ({ ...article, fields: { title } });

describe('a reviewer', () => {
  it('is told of a run that does not exist', async () => {
    await expect(room.desk.api.approvals.approve.mutate({ runs: [999_999] })).rejects.toThrow('no run 999999');
  });

  it('approves a part of a batch', async () => {
    const [agent, a, b] = [await room.agent(), await room.article(), await room.article()];
    const queued = await agent.call('set_field', {
      panel: 'articles',
      field: 'title',
      records: [
        { id: a.id, value: 'A' },
        { id: b.id, value: 'B' },
      ],
    });
    const [, second] = await room.desk.changesOf(queued.approval_id);
    await room.desk.api.approvals.approve.mutate({ changes: [second!] });
    await room.desk.api.approvals.reject.mutate({ writes: [queued.approval_id], reason: 'Only one' });
    expect([(await room.stored(a)).title, (await room.stored(b)).title]).toEqual([`Story ${a.id}`, 'B']);
    expect((await agent.call('approval_status')).writes[0].counts).toEqual({ applied: 1, rejected: 1 });
  });

  it('approves only what was shown, and cannot approve what was rejected', async () => {
    const queued = await (await room.agent()).call('save_record', retitle(await room.article(), 'A'));
    const { id } = await room.change(queued);
    await expect(room.desk.api.approvals.approve.mutate({ changes: [{ id, fingerprint: 'another' }] })).rejects.toThrow(
      'no longer as it was shown',
    );
    await room.desk.api.approvals.reject.mutate({ changes: [{ id }] });
    await expect(room.desk.approve(queued.approval_id)).rejects.toThrow('is rejected');
  });

  it('leaves single matches out of a replacement', async () => {
    const article = await room.article('<p>kumquat, kumquat</p>');
    const queued = await (await room.agent()).call('replace_text', { find: 'kumquat', replace: 'fig' });
    await room.desk.api.approvals.correct.mutate({ change: (await room.change(queued)).id, skipSpans: { body: [0] } });
    expect((await room.stored(article)).body).toBe('<p>kumquat, fig</p>');
  });

  it('sees what was read, what is there and what was asked, and applies a stale edit on top', async () => {
    const article = await room.article('<p>The mayr spoke.</p>');
    const queued = await (
      await room.agent()
    ).call('edit_text', { ...article, field: 'body', edits: [{ find: 'mayr', replace: 'mayor' }] });
    await room.colleagueSets(article, 'body', '<p>The mayr spoke twice.</p>');
    await room.desk.approve(queued.approval_id);
    const stale = await room.change(queued);
    expect([stale.status, stale.plan.before, stale.result.present, stale.plan.after]).toEqual([
      'stale',
      { body: '<p>The mayr spoke.</p>' },
      { body: '<p>The mayr spoke twice.</p>' },
      { body: '<p>The mayor spoke.</p>' },
    ]);

    const { previewOnPresent, applyOnPresent } = room.desk.api.approvals;
    const outdated = await previewOnPresent.query({ change: stale.id });
    await room.colleagueSets(article, 'body', '<p>The mayr spoke thrice.</p>');
    await expect(applyOnPresent.mutate({ change: stale.id, fingerprint: outdated.fingerprint })).rejects.toThrow(
      'no longer as it was shown',
    );
    await applyOnPresent.mutate({
      change: stale.id,
      fingerprint: (await previewOnPresent.query({ change: stale.id })).fingerprint,
    });
    expect((await room.stored(article)).body).toBe('<p>The mayor spoke thrice.</p>');
  });
});

describe('what an agent has read', () => {
  it('is its baseline, also when it only saw a list', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    const list = () => agent.call('list_rows', { panel: 'articles', filters: { id: article.id } });
    await list();
    await room.colleagueSets(article, 'title', 'Theirs');
    expect((await agent.fail('save_record', retitle(article, 'Mine'))).code).toBe('stale');
    await list();
    expect(await agent.call('save_record', retitle(article, 'Mine'))).toMatchObject({ queued_for_approval: true });
  });

  it("does not take in a colleague's paragraph just because its own edit went in beside it", async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article()];
    await agent.call('get_record', article);
    await room.colleagueSets(article, 'body', '<p>First.</p>\n<p>Theirs.</p>');
    await agent.call('edit_text', { ...article, field: 'body', edits: [{ find: 'First', replace: '1st' }] });
    await agent.call('edit_text', { ...article, field: 'body', edits: [{ find: '1st', replace: 'One' }] });
    expect(
      (await agent.fail('save_record', { ...article, fields: { body: '<p>One!</p>\n<p>Second.</p>' } })).code,
    ).toBe('stale');
    expect((await room.stored(article)).body).toBe('<p>One.</p>\n<p>Theirs.</p>');
  });

  it('is no conflict with its own writes, or with a view counter', async () => {
    const [agent, article] = [await room.agent({ mode: 'auto' }), await room.article()];
    await agent.call('get_record', article);
    await room.colleagueSets(article, 'views', '99');
    for (const title of ['One', 'Two']) await agent.call('save_record', retitle(article, title));
    expect(await room.stored(article)).toMatchObject({ title: 'Two', views: '99' });
  });
});

describe('with the site down', () => {
  it('the reviewer still sees the picture that a write attaches', async () => {
    const [agent, article] = [await room.agent(), await room.article()];
    const [{ id: picture }] = (await room.site.sql('SELECT id FROM CRM_storage WHERE is_hidden = 0')) as any;
    const thumbnails = () =>
      readdirSync(room.desk.core.media.preparer.thumbnailFolder).filter((name) => name.endsWith('.jpg'));
    await agent.call('save_record', { ...article, fields: { image_sid: picture } });
    await expect.poll(thumbnails).toHaveLength(1);
    await room.site.stop();
    const shown = await room.desk.api.library.thumbnail.query({ siteId: agent.siteId, id: Number(picture) });
    await room.site.start();
    expect(shown).toMatch(/^data:image\//);
  });

  it('a write takes its before from the dated copy, or waits to be read; decisions survive a restart', async () => {
    const [agent, known, unknown] = [await room.agent(), await room.article(), await room.article()];
    await agent.call('get_record', known);
    await room.site.stop();
    expect((await agent.call('get_record', known)).offline_copy_from).toBeDefined();
    const fromCopy = await agent.call('save_record', retitle(known, 'From a copy'));
    const blind = await agent.call('save_record', retitle(unknown, 'Blind'));
    expect((await room.change(fromCopy)).plan.before).toEqual({ title: `Story ${known.id}` });
    await expect(room.desk.approve(blind.approval_id)).rejects.toThrow('no "before"');
    const decided = await room.desk.api.approvals.approve.mutate({ writes: [fromCopy.approval_id] });
    expect(decided).toMatchObject({ writes: [{ status: 'approved' }], obstacle: { error: expect.any(String) } });

    await room.desk.restart();
    await room.site.start();
    await expect.poll(async () => (await room.stored(known)).title).toBe('From a copy');
    await expect.poll(async () => (await room.change(blind)).plan.before).toEqual({ title: `Story ${unknown.id}` });
    expect(await room.desk.approve(blind.approval_id)).toMatchObject([{ status: 'applied' }]);
    expect(
      (await (await connectAgent(room.desk.mcp, agent.token)).call('approval_status', { status: 'applied' })).writes,
    ).toHaveLength(2);
  });
});

describe("an agent's powers", () => {
  it.each([
    ['revoked', undefined],
    ['made read-only', { mode: 'read_only' as const }],
    ['denied the tool', { allowedTools: ['list_rows'] }],
  ])('hold for its queued writes when it is %s', async (_how, powers) => {
    const [agent, article] = [await room.agent(), await room.article()];
    const queued = await agent.call('save_record', retitle(article, 'Late'));
    const { agents } = room.desk.api;
    await (powers ? agents.update.mutate({ agent: agent.id, ...powers }) : agents.revoke.mutate({ agent: agent.id }));
    await expect(room.desk.approve(queued.approval_id)).rejects.toThrow('may no longer');
    expect((await room.stored(article)).title).toBe(`Story ${article.id}`);
  });
});

it("does not let an agent write over a reviewer's correction that it has not seen, and that is not sent yet", async () => {
  const [agent, article] = [await room.agent(), await room.article()];
  const save = (fields: object) => ({ ...article, fields });
  await agent.call('get_record', article);
  const first = await room.change(await agent.call('save_record', save({ summary: 'First' })));
  // It waits for the first, which nobody approves.
  const second = await room.change(await agent.call('save_record', save({ summary: 'Second' })));
  await room.desk.api.approvals.correct.mutate({ change: second.id, fields: { summary: 'Corrected' } });
  expect(await agent.fail('save_record', save({ summary: 'Third' }))).toMatchObject({ code: 'stale' });

  expect((await agent.call('get_record', article)).once_approved).toEqual({ summary: 'Corrected' });
  const third = await agent.call('save_record', save({ summary: 'Corrected, and more' }));
  await room.desk.approve(first.writeId, third.approval_id);
  expect((await room.stored(article)).summary).toBe('Corrected, and more');
});
