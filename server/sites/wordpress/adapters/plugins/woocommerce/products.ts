import { asList, asObject, asText, type Json, type JsonObject, pick } from '../../../../../common/json.ts';
import { Problem } from '../../../../../common/problem.ts';
import type { RecordRequest } from '../../../../contract/operation.ts';
import type { Field, RecordId } from '../../../../contract/panel.ts';
import { fieldsOf, isEmpty } from '../../../../contract/values.ts';
import { readByIds } from '../../../rest/by-id.ts';
import { readList } from '../../../rest/paging.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import { choiceOf } from '../../../schema/labels.ts';
import { shapeOf } from '../../../schema/shape.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { Adapter } from '../../adapter.ts';
import { divert } from '../own-routes.ts';
import { needsAdmin } from '../unreachable.ts';
import {
  OFFER_PROPERTIES,
  offerBody,
  offerFields,
  offerOf,
  planOffer,
  PRICES,
  SALE_DATES,
  SHOP,
  shopUpdate,
} from './offer.ts';
import { restoreVariations } from './trashed-variations.ts';

export const PRODUCTS = `/${SHOP}/products`;
export const VARIATIONS_PANEL = 'product_variation';
const LIST = { route: PRODUCTS, paging: 'offset' } as const;
const PRICED_ELSEWHERE: Record<string, string> = {
  variable: `is that of each variation, in the panel ${VARIATIONS_PANEL}`,
  grouped: 'is that of each product in the group',
};
const OWN_PROPERTIES = ['product_type', 'attributes', ...OFFER_PROPERTIES];

const OWN_FIELDS: Field[] = [
  {
    name: 'product_type',
    label: 'Kind of product',
    role: 'choice',
    ...choiceOf(['simple', 'variable', 'grouped', 'external']),
  },
  {
    name: 'attributes',
    label: 'Attributes',
    type: 'json',
    role: 'identifier',
    hint: 'The whole list of {name, options, visible, variation}. Keep the id of one that has it.',
  },
  {
    name: 'variations',
    label: 'Variations',
    type: 'json',
    role: 'identifier',
    readOnly: true,
    references: VARIATIONS_PANEL,
    hint: `Ids in the panel ${VARIATIONS_PANEL}.`,
  },
];

/** By id as text. */
export async function readProducts(api: RestApi, ids: RecordId[], names: string[]): Promise<Map<string, JsonObject>> {
  const rows = await readByIds(api, LIST, { context: 'edit', _fields: ['id', ...names].join() }, ids);
  return new Map(rows.map((row) => [asText(row.id), row]));
}

/** WooCommerce refuses a second use of a SKU, and by then a new product would be there without its price. */
export async function refuseTakenSkus(api: RestApi, requests: RecordRequest[]): Promise<[]> {
  for (const { operation } of requests) {
    const sku = operation.kind === 'insert' ? asText(operation.fields.sku) : '';
    const [twin] = sku ? (await readList(api, LIST, { sku, _fields: 'id' }, { count: 1 })).items : [];
    if (!twin) continue;
    const message = `Nothing was saved: ${asText(twin.id)} has the SKU "${sku}" already. Change that one, or choose another SKU.`;
    throw new Problem('exists_already', message, { id: twin.id });
  }
  return [];
}

const attributeOf = (attribute: Json): JsonObject =>
  pick(asObject(attribute), ['id', 'name', 'options', 'visible', 'variation']);

/** Adds to WordPress's own view of a product what WooCommerce keeps behind its routes. */
export const products: Adapter = {
  name: 'products',
  joins: ({ mark }, { namespaces, can }) =>
    mark?.type === 'product' && namespaces.includes(SHOP) && can('read_private_products'),
  unreachable: ({ namespaces, can }) =>
    namespaces.includes(SHOP) && !can('read_private_products')
      ? [needsAdmin('WooCommerce', 'products, prices and stock')]
      : [],

  async describe({ fields, shape }, { api }) {
    const offer = await offerFields(api, shape.zone);
    for (const field of offer) if (PRICES.includes(field.name)) field.heldBy = 'variations';
    fields.push(...offer, ...OWN_FIELDS);
    shape.cells = [...shape.cells, 'sku', 'regular_price', 'sale_price', 'stock_quantity'];
  },

  async readMore(api, _panel, records) {
    const ids = records.map(({ id }) => id);
    const rows = await readProducts(api, ids, ['type', 'attributes', 'variations', ...OFFER_PROPERTIES]);
    for (const { id, values } of records) {
      const row = rows.get(String(id));
      if (!row) continue;
      const attributes = asList(row.attributes).map(attributeOf);
      Object.assign(values, offerOf(row), { product_type: row.type, attributes, variations: asList(row.variations) });
    }
  },

  forecast({ operation }, { record }) {
    if (!('fields' in operation)) return;
    const { fields } = operation;
    const stored = record?.values ?? {};
    const elsewhere = PRICED_ELSEWHERE[asText(fields.product_type ?? stored.product_type)];
    for (const name of elsewhere ? [...PRICES, ...SALE_DATES] : []) {
      if (!isEmpty(fields[name])) throw invalidValue(name, elsewhere!);
      if ('product_type' in fields && !isEmpty(stored[name])) fields[name] = PRICES.includes(name) ? '' : null;
    }
    if (!isEmpty(stored.variations) && 'product_type' in fields && fields.product_type !== stored.product_type)
      throw invalidValue('product_type', 'cannot change while there are variations, which WooCommerce would delete');
    planOffer(fields, stored);
  },

  inspect: refuseTakenSkus,
  followUp: restoreVariations,

  write(calls, request) {
    const { zone } = shapeOf(request.panel);
    const own = [...fieldsOf(request.panel.schema).values()].filter(({ name }) => OWN_PROPERTIES.includes(name));
    divert(calls, request, own, (id, { product_type: type, attributes, ...offer }) => {
      const placed =
        attributes === undefined
          ? undefined
          : asList(attributes).map((one, position) => ({ ...asObject(one), position }));
      return shopUpdate(PRODUCTS, id, { ...offerBody(offer, zone), type, attributes: placed });
    });
  },
};
