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
 * Adds a plugin's call to a write. Where nothing is left in the record's own, it is the only one, and so follows the
 * check at once. Otherwise it comes later, and `saved` is the answer to the first.
 */
export function addCall(
  calls: Calls,
  { operation }: RecordRequest,
  callFor: (id: RecordId, saved?: JsonObject) => Call,
): void {
  const isAll = calls.length === 1 && Object.values(calls[0].body).every((value) => value === undefined);
  if (operation.kind === 'update' && isAll) calls[0] = callFor(operation.id);
  else calls.push(callFor);
}

/** Has a plugin's route save the fields that `/wp/v2` does not know. */
export function divert(
  calls: Calls,
  request: RecordRequest,
  fields: Field[],
  callFor: (id: RecordId, values: Fields, saved?: JsonObject) => Call,
): void {
  const [{ body }] = calls;
  const names = fields.map(({ name }) => name).filter((name) => body[name] !== undefined);
  if (names.length === 0) return;
  const values = pick(body, names) as Fields;
  for (const name of names) delete body[name];
  addCall(calls, request, (id, saved) => callFor(id, values, saved));
}
