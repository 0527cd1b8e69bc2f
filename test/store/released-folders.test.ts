import { cpSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { openHost } from '../../server/host/host.ts';
import { MIGRATIONS } from '../../server/store/migrate.ts';
import { Store } from '../../server/store/store.ts';
import { connectAgent } from '../support/agent.ts';
import { scratchFolder } from '../support/scratch.ts';

const fixtures = join(import.meta.dirname, '../fixtures');
const formats = readdirSync(fixtures).filter((name) => name.startsWith('format-'));

it('has a data folder of every format', () => {
  expect(formats).toEqual(MIGRATIONS.map((_step, at) => `format-${at + 1}`));
});

it.each(formats)('opens a data folder of %s whole, and carries on from it', async (format) => {
  const home = scratchFolder('released');
  cpSync(join(fixtures, format), home.path, { recursive: true });
  const host = await openHost({ role: 'foreground', home: home.path, demo: true, port: 0 });
  onTestFinished(() => host.close().then(home.remove));
  const { api } = host;
  const agent = await connectAgent(host.mcp, host.token!, 'release');
  const field = async (id: number, name: string) =>
    (await agent.call('get_record', { panel: 'articles', id })).fields[name];

  expect((await api.agents.list.query()).map(({ name }) => name)).toEqual(['demo']);
  expect((await api.settings.get.query()).language).toBe('he');
  expect((await api.inbox.list.query({})).messages).toMatchObject([{ text: 'שלום' }]);
  expect((await api.activity.list.query({ tool: 'save_record' })).calls).toHaveLength(3);
  expect(await agent.call('list_panels')).toMatchObject({
    playbook: 'Ask before deleting.',
    recent_feedback: [expect.stringContaining('לא מדויק')],
  });
  expect((await agent.call('recall', { key: 'style' })).value).toBe('Short titles');
  const [site] = await api.sites.list.query();
  expect(await api.imports.list.query({ siteId: site!.id })).toMatchObject([{ counts: { imported: 1 } }]);
  await api.mirror.sync.mutate({ site: site!.name });
  expect((await api.library.search.query({ siteId: site!.id, text: 'ירושלים' })).items).not.toEqual([]);

  const [applied, rejected, pending, upload] = (await api.approvals.list.query({})).writes.toReversed();
  expect([applied, rejected, pending, upload].map((write) => write!.status)).toEqual([
    'applied',
    'rejected',
    'pending',
    'pending',
  ]);
  const repeat = { panel: 'articles', id: 3, fields: { title: 'Applied' }, __tool_call_id: 'title 3' };
  expect((await agent.call('save_record', repeat)).approval_id).toBe(applied!.id);

  await api.approvals.approve.mutate({ writes: [pending!.id, upload!.id] });
  const [stored] = (await api.approvals.get.query({ write: upload!.id })).changes;
  expect([await field(5, 'title'), await field(6, 'image')]).toEqual(['ממתין 😀', stored!.result.id]);
  const [retitled] = (await api.approvals.get.query({ write: applied!.id })).changes;
  await api.history.undo.mutate({ writes: [applied!.id] });
  expect(await field(3, 'title')).toBe(retitled!.plan.before.title);
});

it.each(formats)(
  'gives %s the same tables as a new folder, which fails if a released migration is edited',
  (format) => {
    const { path, remove } = scratchFolder('tables');
    cpSync(join(fixtures, format), join(path, 'old'), { recursive: true });
    const [old, fresh] = ['old', 'new'].map((name) => {
      const store = new Store(join(path, name));
      const tables = store.all('SELECT name, sql FROM sqlite_schema ORDER BY name');
      store.close();
      return tables;
    });
    remove();
    expect(old).toEqual(fresh);
  },
);
