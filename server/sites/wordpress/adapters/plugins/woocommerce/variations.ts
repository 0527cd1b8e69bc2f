import { asList, asObject, asText, type JsonObject, pick } from '../../../../../common/json.ts';
import type { Fields } from '../../../../contract/panel.ts';
import { hasSiteCode, type RestApi } from '../../../rest/rest-api.ts';
import { shapeOf } from '../../../schema/shape.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { PanelAdapter } from '../../adapter.ts';
import { pluginCall } from '../own-routes.ts';
import { OFFER_PROPERTIES, offerBody, offerFields, offerOf, planOffer, SHOP, shopUpdate } from './offer.ts';
import { PRODUCTS, readProducts, refuseTakenSkus, VARIATIONS_PANEL } from './products.ts';
import { readDetails, warnOfLostPictures, withDetails } from './variation-details.ts';

const READ = ['parent_id', 'permalink', 'attributes', 'status', 'description', ...OFFER_PROPERTIES];
const STATUSES = [
  { value: 'publish', label: 'Enabled' },
  { value: 'private', label: 'Disabled' },
];

async function readVariation(api: RestApi, id: string): Promise<JsonObject | undefined> {
  try {
    const row = await api.get(`${PRODUCTS}/${id}`, { context: 'edit', _fields: ['id', 'type', ...READ].join() });
    return row.type === 'variation' ? row : undefined;
  } catch (error) {
    if (hasSiteCode(error, 'woocommerce_rest_product_invalid_id')) return undefined;
    throw error;
  }
}

/** The sizes and colours of variable products, each with a price and stock of its own. */
export const variations: PanelAdapter = {
  name: 'variation',
  panels: ({ namespaces, can }) =>
    namespaces.includes(SHOP) && can('read_private_products')
      ? [{ name: VARIATIONS_PANEL, title: 'Product variations', route: `/${SHOP}/variations`, ownOnly: false }]
      : [],
  cells: ['name', 'status', 'parent', 'sku', 'regular_price', 'sale_price', 'stock_quantity'],
  titleField: 'name',

  async describe(draft, { api }) {
    const { shape } = draft;
    const shown = { role: 'identifier', readOnly: true } as const;
    draft.fields = [
      { name: 'name', label: 'Name', type: 'text', ...shown },
      { name: 'parent', label: 'Product', type: 'reference', role: 'record', references: 'product', required: true },
      {
        name: 'product_cat',
        label: 'Categories',
        type: 'reference',
        multiple: true,
        references: 'product_cat',
        ...shown,
      },
      { name: 'attributes', label: 'Attributes', type: 'json', role: 'identifier', hint: 'A list of {name, option}.' },
      { name: 'status', label: 'Status', type: 'select', role: 'choice', options: STATUSES },
      { name: 'description', label: 'Description', type: 'html', role: 'document' },
      ...(await offerFields(api, shape.zone)),
    ];
    shape.readFields = ['id', 'status', 'modified_gmt'];
    shape.parameters = ['offset', 'parent', 'sku', 'stock_status', 'modified_after'];
  },

  reader: {
    async page(api, route, query) {
      const _fields = query._fields === 'id' ? 'id' : ['id', 'date_modified_gmt', ...READ].join();
      const page = await api.page(route, { ...query, _fields, dates_are_gmt: 'true' });
      for (const row of page.items) row.modified_gmt = row.date_modified_gmt;
      return page;
    },
    one: (api, _route, id) => readVariation(api, id),
  },

  read(record, row) {
    const attributes = asList(row.attributes).map((one) => pick(asObject(one), ['id', 'name', 'option']));
    Object.assign(record.values, offerOf(row), { parent: row.parent_id, attributes });
    record.link = asText(row.permalink) || undefined;
  },

  async readMore(api, _panel, records) {
    const parentIds = records.map(({ values }) => Number(values.parent));
    const parents = await readProducts(api, parentIds, ['name', 'sku', 'categories']);
    for (const { values } of records) {
      const { name, sku, categories } = parents.get(asText(values.parent)) ?? {};
      const options = asList(values.attributes).map((attribute) => asText(asObject(attribute).option));
      values.name = [asText(name), options.join(', ')].filter(Boolean).join(': ');
      values.product_cat = asList(categories).map((category) => Number(asObject(category).id));
      // One without a SKU answers with its product's.
      if (values.sku === sku) values.sku = '';
    }
    // A list gives descriptions as visitors see them. Few variations have one.
    const described = records.filter(({ values }) => values.description);
    await Promise.all(
      described.map(async ({ id, values }) => {
        values.description = (await readVariation(api, String(id)))?.description ?? '';
      }),
    );
  },

  forecast({ operation }, { record }) {
    if (!('fields' in operation)) return;
    const { fields } = operation;
    if (record && 'parent' in fields && fields.parent !== record.values.parent)
      throw invalidValue('parent', 'cannot change. Make a new variation of the other product');
    planOffer(fields, record?.values ?? {});
  },

  inspect: refuseTakenSkus,
  readUndoData: readDetails,
  followUp: warnOfLostPictures,

  write(calls, { panel, operation, record, undoData }) {
    const { parent = record?.values.parent, ...values } = calls[0].body as Fields;
    const collection = `${PRODUCTS}/${asText(parent)}/variations`;
    const body = offerBody(values, shapeOf(panel).zone);
    if (operation.kind === 'insert') calls[0] = withDetails(pluginCall(collection, body), undoData);
    else if (operation.kind === 'update') calls[0] = shopUpdate(collection, operation.id, body);
    else calls[0] = { ...pluginCall(`${collection}/${operation.id}`, {}), method: 'DELETE', query: { force: 'true' } };
  },
};
