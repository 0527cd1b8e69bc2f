import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type Desk, startDesk, type TestAgent } from '../support/desk.ts';
import { lacksMariaDb, type SqlServer, startMariaDb } from '../support/mariadb.ts';
import { startTestStandIn, type TestStandIn } from '../support/stand-in.ts';

type Call = [tool: string, args: Record<string, unknown>];

const ANSWERED: Call[] = [
  ['list_rows', { panel: 'articles' }],
  ['list_rows', { panel: 'articles', pgnm: 2, order_by: 'views', order_dir: 'asc', with_actions: true }],
  ['list_rows', { panel: 'articles', q: 'נמל' }],
  ['list_rows', { panel: 'articles', filters: { is_active: true, date_created: ['2026-01-01', '2026-03-31'] } }],
  ['list_rows', { panel: 'events' }],
  ['get_record', { panel: 'articles', id: 1 }],
  ['get_record', { panel: 'events', id: 2 }],
  ['find_text', { text: 'harbour' }],
  ['save_record', { panel: 'articles', id: 2, fields: { meta_title: 'א & ב <ג>', gallery: [4, 5], image_sid: null } }],
  ['save_record', { panel: 'articles', id: 3, fields: { tags: ['one, two', 'שלוש'], regions: [], is_active: 0 } }],
  [
    'save_record',
    {
      panel: 'articles',
      fields: { title: ' a < b & "c" ', category_id: 2, summary: '<h2>One</h2>\n<p>two <a href="/x">three</a></p>' },
    },
  ],
  ['save_record', { panel: 'events', fields: { title: 'Fair', topics: ['food'], starts_at: '2027-06-01' } }],
  ['save_record', { panel: 'events', id: 1, fields: { title: 'By the table' } }],
  ['save_record', { panel: 'categories', fields: { title: 'Just made' } }],
  ['save_record', { panel: 'articles', id: 10, fields: { category_id: 'Just made' } }],
  ['set_field', { panel: 'articles', field: 'kind', id: 4, value: 'Opinion' }],
  ['set_field', { panel: 'articles', field: 'priority', records: [5, 6].map((id) => ({ id, value: id })) }],
  ['form_action', { panel: 'articles', id: 7, action: 'unpublish' }],
  ['delete_record', { panel: 'articles', id: 8 }],
  ['list_rows', { panel: 'articles', filters: { category_id: 2 } }],
];

const REFUSED: Call[] = [
  ['save_record', { panel: 'articles', id: 9, fields: { color: 'red' } }],
  ['save_record', { panel: 'articles', id: 9, fields: { category_id: 999 } }],
  ['save_record', { panel: 'events', fields: { title: 'Bad', starts_at: 'soon' } }],
  ['form_action', { panel: 'articles', id: 9, action: 'Publish' }],
  ['set_field', { panel: 'articles', field: 'views', id: 9, value: 1 }],
  ['delete_record', { panel: 'categories', id: 1 }],
  ['delete_record', { panel: 'media', id: 1 }],
  ['get_record', { panel: 'articles', id: 8 }],
  ['list_rows', { panel: 'dashboard' }],
];

describe.skipIf(lacksMariaDb)('the two ways into WIZZO, on two copies of the stand-in', () => {
  let mariadb: SqlServer;
  let desk: Desk;
  const sites: TestStandIn[] = [];
  const agents: TestAgent[] = [];
  const onBoth = <Result>(ask: (agent: TestAgent) => Promise<Result>) => Promise.all(agents.map(ask));

  beforeAll(async () => {
    [mariadb, desk] = await Promise.all([startMariaDb(), startDesk()]);
    for (const way of ['tokenFile', 'panelsFile'] as const) {
      const site = await startTestStandIn({ mariadb });
      sites.push(site);
      agents.push(await desk.addAgent(await desk.addSite({ ...site[way](), name: way }), { mode: 'auto' }));
      // By token the site's own probe has used up an id.
      await site.sql('ALTER TABLE CRM_events AUTO_INCREMENT = 100');
    }
  });
  afterAll(async () => {
    await desk.close();
    for (const site of sites) await site.close();
    await mariadb.close();
  });

  it('list the same panels and describe them alike', async () => {
    const [byToken, byPanels] = await onBoth(async (agent) => {
      const { panels } = await agent.call('list_panels');
      const schemas = await Promise.all(
        ['articles', 'categories', 'events', 'media'].map((panel) => agent.call('panel_schema', { panel })),
      );
      return {
        panels: panels.map((panel: any) => [panel.name, panel.title, Number(panel.perm_developer)]),
        schemas: schemas.map(({ table, form }) => [table, form.fields]),
        modes: schemas.slice(0, 3).map((schema) => schema.form_mode),
      };
    });
    expect(byPanels).toEqual(byToken);
  });

  it.each(ANSWERED)('answer %s %j alike', async (tool, args) => {
    const [byToken, byPanels] = await onBoth(async (agent) => {
      const { approval_id: _id, ...answer } = await agent.call(tool, args);
      // By token the reasons are in the site's own words.
      answer.unsearched &&= answer.unsearched.map((line: string) => line.split(':')[0]);
      // The two copies are saved a moment apart.
      return JSON.parse(JSON.stringify(answer).replaceAll(/"date_created":"(?!2026)[^"]*"/g, '"date_created":"now"'));
    });
    expect(byPanels).toEqual(byToken);
  });

  it.each(REFUSED)('refuse %s %j alike', async (tool, args) => {
    const [byToken, byPanels] = await onBoth(async (agent) => {
      const { code, extra } = await agent.fail(tool, args);
      return { code, status: extra?.status, errors: extra?.validation_errors };
    });
    expect(byPanels).toEqual(byToken);
  });

  it('both refuse a panel that the admin may not open', async () => {
    const failures = await onBoth((agent) => agent.fail('list_rows', { panel: 'settings' }));
    expect(failures.map(({ error }) => /permission/i.test(error))).toEqual([true, true]);
  });

  it.each(['articles', 'articles_gallery', 'events', 'events_topics', 'categories'])(
    'leave the same rows in %s',
    async (table) => {
      const [byToken, byPanels] = await Promise.all(
        sites.map(async (site) => {
          const rows = await site.sql(`SELECT * FROM CRM_${table} ORDER BY id`);
          return rows.map(({ date_created: _created, date_updated: _updated, ...row }) => row);
        }),
      );
      expect(byPanels).toEqual(byToken);
    },
  );
});
