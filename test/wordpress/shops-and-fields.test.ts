import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { acfBehaviours } from '../plugins/behaviours/acf.ts';
import { closedPluginBehaviours } from '../plugins/behaviours/closed-plugin.ts';
import { eventBehaviours } from '../plugins/behaviours/events.ts';
import { formBehaviours } from '../plugins/behaviours/forms.ts';
import { languageBehaviours } from '../plugins/behaviours/languages.ts';
import { redirectBehaviours } from '../plugins/behaviours/redirects.ts';
import { shopBehaviours } from '../plugins/behaviours/shop.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { sitesOn } from './stand-ins/site-with.ts';
import { standIn } from './stand-ins/stand-in.ts';

// The same behaviours run on the plugins themselves in test/plugins.
describe.skipIf(lacksWordPress)('WordPress with small stand-ins for shops, fields, languages and the like', () => {
  let wp: WordPress;
  beforeAll(async () => void (wp = await startWordPress()));
  afterAll(() => wp?.close());
  const useSiteWith = sitesOn(() => wp);

  describe('WooCommerce', () => {
    shopBehaviours(useSiteWith('administrator', standIn('woocommerce')));
  });
  describe('WooCommerce, as an editor', () => {
    closedPluginBehaviours(useSiteWith('editor', standIn('woocommerce')), 'WooCommerce');
  });
  describe('ACF', () => {
    acfBehaviours(useSiteWith('administrator', standIn('acf')), 'administrator');
  });
  describe('Polylang', () => {
    languageBehaviours(useSiteWith('administrator', standIn('polylang')), 'administrator');
  });
  describe('The Events Calendar', () => {
    eventBehaviours(useSiteWith('editor', standIn('events')));
  });
  describe('Contact Form 7', () => {
    formBehaviours(useSiteWith('editor', standIn('contact-form-7')));
  });

  describe('Redirection', () => {
    const site = useSiteWith('administrator', standIn('redirection'));
    redirectBehaviours(site);

    it('lists and finds each of more rules than a page holds', async () => {
      const rule = { match_type: 'url', action_type: 'url', action_code: 301, group_id: 1 };
      const remove = wp.addPlugin(`add_action('rest_api_init', function () {
        foreach (isset($_GET['seed']) ? range(1000, 1229) : [] as $id)
          rule_saved($id, true, ['url' => "/many-$id", 'action_data' => ['url' => "/far-$id"]] + json_decode('${JSON.stringify(rule)}', true));
      });`);
      await site.rest('GET', '/?seed=1');
      remove();
      const { rows } = await site.agent.call('list_rows', { panel: 'redirects', pgnm: 6 });
      expect(rows.map(({ id }: { id: number }) => id)).toEqual(Array.from({ length: 20 }, (_, at) => 1129 - at));
      const where = { to: { contains: '/far-' } };
      const { paging } = await site.agent.call('list_rows', { panel: 'redirects', where, fields: [] });
      expect(paging.total_results).toBe(230);
    });
  });
});
