import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lacksWordPress, startWordPress, type WordPress } from '../support/wordpress.ts';
import { drive, type Driver } from './driver.ts';

describe.skipIf(lacksWordPress)('what the fields of WordPress hold', () => {
  let wp: WordPress;
  let driver: Driver;
  beforeAll(async () => {
    wp = await startWordPress();
    driver = drive(wp.siteFile());
  });
  afterAll(() => Promise.all([driver.site.close(), wp.close()]));

  const rolesOf = async (panel: string) =>
    Object.fromEntries((await driver.open(panel)).schema.form!.fields.map(({ name, role }) => [name, role]));

  it("gives each of core's fields a role", async () => {
    const unknown: string[] = [];
    for (const { name: panel } of await driver.site.listPanels()) {
      for (const [name, role] of Object.entries(await rolesOf(panel))) if (!role) unknown.push(`${panel} ${name}`);
    }
    expect(unknown).toEqual(['books meta.page_count']);
  });

  it("takes a menu item's settings for no prose", async () => {
    expect(await rolesOf('menu-items')).toMatchObject({
      title: 'document',
      attr_title: 'prose',
      url: 'address',
      object: 'identifier',
      object_id: 'record',
      type: 'choice',
      classes: 'identifier',
      menu_order: 'identifier',
    });
    expect(await rolesOf('posts')).toMatchObject({
      slug: 'identifier',
      template: 'identifier',
      featured_media: 'file',
    });
  });

  it("tells a plugin's texts from its bookkeeping", async () => {
    wp.addPlugin(`add_action('init', function () {
      $types = ['_elementor_data' => 'string', '_yoast_wpseo_metadesc' => 'string', '_layout' => 'string', 'views' => 'integer', 'lead' => 'string'];
      foreach ($types as $key => $type) register_post_meta('page', $key, ['type' => $type, 'single' => true, 'show_in_rest' => true]);
      register_post_meta('page', 'photos', ['type' => 'integer', 'show_in_rest' => true]);
      register_post_meta('page', 'source', ['type' => 'string', 'single' => true, 'show_in_rest' => ['schema' => ['format' => 'uri']]]);
    });`);
    const { form } = await driver.site.describePanel({ panel: 'pages' }, 'read');
    expect(Object.fromEntries(form!.fields.map(({ name, role }) => [name, role ?? 'none']))).toMatchObject({
      'meta._elementor_data': 'document',
      'meta._yoast_wpseo_metadesc': 'document',
      'meta.lead': 'document',
      'meta.source': 'address',
      'meta._layout': 'none',
      'meta.views': 'none',
      'meta.photos': 'none',
    });
  });
});
