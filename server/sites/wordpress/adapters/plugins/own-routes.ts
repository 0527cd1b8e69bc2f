import { asObject, type JsonObject, pick } from '../../../../common/json.ts';
import type { RecordRequest } from '../../../contract/operation.ts';
import type { Field, Fields, RecordId } from '../../../contract/panel.ts';
import type { Page, RestApi } from '../../rest/rest-api.ts';
import type { Call, Calls } from '../adapter.ts';

/** A whole list, less the rows that have gone since it was asked for. */
export function pageOf(api: RestApi, rows: (JsonObject | undefined)[]): Page {
  const items = rows.filter((row) => row !== undefined);
  return { items, total: items.length, pages: 1, servedAt: api.now() };
}

/** A save by a plugin's route, whose answer is no record of ours. */
export function pluginCall(route: string, body: JsonObject): Call {
  return { method: 'POST', route, query: { _fields: 'id' }, body, idIn: (answer) => asObject(answer).id };
}

/**
 * Has a plugin's route save the fields that `/wp/v2` does not know. Where they are all that changes, that call is the
 * only one, and so follows the check at once. Otherwise it comes second, and `saved` is the answer to the first.
 */
export function divert(
  calls: Calls,
  { operation }: RecordRequest,
  fields: Field[],
  callFor: (id: RecordId, values: Fields, saved?: JsonObject) => Call,
): void {
  const [{ body }] = calls;
  const names = fields.map(({ name }) => name).filter((name) => body[name] !== undefined);
  if (names.length === 0) return;
  const values = pick(body, names) as Fields;
  for (const name of names) delete body[name];
  const isAll = calls.length === 1 && Object.values(body).every((value) => value === undefined);
  if (operation.kind === 'update' && isAll) calls[0] = callFor(operation.id, values);
  else calls.push((id, saved) => callFor(id, values, saved));
}
