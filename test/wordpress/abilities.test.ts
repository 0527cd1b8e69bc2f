import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { useSiteAs } from '../plugins/plugin-site.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { standIn } from './stand-ins/stand-in.ts';

describe.skipIf(lacksWordPress)("WordPress's abilities", () => {
  let wp: WordPress;
  beforeAll(async () => void (wp = await startWordPress()));
  beforeAll(() => void wp.addPlugin(standIn('abilities')));
  afterAll(() => wp?.close());
  const site = useSiteAs('administrator', () => wp.siteFile());
  const setOpen = (name: string, isOpen = true) =>
    site.desk.api.abilities.setOpen.mutate({ site: 'site', name: `notices/${name}`, isOpen });
  const show = (text: string) => ({ name: 'notices/show', input: { text } });
  const frontPage = async () => (await site.visit('/')).html;

  it('are closed at first, and cost the tool list nothing', async () => {
    expect((await site.agent.client.listTools()).tools.map(({ name }) => name).join()).not.toContain('ability');
    expect(await site.agent.fail('read_ability', { name: 'notices/read', input: {} })).toMatchObject({
      code: 'ability_closed',
    });
    expect(await site.agent.fail('run_ability', show('Sale'))).toMatchObject({ code: 'ability_closed' });
  });

  it('cannot be opened on customers, users, settings or other abilities', async () => {
    const offered = (await site.desk.api.abilities.list.query({ site: 'site' })).map(({ name }) => name);
    expect(offered).toContain('core/get-site-info');
    expect(offered).toSatisfy((names: string[]) => !/user|option|execute/.test(names.join()));
    await expect(setOpen('list-customers')).rejects.toThrow(/There is no/);
    expect(await site.agent.fail('read_ability', { name: 'notices/list-customers', input: {} })).toMatchObject({
      code: 'unknown_tool',
    });
  });

  it('are listed and described once opened, in a tool list under 14 KB', async () => {
    for (const name of ['read', 'count', 'show', 'clear']) await setOpen(name);
    const { tools } = await site.agent.client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['read_ability', 'run_ability']));
    expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThan(14_000);
    expect((await site.agent.call('read_ability')).abilities).toHaveLength(4);
    expect(await site.agent.call('read_ability', { name: 'notices/show' })).toMatchObject({
      read_only: false,
      input_schema: { required: ['text'] },
    });
  });

  it('run at once where they only read, for a read-only agent too', async () => {
    const reader = await site.desk.addAgent('site', { mode: 'read_only' });
    const count = (input: object) => reader.call('read_ability', { name: 'notices/count', input });
    expect([await count({ words: ['א', 'b&c'] }), await count({})]).toEqual([{ count: 2 }, { count: 0 }]);
    expect(await reader.fail('read_ability', show('Sale'))).toMatchObject({ code: 'invalid_input' });
    expect(await frontPage()).not.toContain('Sale');
  });

  it('otherwise wait for a person, in auto too, who is told that there is no undo', async () => {
    const auto = await site.desk.addAgent('site', { mode: 'auto' });
    const { approval_id: write } = await auto.call('run_ability', show('סגור בחג'));
    expect(await site.desk.changesOf(write)).toMatchObject([
      {
        status: 'pending',
        plan: { title: 'Show a notice', cautions: [{ code: 'runs_ability' }, { code: 'not_undoable' }] },
      },
    ]);
    expect(await frontPage()).not.toContain('סגור בחג');
    await site.desk.approve(write);
    expect(await frontPage()).toContain('סגור בחג');
    expect(await auto.call('read_ability', { name: 'notices/read', input: {} })).toEqual({ result: 'סגור בחג' });
    await expect(site.undo({ write })).rejects.toThrow(/cannot be undone/);
    await site.apply('run_ability', { name: 'notices/clear' });
    expect(await frontPage()).not.toContain('סגור בחג');
  });

  it('fail with the reason where the input is wrong, or the admin has closed one meanwhile', async () => {
    expect((await site.agent.fail('run_ability', { name: 'notices/show' })).error).toMatch(/text.*required/);
    expect((await site.apply('run_ability', show('x'.repeat(41)))).changes).toMatchObject([
      { status: 'failed', result: { problem: { error: expect.stringContaining('at most 40') } } },
    ]);
    const { approval_id: write } = await site.agent.call('run_ability', show('Too late'));
    await setOpen('show', false);
    expect(await site.desk.approve(write)).toMatchObject([{ status: 'failed' }]);
    expect(await frontPage()).not.toContain('Too late');
  });
});
