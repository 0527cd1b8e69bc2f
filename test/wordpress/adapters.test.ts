import { afterAll, describe, expect, it } from 'vitest';
import type { Adapter } from '../../server/sites/wordpress/adapters/adapter.ts';
import { ADAPTERS } from '../../server/sites/wordpress/adapters/index.ts';
import { lacksWordPress } from '../support/wordpress.ts';
import { useBlog } from '../writes/wordpress-desk.ts';

/** Keeps a text for each page behind routes of its own, and shows it from a cache. */
const PLUGIN = `add_action('rest_api_init', function () {
  $route = fn($path, $method, $callback) => register_rest_route('teaser/v1', $path,
    ['methods' => $method, 'callback' => $callback, 'permission_callback' => fn() => current_user_can('edit_pages')]);
  $route('/texts', 'GET', fn() => (object) get_option('teasers', []));
  $route('/texts', 'POST', fn($sent) => $sent['text'] === 'Forbidden'
    ? new WP_Error('teaser_refused', 'Not that teaser.', ['status' => 400])
    : ['saved' => update_option('teasers', [$sent['id'] => $sent['text']] + get_option('teasers', []))]);
  $route('/cache', 'POST', fn() => ['cleared' => update_option('shown_teasers', json_encode(get_option('teasers')))]);
});`;

const teasers: Adapter = {
  name: 'teasers',
  joins: ({ name }, { namespaces }) => name === 'pages' && namespaces.includes('teaser/v1'),
  describe({ fields }) {
    fields.push({ name: 'teaser', label: 'Teaser', type: 'text', role: 'prose' });
  },
  async readMore(api, _panel, records) {
    const texts = await api.get('/teaser/v1/texts');
    for (const { id, values } of records) values.teaser = texts[id] ?? '';
  },
  write(calls) {
    const { teaser: text, ...rest } = calls[0].body;
    calls[0].body = rest;
    if (text !== undefined)
      calls.push((id) => ({ method: 'POST', route: '/teaser/v1/texts', query: {}, body: { id, text } }));
  },
  followUp: (api) => api.writeJson('/teaser/v1/cache', {}, {}).then(() => undefined),
};

describe.skipIf(lacksWordPress)("a plugin's adapter that adds a field to another's panel", () => {
  const blog = useBlog();
  ADAPTERS.push(teasers);
  afterAll(() => void ADAPTERS.pop());
  const fieldsOfPages = async () =>
    (await blog.auto.call('panel_schema', { panel: 'pages', refresh: true })).form.fields.map(({ name }) => name);

  it('has no part until the REST index shows the plugin', async () => {
    expect(await fieldsOfPages()).not.toContain('teaser');
    blog.wp.addPlugin(PLUGIN);
    await expect.poll(fieldsOfPages, { timeout: 20_000, interval: 500 }).toContain('teaser');
  });

  it('writes it with the rest, follows up, and undoes both', async () => {
    const page = await blog.make('pages', { title: 'Old' });
    const edit = await blog.apply('save_record', { ...page, fields: { title: 'New', teaser: 'Read on' } });
    expect((await blog.auto.call('get_record', page)).fields).toMatchObject({ title: 'New', teaser: 'Read on' });
    const [shown] = await blog.wp.sql("SELECT option_value FROM wp_options WHERE option_name = 'shown_teasers'");
    expect(JSON.parse(shown.option_value)).toEqual({ [page.id]: 'Read on' });
    await blog.undo(edit);
    expect((await blog.auto.call('get_record', page)).fields).toMatchObject({ title: 'Old', teaser: '' });
  });

  it('writes it to a new record', async () => {
    const { id } = await blog.apply('save_record', { panel: 'pages', fields: { title: 'Made', teaser: 'Fresh' } });
    expect((await blog.auto.call('get_record', { panel: 'pages', id })).fields.teaser).toBe('Fresh');
  });

  it("reports the field that the plugin's route refused", async () => {
    const page = await blog.make('pages');
    const { write } = await blog.apply('save_record', { ...page, fields: { title: 'New', teaser: 'Forbidden' } });
    expect((await blog.desk.changesOf(write))[0]!.result).toMatchObject({
      discrepancies: [{ field: 'teaser', kind: 'ignored' }],
      data: { warning: expect.stringContaining('Not that teaser') },
    });
  });
});
