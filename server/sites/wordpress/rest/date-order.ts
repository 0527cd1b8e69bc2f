import { asText, type JsonObject } from '../../../common/json.ts';
import { shifted } from '../times.ts';
import { type List, type Listing, readList } from './paging.ts';
import type { Query, RestApi } from './rest-api.ts';

const dateOf = (item: JsonObject | undefined): string => asText(item?.date);

/**
 * The `size` records from position `start`, by date. The database orders those of one second anew for each request, so
 * that some would repeat and others never show. Where a request's edge may cut through such a second, they are read by id.
 */
export async function sliceByDate(
  api: RestApi,
  list: List,
  query: Query,
  start: number,
  size: number,
): Promise<Listing> {
  const lead = Math.min(start, 1);
  const around = await readList(api, list, query, { start: start - lead, count: lead + size + 1 });
  const dates = around.items.map(dateOf);
  const isCut = (at: number): boolean => at > 0 && at < dates.length && dates[at - 1] === dates[at];
  const isSound = around.complete && around.strays === 0 && !isCut(lead) && !isCut(lead + size);
  // Without counts there is no telling where a second starts.
  if (isSound || dates.length === 0 || !around.isCounted)
    return { ...around, items: around.items.slice(lead, lead + size) };

  const [first, last] = [dates[0]!, dates.at(-1)!];
  const [ahead, behind, sign] =
    query.order === 'asc' ? (['before', 'after', 1] as const) : (['after', 'before', -1] as const);
  const second = (date: string): Query => ({ after: shifted(date, -1), before: shifted(date, 1) });
  const stretches = [second(first), ...(first === last ? [] : [{ [behind]: first, [ahead]: last }, second(last)])];
  const countOf = ({ total, strays }: Listing): number => total + strays;
  let position = start && countOf(await readList(api, list, { ...query, [ahead]: first }, { count: 1 }));
  const items: JsonObject[] = [];
  for (const [at, stretch] of stretches.entries()) {
    if (position >= start + size) break;
    const range = { start: Math.max(0, start - position), count: start + size - Math.max(start, position) };
    const part = await readList(api, list, { ...query, ...stretch, orderby: 'id' }, range);
    // A second that a change of the clocks skips cannot be asked for.
    if (at !== 1 && part.total === 0) return readList(api, list, query, { start, count: size });
    items.push(...part.items.sort((a, b) => sign * dateOf(a).localeCompare(dateOf(b))));
    position += countOf(part);
  }
  return { ...around, items };
}
