import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { coreBehaviours } from '../plugins/behaviours/core.ts';
import { container, elementorBehaviours, LAYOUT, widget } from '../plugins/behaviours/elementor.ts';
import { rankMathBehaviours, yoastBehaviours } from '../plugins/behaviours/seo.ts';
import { freshWord, publish, warningsOf } from '../plugins/behaviours/visitors.ts';
import { LOGINS } from '../plugins/plugin-site.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { sitesOn } from './stand-ins/site-with.ts';
import { standIn } from './stand-ins/stand-in.ts';

const withNamespace = (namespace: string) =>
  `add_action('rest_api_init', fn() => register_rest_route('${namespace}', '/ping', ['callback' => '__return_true', 'permission_callback' => '__return_true']));`;

// The same behaviours run on the plugins themselves in test/plugins.
describe.skipIf(lacksWordPress)('WordPress with small stand-ins for plugins', () => {
  let wp: WordPress;
  beforeAll(async () => {
    wp = await startWordPress();
    wp.addPlugin(standIn('page-cache'));
  });
  afterAll(() => wp?.close());
  const useSiteWith = sitesOn(() => wp);

  describe.each(LOGINS)('as an %s', (login) => {
    describe('its own parts', () => {
      coreBehaviours(useSiteWith(login, standIn('bookkeeping')), login);
    });
    describe('Yoast SEO', () => {
      yoastBehaviours(useSiteWith(login, standIn('yoast')), login, 'books');
    });
    describe('Elementor', () => {
      elementorBehaviours(useSiteWith(login, standIn('elementor')), login);
    });
  });
  describe('Rank Math', () => {
    rankMathBehaviours(useSiteWith('editor', standIn('rank-math')), 'books');
  });

  describe('an Elementor page that is slow to draw', () => {
    const site = useSiteWith('administrator', standIn('elementor'));

    it('shows an edit that was made while it was being drawn again', async () => {
      const saying = (title: string) => JSON.stringify([container('c100001', widget('a100001', 'heading', { title }))]);
      const meta = { _elementor_edit_mode: 'builder', _elementor_data: saying('Original') };
      const { record, html } = await publish(site, 'pages', { meta });
      const notes = async (key: string) =>
        (await wp.sql('SELECT 1 FROM wp_postmeta WHERE post_id = ? AND meta_key = ?', [record.id, key])).length;
      onTestFinished(
        wp.addPlugin(`add_action('add_post_meta', function ($id, $key) {
          if ($id != ${record.id} || $key !== '_drawn' || !isset($_GET['_fresh']) || !add_post_meta($id, '_slowed', 1, true)) return;
          sleep(3);
          add_post_meta($id, '_woke', 1);
        }, 10, 2);`),
      );
      await site.apply('save_record', { ...record, fields: { [LAYOUT]: saying('Earlier') } });
      await expect.poll(() => notes('_slowed'), { timeout: 30_000 }).toBe(1);
      await site.apply('save_record', { ...record, fields: { [LAYOUT]: saying('Latest') } });
      expect(await notes('_woke')).toBe(1);
      expect(await html()).toContain('Latest');
    });
  });

  describe('a builder that is out of reach', () => {
    const site = useSiteWith('editor', withNamespace('bricks/v1'));

    it('is named in the check, once in a search, before a write and after it', async () => {
      expect(await warningsOf(site)).toContain('Bricks');
      const { unsearched } = await site.agent.call('find_text', { text: freshWord() });
      expect(unsearched.filter((line: string) => line.includes('Bricks'))).toHaveLength(1);
      const { changes } = await site.apply('save_record', {
        ...(await publish(site, 'pages')).record,
        fields: { content: 'New' },
      });
      expect(changes[0]).toMatchObject({
        plan: { cautions: [{ code: 'may_not_show', detail: 'Bricks' }] },
        result: { data: { warning: expect.stringContaining('Bricks') } },
      });
      const { record } = await publish(site, 'posts', { content: 'An article' });
      expect(
        (await site.agent.call('save_record', { ...record, fields: { content: 'New' } })).cautions,
      ).toBeUndefined();
    });
  });

  /** Starts a log, and answers how to read it. */
  async function logRoutes() {
    await wp.sql('CREATE OR REPLACE TABLE asked (route TEXT)');
    onTestFinished(wp.addPlugin("$GLOBALS['wpdb']->insert('asked', ['route' => $_GET['rest_route'] ?? '']);"));
    return async (): Promise<string[]> => (await wp.sql('SELECT route FROM asked')).map(({ route }: any) => route);
  }

  describe('a site with no plugin', () => {
    const site = useSiteWith('administrator');

    it('is asked for none', async () => {
      const asked = await logRoutes();
      const { record } = await publish(site, 'pages');
      await warningsOf(site);
      await site.apply('save_record', { ...record, fields: { title: 'New' } });
      await site.agent.call('find_text', { text: 'New' });
      expect(await asked()).toContain('/wp/v2/pages');
      expect((await asked()).filter((route) => !/^(\/?$|\/wp\/v2|\/batch|\/wp-abilities)/.test(route))).toEqual([]);
    });
  });

  describe('SEO texts that take a request a record', () => {
    const FIRST = 9001;
    const ids = Array.from({ length: 350 }, (_, at) => FIRST + at);
    beforeAll(async () => {
      await wp.sql(`INSERT INTO wp_posts (ID, post_type, post_author, post_title, post_name, post_content, post_excerpt, to_ping, pinged, post_content_filtered, post_date, post_date_gmt, post_modified, post_modified_gmt, post_password)
        SELECT seq, 'book', 1, seq, seq, '', '', '', '', '', '2020-01-01', '2020-01-01', '2020-01-01', '2020-01-01', IF(seq = 9100, 'secret', '') FROM seq_${FIRST}_to_${ids.at(-1)}`);
      await wp.sql(
        "INSERT INTO wp_postmeta (post_id, meta_key, meta_value) SELECT ID, '_yoast_wpseo_title', CONCAT('Shelf ', ID) FROM wp_posts WHERE ID >= ?",
        [FIRST],
      );
    });
    const site = useSiteWith('administrator', standIn('yoast'));

    it('reach the mirror through the list, and are not read for a bulk change of another field', async () => {
      const asked = await logRoutes();
      const titled = {
        panel: 'books',
        per_page: 500,
        fields: ['seo.title'],
        where: { 'seo.title': { contains: 'Shelf' } },
      };
      // A replacement waits for the whole mirror.
      await site.agent.attempt('replace_text', { find: freshWord(), replace: 'x' });
      const { rows } = await site.agent.call('list_rows', titled);
      expect(rows.map((row: any) => row['seo.title']).sort()).toEqual(ids.map((id) => `Shelf ${id}`));
      const alone = async () => (await asked()).filter((route) => route.endsWith('meta/search')).length;
      const before = await alone();
      expect(before).toBeLessThan(20);

      const { changes } = await site.apply('set_field', {
        panel: 'books',
        ids: ids.slice(0, 10),
        field: 'meta.isbn',
        value: '1',
      });
      expect(new Set(changes.map(({ status }) => status))).toEqual(new Set(['applied']));
      expect(await alone()).toBe(before);
      expect((await site.agent.call('list_rows', titled)).rows).toHaveLength(ids.length);
    });
  });
});
