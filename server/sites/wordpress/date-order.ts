import { asText } from '../../common/json.ts';
import type { Page, Query, RestApi } from './rest/rest-api.ts';
import { shifted } from './schedule.ts';

/**
 * The `size` records from position `start`, by date. The database orders those of one second anew for each page, so
 * that some would repeat and others never show. Where a page's edge cuts through such a second, it is read by id.
 */
export async function sliceByDate(
  api: RestApi,
  route: string,
  query: Query,
  start: number,
  size: number,
): Promise<Pick<Page, 'items' | 'total'>> {
  const lead = Math.min(start, 1);
  const around = await api.page(route, { ...query, offset: start - lead, per_page: lead + size + 1 });
  // WordPress drops from a page what this user may not edit, such as the privacy policy, and then positions are lost.
  if (around.items.length < lead + Math.min(size + 1, around.total - start))
    return api.page(route, { ...query, offset: start, per_page: size });
  const items = around.items.slice(lead, lead + size);
  const neighbours = [...around.items.slice(0, lead), ...around.items.slice(lead + size)];
  const countAhead = async (date: string): Promise<number> =>
    (await api.page(route, { ...query, [query.order === 'asc' ? 'before' : 'after']: date, per_page: 1 })).total;

  for (const date of new Set(neighbours.map((item) => asText(item.date)))) {
    const first = items.findIndex((item) => item.date === date);
    if (first < 0) continue;
    const count = items.filter((item) => item.date === date).length;
    const offset = first === 0 && start > 0 ? Math.max(0, start - (await countAhead(date))) : 0;
    const second = { after: shifted(date, -1), before: shifted(date, 1), orderby: 'id', offset, per_page: count };
    const byId = await api.page(route, { ...query, ...second });
    // A second that a change of the clocks skips cannot be asked for.
    if (byId.items.length === count) items.splice(first, count, ...byId.items);
  }
  return { items, total: around.total };
}
