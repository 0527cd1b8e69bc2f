import { batches } from '../../../../../common/pacing/batches.ts';
import { asList, asObject, type Json, type JsonObject } from '../../../../../common/json.ts';
import type { RecordRequest } from '../../../../contract/operation.ts';
import { readList } from '../../../rest/paging.ts';
import { MAX_PER_PAGE, type RestApi } from '../../../rest/rest-api.ts';
import { SHOP } from './offer.ts';

/** WordPress notes this whenever it trashes a post. */
function statusBefore({ meta_data }: JsonObject): Json {
  return (
    asObject(asList(meta_data).findLast((note) => asObject(note).key === '_wp_trash_meta_status')).value ?? 'private'
  );
}

/** WooCommerce trashes variations with their product, and brings them back only when that is restored in its own screens. */
export async function restoreVariations(api: RestApi, { record }: RecordRequest): Promise<string | undefined> {
  if (!record?.trashed || record.values.product_type !== 'variable') return undefined;
  const product = `/${SHOP}/products/${record.id}`;
  if ((await api.get(product, { _fields: 'status' })).status === 'trash') return undefined;
  const list = { route: `${product}/variations`, paging: 'offset' } as const;
  const readTrashed = async (): Promise<JsonObject[]> =>
    (await readList(api, list, { status: 'trash', _fields: 'meta_data' })).items;
  for (const some of batches(await readTrashed(), MAX_PER_PAGE)) {
    const update = some.map((variation) => ({ id: variation.id, status: statusBefore(variation) }));
    await api.writeJson(`${list.route}/batch`, {}, { update });
  }
  const { length } = await readTrashed();
  return length > 0
    ? `${length} of its variations are still in the trash. Trash and restore it in WordPress's admin.`
    : undefined;
}
