import { beforeAll, describe, expect, it } from 'vitest';
import { closedPluginBehaviours } from './behaviours/closed-plugin.ts';
import { shopBehaviours } from './behaviours/shop.ts';
import { freshWord } from './behaviours/visitors.ts';
import { lacksPluginSite, usePluginSite } from './plugin-site.ts';

describe.skipIf(lacksPluginSite)('WooCommerce, as an administrator', () => {
  const site = usePluginSite('administrator', ['woocommerce']);
  beforeAll(() => site.rest('POST', '/wc-admin/options', { woocommerce_coming_soon: 'no' }));
  shopBehaviours(site);

  it('shows no order, customer or note on an order', async () => {
    const order = await site.rest('POST', '/wc/v3/orders', { billing: { first_name: 'Zelda' } });
    const note = await site.rest('POST', `/wc/v3/orders/${order.id}/notes`, { note: 'Zelda lives at number 9' });
    expect(JSON.stringify(await site.agent.call('list_panels'))).not.toMatch(/order|customer|coupon/i);
    const answers = [
      await site.agent.attempt('find_text', { text: 'elda' }),
      await site.agent.attempt('get_record', { panel: 'comments', id: note.id }),
      await site.agent.attempt('list_rows', { panel: 'comments', filters: { type: 'order_note' } }),
      await site.agent.attempt('get_record', { panel: 'product_variation', id: order.id }),
    ];
    expect(answers.map(({ text }) => text).join()).not.toContain('Zelda');
  });

  const open = (name: string) => site.desk.api.abilities.setOpen.mutate({ site: 'site', name, isOpen: true });

  it('runs the abilities that the admin has opened, and offers none on orders', async () => {
    const offered = (await site.desk.api.abilities.list.query({ site: 'site' })).map(({ name }) => name);
    expect(offered.join()).not.toMatch(/order|user/);
    const { id, permalink } = await site.rest('POST', '/wc/v3/products', { name: freshWord(), regular_price: '5' });
    for (const name of ['products-query', 'product-update', 'product-delete']) await open(`woocommerce/${name}`);

    const found = await site.agent.call('read_ability', { name: 'woocommerce/products-query', input: { id } });
    expect(found.products).toMatchObject([{ id }]);
    await site.apply('run_ability', { name: 'woocommerce/product-update', input: { id, name: 'ספל גדול' } });
    expect((await site.visit(permalink)).html).toContain('ספל גדול');
    await site.apply('run_ability', { name: 'woocommerce/product-delete', input: { id, force: false } });
    expect((await site.visit(permalink)).status).toBe(404);
  });
});

describe.skipIf(lacksPluginSite)('WooCommerce, as an editor', () => {
  closedPluginBehaviours(usePluginSite('editor', ['woocommerce']), 'WooCommerce');
});
