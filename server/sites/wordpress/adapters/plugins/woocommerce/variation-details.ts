import { asList, asObject, isObject, type Json, type JsonObject, pick } from '../../../../../common/json.ts';
import type { RecordRequest } from '../../../../contract/operation.ts';
import type { RecordId } from '../../../../contract/panel.ts';
import { isNumericId, readByIds } from '../../../rest/by-id.ts';
import { hasSiteCode, type RestApi } from '../../../rest/rest-api.ts';
import type { Call } from '../../adapter.ts';
import { PRODUCTS } from './products.ts';

// What a variation holds beyond its fields. Neither of WooCommerce's two routes tells all of it: each answers some
// values with the product's where the variation has none, and written back those would stop following the product.

const OWN_AS_PRODUCT = ['weight', 'dimensions', 'tax_class', 'global_unique_id', 'download_limit', 'download_expiry'];
const OWN_AS_VARIATION = [
  'virtual',
  'downloadable',
  'downloads',
  'low_stock_amount',
  'menu_order',
  'gallery_image_ids',
];
const FILES = { route: '/wp/v2/media', paging: 'offset' } as const;
const GONE = ['woocommerce_rest_product_invalid_id', 'woocommerce_rest_product_variation_invalid_id'];

/** As the body that sets them. */
async function detailsOf(api: RestApi, id: RecordId): Promise<JsonObject> {
  const read = (route: string, names: string[]): Promise<JsonObject> =>
    api.get(route, { context: 'edit', _fields: names.join() });
  const product = await read(`${PRODUCTS}/${id}`, [...OWN_AS_PRODUCT, 'parent_id', 'shipping_class_id']);
  const variation = await read(`${PRODUCTS}/${Number(product.parent_id)}/variations/${id}`, [
    ...OWN_AS_VARIATION,
    'image',
    'shipping_class',
    'meta_data',
    'cost_of_goods_sold',
  ]);
  return {
    ...pick(product, OWN_AS_PRODUCT),
    ...pick(variation, [...OWN_AS_VARIATION, 'cost_of_goods_sold']),
    shipping_class: product.shipping_class_id ? variation.shipping_class : undefined,
    // Sent along, a picture's name and alt text would be written to the file.
    image: isObject(variation.image) ? { id: variation.image.id } : undefined,
    meta_data: asList(variation.meta_data).map((entry) => pick(asObject(entry), ['key', 'value'])),
  };
}

export function readDetails(api: RestApi, requests: RecordRequest[]): Promise<(Json | undefined)[]> {
  return Promise.all(
    requests.map(async ({ operation }) => {
      if (operation.kind !== 'delete' || !isNumericId(operation.id)) return undefined;
      return detailsOf(api, operation.id).catch((error: unknown) => {
        if (hasSiteCode(error, ...GONE)) return undefined;
        throw error;
      });
    }),
  );
}

async function lostPictures(api: RestApi, { image, gallery_image_ids }: JsonObject): Promise<number[]> {
  const ids = [asObject(image).id, ...asList(gallery_image_ids)].filter(Boolean).map(Number);
  const left = await readByIds(api, FILES, { _fields: 'id' }, ids);
  return ids.filter((id) => !left.some((file) => file.id === id));
}

/** They go in the request that makes the variation, so it is never on sale without them. */
export function withDetails(insert: Call, details: Json | undefined): Call {
  if (!isObject(details)) return insert;
  return {
    ...insert,
    body: { ...details, ...insert.body },
    inTurn: true,
    // WooCommerce refuses the whole variation for a picture that has been deleted since.
    async lateBody(api) {
      const lost: unknown[] = await lostPictures(api, details);
      return {
        image: lost.includes(asObject(details.image).id) ? undefined : details.image,
        gallery_image_ids:
          details.gallery_image_ids && asList(details.gallery_image_ids).filter((id) => !lost.includes(id)),
      };
    },
  };
}

export async function warnOfLostPictures(
  api: RestApi,
  { operation, undoData }: RecordRequest,
): Promise<string | undefined> {
  const lost = operation.kind === 'insert' ? await lostPictures(api, asObject(undoData)) : [];
  return lost.length > 0
    ? `It is back without the pictures that have been deleted since: ${lost.join(', ')}.`
    : undefined;
}
