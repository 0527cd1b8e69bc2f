import assert from 'node:assert/strict';
import { standIn } from '../wordpress/stand-ins/stand-in.ts';
import type { Bench } from './bench.ts';
import { milliseconds, rounded } from './figures.ts';

interface Edit {
  plugin: string;
  panel: string;
  /** The route and body that make a record. */
  made: [string, object];
  fields: object;
}

const layout = (title: string) =>
  JSON.stringify([{ id: 'a100001', elType: 'widget', widgetType: 'heading', settings: { title }, elements: [] }]);
const published = { title: 'The harbour', status: 'publish' };
const built = { ...published, meta: { _elementor_edit_mode: 'builder', _elementor_data: layout('Welcome') } };
const event = { title: 'Concert', start_date: '2031-01-01 10:00:00', end_date: '2031-01-01 12:00:00' };
const form = { context: 'save', title: 'Contact', form: '[submit]', mail: { subject: 'Old' } };

const EDITS: Edit[] = [
  { plugin: 'yoast', panel: 'posts', made: ['/wp/v2/posts', published], fields: { 'seo.description': 'Boats' } },
  { plugin: 'rank-math', panel: 'posts', made: ['/wp/v2/posts', published], fields: { 'seo.description': 'Boats' } },
  {
    plugin: 'elementor',
    panel: 'pages',
    made: ['/wp/v2/pages', built],
    fields: { 'meta._elementor_data': layout('Hello') },
  },
  {
    plugin: 'woocommerce',
    panel: 'product',
    made: ['/wc/v3/products', { name: 'Mug', regular_price: '20' }],
    fields: { regular_price: '22' },
  },
  { plugin: 'acf', panel: 'pages', made: ['/wp/v2/pages', published], fields: { 'acf.phone': '03-555-0199' } },
  { plugin: 'polylang', panel: 'posts', made: ['/wp/v2/posts', published], fields: { title: 'The old harbour' } },
  {
    plugin: 'events',
    panel: 'tribe_events',
    made: ['/tribe/events/v1/events', event],
    fields: { start_date: '2031-01-01T11:00:00' },
  },
  {
    plugin: 'contact-form-7',
    panel: 'contact-forms',
    made: ['/contact-form-7/v1/contact-forms', form],
    fields: { 'mail.subject': 'New' },
  },
  {
    plugin: 'redirection',
    panel: 'redirects',
    made: [
      '/redirection/v1/redirect',
      {
        url: '/old',
        match_type: 'url',
        action_type: 'url',
        action_code: 301,
        group_id: 1,
        action_data: { url: '/one/' },
      },
    ],
    fields: { to: '/two/' },
  },
];

/** One record through each plugin's adapter. The plugins are the tests' small stand-ins, so only the requests carry over to real ones. */
export async function adapters(bench: Bench) {
  const [site, desk] = [await bench.wordPress(), await bench.paneldesk()];
  async function cost(work: () => Promise<unknown>) {
    site.proxy.reset();
    return `${rounded(await milliseconds(work))} ms; ${site.proxy.requests.length}`;
  }
  for (const { plugin, panel, made, fields } of EDITS) {
    const removePlugin = site.addPlugin(standIn(plugin));
    const answer = await site.rest('POST', ...made);
    const record = { panel, id: answer.id ?? answer.items[0].id };
    if (plugin === 'acf') {
      const location = [[{ param: 'page', operator: '==', value: String(record.id) }]];
      const phone = { key: 'field_phone', name: 'phone', type: 'text', label: 'Phone' };
      const input = { key: 'group_branch', title: 'Branch', show_in_rest: true, location, fields: [phone] };
      await site.rest('POST', '/wp-abilities/v1/abilities/scf/import-field-group/run', { input });
    }
    await desk.api.sites.add.mutate({ file: site.file });
    const syncing = await cost(() => desk.api.mirror.sync.mutate({ site: site.file.name }));
    const agent = await desk.addAgent(site.file);
    const writes: number[] = [];
    const applying = (decide: () => Promise<{ writes: { status: string }[] }>) =>
      cost(async () => assert.equal((await decide()).writes[0]!.status, 'applied', plugin));
    bench.report.row({
      'Stand-in plugin (time; requests)': plugin,
      'First sync': syncing,
      List: await cost(() => agent.call('list_rows', { panel })),
      Read: await cost(() => agent.call('get_record', record)),
      Queue: await cost(async () => writes.push((await agent.call('save_record', { ...record, fields })).approval_id)),
      Approve: await applying(() => desk.api.approvals.approve.mutate({ writes })),
      // Rank Math does not tell what it had stored.
      Undo: plugin === 'rank-math' ? 'None' : await applying(() => desk.api.history.undo.mutate({ writes })),
    });
    await desk.api.sites.remove.mutate({ site: site.file.name });
    removePlugin();
  }
}
