import { describe, expect, it } from 'vitest';
import type { TestSite } from '../plugin-site.ts';
import { freshWord } from './visitors.ts';

export function shopBehaviours(site: TestSite) {
  const panel = 'product';
  const make = (body: object) => site.rest('POST', '/wc/v3/products', { name: `Mug ${freshWord()}`, ...body });
  const pageOf = async ({ permalink }: { permalink: string }) => (await site.visit(permalink)).html;
  /** What the page tells search engines, which leaves out the prices of related products. */
  const offerOn = async (product: { permalink: string }) => /"offers":.*?"seller"/.exec(await pageOf(product))?.[0];
  const clean = ({ changes }: { changes: any[] }) =>
    expect(changes.map(({ status, result }) => [status, result.discrepancies, result.unverified])).toEqual(
      changes.map(() => ['applied', undefined, undefined]),
    );

  it('raises a category by 10% in two calls, variations too, and undoes that', async () => {
    const { id: category } = await site.rest('POST', '/wp/v2/product_cat', { name: `Kitchen ${freshWord()}` });
    const categories = [{ id: category }];
    const [mug, cup] = [
      await make({ categories, regular_price: '19.95' }),
      await make({ categories, regular_price: '1.15' }),
    ];
    const other = await make({ regular_price: '7' });
    const attributes = [{ name: 'Size', options: ['S', 'L'], variation: true }];
    const shirt = await make({ categories, type: 'variable', sku: freshWord(), attributes });
    for (const [option, regular_price] of [
      ['S', '30'],
      ['L', '40'],
    ])
      await site.rest('POST', `/wc/v3/products/${shirt.id}/variations`, {
        regular_price,
        attributes: [{ name: 'Size', option }],
      });

    const { rows } = await site.agent.call('list_rows', { panel, where: { product_cat: category }, fields: [] });
    const ids = rows.map(({ id }: { id: number }) => id);
    const raised = await site.apply('set_field', { panel, ids, field: 'regular_price', value: { percent: 10 } });
    clean(raised);
    expect(raised.changes.map(({ plan }) => plan.title)).toContain(`${shirt.name}: L`);
    expect(await offerOn(mug)).toContain('"21.95"');
    expect(await offerOn(cup)).toContain('"1.27"');
    expect(await offerOn(shirt)).toMatch(/"lowPrice":"33.00","highPrice":"44.00"/);
    expect(await offerOn(other)).toContain('"7.00"');
    clean({ changes: await site.undo(raised) });
    expect(await offerOn(mug)).toContain('"19.95"');
    expect(await offerOn(shirt)).toMatch(/"lowPrice":"30.00","highPrice":"40.00"/);
  });

  it('sets a sale with dates, a SKU and stock beside the title, and undoes them', async () => {
    const [mug, sku] = [await make({ regular_price: '50' }), freshWord()];
    const sale = { sale_price: 39.9, date_on_sale_from: '2020-01-01', date_on_sale_to: '2099-07-01T23:59:59' };
    const saved = await site.apply('save_record', {
      panel,
      id: mug.id,
      fields: { title: 'ספל', sku, stock_quantity: 0, ...sale },
    });
    clean(saved);
    expect(await offerOn(mug)).toMatch(/"39.90".*OutOfStock/);
    expect(await pageOf(mug)).toContain(sku);
    clean({ changes: await site.undo(saved) });
    expect(await offerOn(mug)).toMatch(/"50.00".*InStock/);
    expect(await site.rest('GET', `/wc/v3/products/${mug.id}`)).toMatchObject({
      sku: '',
      date_on_sale_to: null,
      manage_stock: false,
    });
  });

  it('does not write stock over a sale that came between', async () => {
    const mug = await make({ regular_price: '5', manage_stock: true, stock_quantity: 10 });
    const { approval_id } = await site.agent.call('set_field', {
      panel,
      id: mug.id,
      field: 'stock_quantity',
      value: 30,
    });
    await site.rest('POST', '/wc/v3/orders', { set_paid: true, line_items: [{ product_id: mug.id, quantity: 2 }] });
    expect(await site.desk.approve(approval_id)).toMatchObject([{ status: 'stale' }]);
    expect(await pageOf(mug)).toContain('8 in stock');
  });

  it('makes a variable product with a variation, and deletes and restores each', async () => {
    const attributes = [{ id: 0, name: 'Size', options: ['S', 'L'], visible: true, variation: true }];
    const shirt = await site.apply('save_record', {
      panel,
      fields: { title: `Shirt ${freshWord()}`, status: 'publish', product_type: 'variable', attributes },
    });
    clean(shirt);
    const fields = {
      parent: shirt.id,
      attributes: [{ id: 0, name: 'Size', option: 'L' }],
      regular_price: '12.50',
      stock_quantity: 3,
      description: 'Large\n\nand warm',
    };
    const large = await site.apply('save_record', { panel: 'product_variation', fields });
    clean(large);
    const page = { permalink: shirt.changes[0]!.result.link! };
    expect(await offerOn(page)).toContain('"12.50"');
    const off = await site.rest('POST', `/wc/v3/products/${shirt.id}/variations`, {
      status: 'private',
      regular_price: '1',
    });
    await site.undo(await site.apply('delete_record', { panel, id: shirt.id }));
    expect(await offerOn(page)).toContain('"12.50"');
    expect((await site.agent.call('get_record', { panel: 'product_variation', id: off.id })).fields.status).toBe(
      'private',
    );
    await site.rest('DELETE', `/wc/v3/products/${shirt.id}/variations/${off.id}?force=true`);

    const deleted = await site.apply('delete_record', { panel: 'product_variation', id: large.id });
    expect(await offerOn(page)).toBeUndefined();
    clean({ changes: await site.undo(deleted) });
    expect(await offerOn(page)).toContain('"12.50"');
  });

  describe('undoing the deletion of a variation', () => {
    async function picture() {
      const bytes = Buffer.from('R0lGODlhAQABAAAAACwAAAAAAQABAAACAkQBADs=', 'base64');
      return (await site.rest('POST', '/wp/v2/media', new File([bytes], `${freshWord()}.gif`, { type: 'image/gif' })))
        .id;
    }
    async function deleted(product: object, variation: object) {
      const { id: parent } = await make({ type: 'variable', ...product });
      const route = `/wc/v3/products/${parent}/variations`;
      const { id } = await site.rest('POST', route, { regular_price: '5', ...variation });
      const deletion = await site.apply('delete_record', { panel: 'product_variation', id });
      async function undo() {
        const changes = await site.undo(deletion);
        clean({ changes });
        return { ...changes[0]!.result, read: () => site.rest('GET', `${route}/${changes[0]!.result.id}`) };
      }
      return { parent, deletion, undo };
    }
    const shippingClass = async () =>
      (await site.rest('POST', '/wc/v3/products/shipping_classes', { name: freshWord() })).slug;

    it('brings back what no field shows', async () => {
      const details = {
        image: { id: await picture() },
        weight: '1.5',
        dimensions: { length: '1', width: '2', height: '3' },
        tax_class: 'reduced-rate',
        shipping_class: await shippingClass(),
        global_unique_id: String(Date.now()),
        manage_stock: true,
        stock_quantity: 9,
        low_stock_amount: 2,
        menu_order: 4,
        downloadable: true,
        download_limit: 3,
        meta_data: [{ key: 'supplier', value: { name: 'צפון' } }],
      };
      const { deletion, undo } = await deleted({}, details);
      expect(deletion.changes[0]!.plan.cautions.map(({ code }) => code)).not.toContain('partly_undoable');
      const back = await (await undo()).read();
      expect({ ...back, meta_data: back.meta_data.filter(({ key }: any) => key === 'supplier') }).toMatchObject(
        details,
      );
    });

    it('leaves it following its product where it had no value of its own', async () => {
      const offer = async (weight: string, tax_class: string) => ({
        weight,
        tax_class,
        shipping_class: await shippingClass(),
        images: [{ id: await picture() }],
      });
      const { parent, undo } = await deleted(await offer('7', 'reduced-rate'), { tax_class: 'parent' });
      const { read } = await undo();
      const { images, ...later } = await offer('8', 'zero-rate');
      await site.rest('POST', `/wc/v3/products/${parent}`, { images, ...later });
      expect(await read()).toMatchObject({ ...later, image: images[0] });
    });

    it('brings it back without a picture that has been deleted since, and says so', async () => {
      const id = await picture();
      const { undo } = await deleted({}, { image: { id }, weight: '2' });
      await site.rest('DELETE', `/wp/v2/media/${id}?force=true`);
      const { data, read } = await undo();
      expect(data).toEqual({ warning: expect.stringContaining(`deleted since: ${id}`) });
      expect(await read()).toMatchObject({ image: null, weight: '2' });
    });
  });

  it('calls a SKU that is taken a failure, and saves the others of its batch', async () => {
    const [taken, one, two] = [await make({ sku: freshWord() }), await make({}), await make({})];
    const records = [
      { id: one.id, value: taken.sku },
      { id: two.id, value: freshWord() },
    ];
    const { changes } = await site.apply('set_field', { panel, field: 'sku', records });
    expect(changes.map(({ status }) => status)).toEqual(['failed', 'applied']);
    expect(changes[0]!.result.problem!.error).toMatch(/SKU/);
  });

  it.each([
    [{ regular_price: '9' }, /sale_price \(10\) must be below regular_price \(9\)/],
    [{ regular_price: '1,200' }, /takes a number/],
    [{ regular_price: -5 }, /takes an amount/],
    [{ stock_status: 'outofstock' }, /follows from stock_quantity/],
    [{ date_on_sale_from: '2031-02-01', date_on_sale_to: '2031-01-01' }, /is before date_on_sale_from/],
    [{ product_type: 'variable', regular_price: '30' }, /is that of each variation/],
  ])('refuses %j, which the shop would drop or misread', async (fields, reason) => {
    const { id } = await make({ regular_price: '20', sale_price: '10', manage_stock: true, stock_quantity: 4 });
    expect((await site.agent.fail('save_record', { panel, id, fields })).error).toMatch(reason);
  });

  it('raises a price once when the call is repeated, and names a product that has none', async () => {
    const [mug, unpriced] = [await make({ regular_price: '100' }), await make({})];
    const raise = { panel, ids: [mug.id, unpriced.id], field: 'regular_price', value: { percent: 2.5 } };
    const { approval_id, refused } = await site.agent.call('set_field', raise);
    expect(refused).toMatchObject([{ id: unpriced.id, error: expect.stringContaining('holds no amount') }]);
    expect(await site.agent.call('set_field', raise)).toMatchObject({ approval_id });
    await site.desk.approve(approval_id);
    expect(await offerOn(mug)).toContain('"102.50"');
  });
}
