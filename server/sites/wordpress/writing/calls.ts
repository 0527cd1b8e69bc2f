import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { RecordRequest } from '../../contract/operation.ts';
import type { Fields } from '../../contract/panel.ts';
import { fieldsOf } from '../../contract/values.ts';
import type { Call, Calls } from '../adapters/adapter.ts';
import { adaptersOf, ownerOf } from '../adapters/index.ts';
import { isDeletion } from '../adapters/statuses.ts';
import { isIdIn } from '../rest/by-id.ts';
import { listOf, pathOf, shapeOf } from '../schema/shape.ts';
import { instantOf, utcClock } from '../times.ts';
import { statusOfAction } from './forecast.ts';
import { requestFor } from './preparing.ts';

function bodyOf({ panel, record }: RecordRequest, fields: Fields): JsonObject {
  const body: JsonObject = {};
  for (const [field, value] of Object.entries(fields)) {
    const [name, key] = pathOf(field);
    if (key !== undefined) body[name] = { ...asObject(body[name]), [key]: value };
    else body[name] = value === null && fieldsOf(panel.schema).get(name)?.type === 'file' ? 0 : value;
  }
  const instant = instantOf(asText(fields.date), shapeOf(panel).zone);
  // Sent back as it reads, the date of an undated draft would stick.
  const isUnchanged = fields.date === record?.values.date && record?.unset?.includes('date');
  if (Number.isNaN(instant)) return body;
  // WordPress takes a `date` that reads as the stored one for no change, though in a repeated hour it may be one.
  return { ...body, date: undefined, date_gmt: isUnchanged ? undefined : utcClock(instant) };
}

function ownCall(request: RecordRequest): Call {
  const { panel, operation, record } = request;
  const shape = shapeOf(panel);
  const query = { _fields: shape.readFields.join() };
  if (operation.kind === 'insert')
    return { method: 'POST', route: shape.route, query, body: bodyOf(request, operation.fields) };
  if (!isIdIn(listOf(shape), operation.id))
    throw new Problem('invalid_id', `That is not the id of a record in ${shape.name}. Take one from list_rows.`);
  const route = `${shape.route}/${operation.id}`;
  if (operation.kind === 'action')
    return { method: 'POST', route, query, body: { status: statusOfAction(shape, operation.action, record) } };
  if (operation.kind === 'update' && !isDeletion(request))
    return { method: 'POST', route, query, body: bodyOf(request, operation.fields) };
  return {
    method: 'DELETE',
    route,
    query: ownerOf(shape).trash ? query : { force: 'true', _fields: 'deleted' },
    body: {},
  };
}

export function callsFor(request: RecordRequest, now: number): Calls {
  const calls: Calls = [ownCall(request)];
  for (const adapter of adaptersOf(shapeOf(request.panel))) adapter.write?.(calls, requestFor(adapter, request), now);
  return calls;
}
