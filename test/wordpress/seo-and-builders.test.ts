import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { coreBehaviours } from '../plugins/behaviours/core.ts';
import { elementorBehaviours } from '../plugins/behaviours/elementor.ts';
import { rankMathBehaviours, yoastBehaviours } from '../plugins/behaviours/seo.ts';
import { freshWord, publish, warningsOf } from '../plugins/behaviours/visitors.ts';
import { type Login, LOGINS, useSiteAs } from '../plugins/plugin-site.ts';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';

const standIn = (name: string) =>
  readFileSync(join(import.meta.dirname, 'stand-ins', `${name}.php`), 'utf8').replace('<?php', '');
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

  function useSiteWith(login: Login, ...sources: string[]) {
    beforeAll(() => {
      const removals = sources.map((source) => wp.addPlugin(source));
      return () => removals.forEach((remove) => remove());
    });
    return useSiteAs(login, () => wp.siteFile());
  }

  describe.each(LOGINS)('as an %s', (login) => {
    describe('its own parts', () => coreBehaviours(useSiteWith(login, standIn('bookkeeping')), login));
    describe('Yoast SEO', () => yoastBehaviours(useSiteWith(login, standIn('yoast')), login, 'books'));
    describe('Elementor', () => elementorBehaviours(useSiteWith(login, standIn('elementor')), login));
  });
  describe('Rank Math', () => rankMathBehaviours(useSiteWith('editor', standIn('rank-math')), 'books'));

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

  describe('the requests that are made', () => {
    const site = useSiteWith('administrator');
    const routesAsked = async (): Promise<string[]> =>
      (await wp.sql('SELECT route FROM asked')).map(({ route }: any) => route);
    async function logRoutes() {
      await wp.sql('CREATE OR REPLACE TABLE asked (route TEXT)');
      onTestFinished(wp.addPlugin("$GLOBALS['wpdb']->insert('asked', ['route' => $_GET['rest_route'] ?? '']);"));
    }

    it('ask for no plugin on a site that has none', async () => {
      await logRoutes();
      const { record } = await publish(site, 'pages');
      await warningsOf(site);
      await site.apply('save_record', { ...record, fields: { title: 'New' } });
      await site.agent.call('find_text', { text: 'New' });
      const routes = await routesAsked();
      expect(routes).toContain('/wp/v2/pages');
      expect(routes.filter((route) => !/^(\/?$|\/wp\/v2|\/batch|\/wp-abilities)/.test(route))).toEqual([]);
    });
  });
});
