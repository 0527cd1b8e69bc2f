import { asList, asObject, asText, type Json, type JsonObject } from '../../../../../common/json.ts';
import { Problem } from '../../../../../common/problem.ts';
import type { Field, Fields, RecordId } from '../../../../contract/panel.ts';
import type { RestApi } from '../../../rest/rest-api.ts';
import { dateTraits } from '../../../schema/fields.ts';
import { instantOf, utcClock, withOffset, type Zone } from '../../../times.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { Batching, Call } from '../../adapter.ts';
import { pluginCall } from '../own-routes.ts';

// What products and variations have in common: a price, a sale, a SKU and stock.

export const SHOP = 'wc/v3';
export const PRICES = ['regular_price', 'sale_price'];
export const SALE_DATES = ['date_on_sale_from', 'date_on_sale_to'];
const STOCK = ['manage_stock', 'stock_quantity', 'stock_status', 'backorders'];
export const OFFER_PROPERTIES = ['sku', ...PRICES, ...SALE_DATES.flatMap((name) => [name, `${name}_gmt`]), ...STOCK];

function choice(labels: Record<string, string>): Pick<Field, 'type' | 'role' | 'options'> {
  return {
    type: 'select',
    role: 'choice',
    options: Object.entries(labels).map(([value, label]) => ({ value, label })),
  };
}

async function priceDecimals(api: RestApi): Promise<number | undefined> {
  try {
    return Number((await api.get(`/${SHOP}/settings/general/woocommerce_price_num_decimals`)).value);
  } catch (error) {
    if (error instanceof Problem && error.code === 'not_permitted') return undefined;
    throw error;
  }
}

export async function offerFields(api: RestApi, zone: Zone): Promise<Field[]> {
  const money = { type: 'number', role: 'money', decimals: await priceDecimals(api) } as const;
  const date = { type: 'date', role: 'identifier', ...dateTraits(zone) } as const;
  return [
    { name: 'regular_price', label: 'Regular price', ...money, hint: 'set_field also takes {percent: 10}.' },
    { name: 'sale_price', label: 'Sale price', ...money, hint: 'Empty for no sale.' },
    { name: 'date_on_sale_from', label: 'Sale starts', ...date },
    { name: 'date_on_sale_to', label: 'Sale ends', ...date },
    { name: 'sku', label: 'SKU', type: 'text', role: 'identifier' },
    { name: 'manage_stock', label: 'Stock is counted', type: 'boolean', role: 'choice' },
    { name: 'stock_quantity', label: 'Stock quantity', type: 'number', role: 'identifier' },
    {
      name: 'stock_status',
      label: 'Stock status',
      siteManaged: true,
      ...choice({ instock: 'In stock', outofstock: 'Out of stock', onbackorder: 'On backorder' }),
    },
    {
      name: 'backorders',
      label: 'Backorders',
      ...choice({ no: 'Not allowed', notify: 'Allowed, with a notice', yes: 'Allowed' }),
    },
  ];
}

export function offerOf(row: JsonObject): Fields {
  const dateOf = (name: string): Json => (row[name] ? withOffset(asText(row[name]), asText(row[`${name}_gmt`])) : null);
  // A variation that draws on its product's stock answers "parent", with the product's figures.
  const isCounted = row.manage_stock === true;
  return {
    ...Object.fromEntries([...PRICES, 'sku', 'stock_status'].map((name) => [name, asText(row[name])])),
    ...Object.fromEntries(SALE_DATES.map((name) => [name, dateOf(name)])),
    manage_stock: isCounted,
    stock_quantity: isCounted ? (row.stock_quantity ?? null) : null,
    backorders: isCounted ? asText(row.backorders) : 'no',
  };
}

/** WooCommerce drops a sale price that is not below the regular one, and says nothing. */
function checkPrices(fields: Fields, after: Fields): void {
  const written = PRICES.filter((name) => name in fields);
  for (const name of written) {
    if (!/^(\d{1,15}(\.\d{1,8})?)?$/.test(asText(fields[name])))
      throw invalidValue(name, 'takes an amount such as 1234.50, with no currency sign or comma');
  }
  const [regular, sale] = PRICES.map((name) => asText(after[name]));
  if (written.length > 0 && sale && Number(sale) >= Number(regular))
    throw invalidValue('sale_price', `(${sale}) must be below regular_price (${regular}). Change or empty it too`);
  const [from, to] = SALE_DATES.map((name) => Date.parse(asText(after[name])));
  if (SALE_DATES.some((name) => name in fields) && to! < from!)
    throw invalidValue('date_on_sale_to', 'is before date_on_sale_from');
}

/** Adds what WooCommerce would change along with the stock, so that the review shows it and undo restores it. */
function completeStock(fields: Fields, stored: Fields): void {
  if (!STOCK.some((name) => name in fields)) return;
  if (fields.stock_quantity != null && !Number.isInteger(fields.stock_quantity))
    throw invalidValue('stock_quantity', 'takes a whole number');
  const needsCount = fields.stock_quantity != null || (fields.backorders ?? 'no') !== 'no';
  if (needsCount && !stored.manage_stock) fields.manage_stock ??= true;
  const after = { ...stored, ...fields };
  if (!after.manage_stock) {
    if (needsCount) throw invalidValue('manage_stock', 'must be true for a stock_quantity or backorders');
    if (stored.manage_stock) Object.assign(fields, { stock_quantity: null, backorders: 'no' });
    return;
  }
  if (after.stock_quantity == null) throw invalidValue('stock_quantity', 'is needed while manage_stock is true');
  const soldOut = (after.backorders ?? 'no') === 'no' ? 'outofstock' : 'onbackorder';
  const status = Number(after.stock_quantity) > 0 ? 'instock' : soldOut;
  if (!stored.manage_stock) fields.stock_status ??= status;
  else if (fields.stock_status !== undefined && fields.stock_status !== status)
    throw invalidValue('stock_status', 'follows from stock_quantity while stock is counted. Set that instead');
}

export function planOffer(fields: Fields, stored: Fields): void {
  checkPrices(fields, { ...stored, ...fields });
  completeStock(fields, stored);
}

/** A save of one of the `collection`'s records, which can share a request with others. */
export function shopUpdate(collection: string, id: RecordId, body: JsonObject): Call {
  const batching: Batching = {
    route: `${collection}/batch`,
    pack: (calls) => ({ update: calls.map((call) => call.body) }),
    unpack: (answer) =>
      asList(asObject(answer).update)
        .map(asObject)
        .map(({ id: saved, error }) =>
          error
            ? { status: Number(asObject(asObject(error).data).status) || 500, body: error }
            : { status: 200, body: { id: saved } },
        ),
  };
  return { ...pluginCall(`${collection}/${id}`, { ...body, id }), batching };
}

/** WooCommerce takes null for "leave it", and an empty text for "no date". */
export function offerBody(values: Fields, zone: Zone): JsonObject {
  const body: JsonObject = { ...values, stock_quantity: values.stock_quantity ?? undefined };
  for (const name of SALE_DATES) {
    if (!values[name]) body[name] = name in values ? '' : undefined;
    else Object.assign(body, { [name]: undefined, [`${name}_gmt`]: utcClock(instantOf(asText(values[name]), zone)) });
  }
  return body;
}
