import { batches } from '../../../common/pacing/batches.ts';
import { asText, type JsonObject } from '../../../common/json.ts';
import type { RecordId } from '../../contract/panel.ts';
import { type List, readList } from './paging.ts';
import { MAX_PER_PAGE, type Query, type RestApi, hasSiteCode } from './rest-api.ts';

/** Whole articles are large; fewer to a request keeps PHP within its memory, and the requests run side by side. */
export const RECORDS_PER_READ = MAX_PER_PAGE / 2;

/** A widget's `text-2`, or a template's `theme//slug`. */
const TEXT_ID = /^[\w-][\w.-]*(\/[\w-][\w.-]*)?(\/\/[\w%-]+)?$/;
const GONE = [
  'rest_post_invalid_id',
  'rest_term_invalid',
  'rest_comment_invalid_id',
  'rest_template_not_found',
  'rest_widget_not_found',
];
const NOT_OURS = ['rest_forbidden', 'rest_forbidden_context', 'rest_cannot_read', 'rest_cannot_read_post'];

export function isNumericId(id: RecordId): boolean {
  return /^[1-9]\d{0,15}$/.test(String(id));
}

/** Whether it can stand in a record's address. */
export function isIdIn({ paging }: List, id: RecordId): boolean {
  return paging === 'none' ? TEXT_ID.test(String(id)) : isNumericId(id);
}

/**
 * The rows with these ids, in their order. One is left out only if its own address says that it is gone or not ours
 * to see: a theme can keep a record out of every list.
 */
export async function readByIds(api: RestApi, list: List, query: Query, ids: RecordId[]): Promise<JsonObject[]> {
  const wanted = [...new Set(ids.map(String))].filter((id) => isIdIn(list, id));
  // A whole list has no `include`, and no total to check it by.
  const groups = list.paging === 'none' ? [] : batches(wanted, RECORDS_PER_READ);
  const listed = await Promise.all(
    groups.map((group) => readList(api, list, { ...query, include: group.join() }, { count: group.length })),
  );
  const found = new Map<string, JsonObject>(
    listed.flatMap(({ items }) => items).map((item) => [asText(item.id), item]),
  );
  const readAlone = async (id: string): Promise<void> => {
    try {
      const item = await (list.reader?.one?.(api, list.route, id) ??
        api.get(`${list.route}/${id}`, { context: query.context, _fields: query._fields }));
      if (!item) return;
      if (item.id === undefined) throw api.unreadable();
      found.set(asText(item.id), item);
    } catch (error) {
      if (!hasSiteCode(error, ...GONE, ...NOT_OURS)) throw error;
    }
  };
  for (const group of batches(
    wanted.filter((id) => !found.has(id)),
    api.bulk.concurrency,
  ))
    await Promise.all(group.map(readAlone));
  return wanted.map((id) => found.get(id)).filter((item) => item !== undefined);
}
