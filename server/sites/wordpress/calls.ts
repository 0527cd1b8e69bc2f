import { asObject, asText, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { RecordRequest } from '../contract/operation.ts';
import type { Fields, RecordId, SiteRecord } from '../contract/panel.ts';
import { statusOfAction } from './forecast.ts';
import { isNumericId, pathOf } from './records.ts';
import type { Query } from './rest/rest-api.ts';
import { isAhead } from './schedule.ts';
import { FAMILIES, type Shape, shapeOf } from './schema/shape.ts';

/** One write as the REST API takes it, alone or in a batch. */
export type Call = { method: 'POST' | 'DELETE'; route: string; query: Query; body: JsonObject };

/** A widget's `text-2`, or a template's `theme//slug`. */
const TEXT_ID = /^[\w-][\w.-]*(\/[\w-][\w.-]*)?(\/\/[\w%-]+)?$/;

function recordRoute(shape: Shape, id: RecordId): string {
  if (FAMILIES[shape.family].unpaged ? TEXT_ID.test(String(id)) : isNumericId(id)) return `${shape.route}/${id}`;
  throw new Problem('invalid_id', `That is not the id of a record in ${shape.name}. Take one from list_rows.`);
}

function bodyOf(shape: Shape, fields: Fields, record: SiteRecord | undefined): JsonObject {
  const body: JsonObject = {};
  const isSetting = (name: string): boolean => shape.family === 'widget' && pathOf(name)[0] === 'instance';
  for (const [field, value] of Object.entries(fields)) {
    const [name, key] = pathOf(field);
    if (isSetting(field)) continue;
    if (key !== undefined) body[name] = { ...asObject(body[name]), [key]: value };
    else body[name] = value === null && (name === 'featured_media' || name === 'post') ? 0 : value;
  }
  if (Object.keys(fields).some(isSetting)) {
    // A widget's settings are replaced as a whole.
    const { instance, ...merged } = { ...record?.values, ...fields };
    const texts = Object.entries(merged).filter(([name, text]) => isSetting(name) && text !== null);
    body.instance = {
      raw: { ...asObject(instance), ...Object.fromEntries(texts.map(([name, text]) => [pathOf(name)[1], text])) },
    };
  }
  if (shape.family === 'comment') {
    // WordPress would otherwise put this computer's address and name in place of the commenter's.
    for (const name of ['author_ip', 'author_user_agent']) body[name] = record?.driverNotes?.[name] || undefined;
    // A visitor's comment reads as by the user 0, which WordPress does not take back.
    if (body.author === 0 && record?.values.author === 0) body.author = undefined;
  }
  return body;
}

export function callFor({ panel, operation, record }: RecordRequest, now: number): Call {
  const shape = shapeOf(panel);
  const query = { _fields: shape.readFields.join() };
  if (operation.kind === 'insert') {
    return { method: 'POST', route: shape.route, query, body: bodyOf(shape, operation.fields, undefined) };
  }
  const route = recordRoute(shape, operation.id);
  // Undoing a restore writes the status "trash", which WordPress takes only as a deletion.
  const isTrashing = operation.kind === 'update' && operation.fields.status === 'trash' && !record?.trashed;
  if (operation.kind === 'delete' || isTrashing) {
    const forGood = { force: 'true', _fields: 'deleted' };
    return { method: 'DELETE', route, query: FAMILIES[shape.family].hasTrash ? query : forGood, body: {} };
  }
  if (operation.kind === 'update')
    return { method: 'POST', route, query, body: bodyOf(shape, operation.fields, record) };
  const status = statusOfAction(shape, operation.action, record);
  // With a date ahead, WordPress would schedule instead; null stands for now.
  const publishesEarly = status === 'publish' && isAhead(asText(record?.values.date), shape.zone, now - 60_000);
  return {
    method: 'POST',
    route,
    query,
    body: bodyOf(shape, { status, ...(publishesEarly && { date: null }) }, record),
  };
}
