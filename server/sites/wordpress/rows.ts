import { asText } from '../../common/json.ts';
import { unknownName } from '../../common/suggest.ts';
import type { Panel, RowPage, RowQuery, SiteRecord } from '../contract/panel.ts';
import { sliceByDate } from './date-order.ts';
import { holdsAny } from './find.ts';
import { listQuery, readWholeList, toRecord } from './records.ts';
import { type Query, type RestApi, hasSiteCode } from './rest/rest-api.ts';
import { shifted, siteTime } from './schedule.ts';
import type { Family } from './schema/catalogue.ts';
import { FAMILIES, type Shape, shapeOf } from './schema/shape.ts';

const ROWS_PER_PAGE = 20;
const COMMENT_STATUSES = ['approved', 'approve', 'hold', 'spam', 'trash', 'all', 'any'];
const DAY_SECONDS = 86_400;
const BY_DATE: Family[] = ['post', 'media'];

type Found = { records: SiteRecord[]; total: number };

/** WordPress's bounds are exclusive; a filter's are inclusive, and a date alone means the whole day. */
function dateBounds(shape: Shape, name: string, value: string | string[]): Query {
  const [from, to] = typeof value === 'string' ? [value, value] : value;
  const prefix = name === 'modified' ? 'modified_' : '';
  return {
    [`${prefix}after`]: from ? shifted(siteTime(from, shape.zone), -1) : undefined,
    [`${prefix}before`]: to ? shifted(siteTime(to, shape.zone), to.includes(':') ? 1 : DAY_SECONDS) : undefined,
  };
}

function filterQuery(panel: Panel, name: string, value: string | string[]): Query {
  const shape = shapeOf(panel);
  if (name === 'date' || name === 'modified') return dateBounds(shape, name, value);
  if (name === 'id') return { include: [value].flat().join() };
  // Rows show labels, so a filter may well name one.
  const options = panel.schema.form?.fields.find((field) => field.name === name)?.options ?? [];
  const keys = [value]
    .flat()
    .map((one) => one.toLowerCase())
    .map((one) => String(options.find(({ label }) => label.toLowerCase() === one)?.value ?? one));
  // WordPress answers an unknown status of comments with an empty list.
  if (name === 'status' && shape.family === 'comment' && !COMMENT_STATUSES.includes(keys.join()))
    throw unknownName('status', keys.join(), COMMENT_STATUSES);
  return { [name]: keys.join().replace(/^approved$/, name === 'status' ? 'approve' : '$&') };
}

async function askSite(api: RestApi, panel: Panel, query: RowQuery): Promise<Found> {
  const shape = shapeOf(panel);
  const asked: Query = {
    ...listQuery(shape, shape.cells),
    search: query.search || undefined,
    orderby: query.orderBy,
    order: query.orderDirection,
    per_page: ROWS_PER_PAGE,
  };
  for (const [name, value] of Object.entries(query.filters)) Object.assign(asked, filterQuery(panel, name, value));
  // Every menu counts its places from 1, and pages are not stable among equals.
  if (shape.family === 'menu_item' && !asked.menus) asked.orderby ??= 'id';
  const isByDate =
    BY_DATE.includes(shape.family) && shape.cells.includes('date') && (asked.orderby ?? 'date') === 'date';
  const reading = isByDate
    ? sliceByDate(api, shape.route, asked, (query.pageNumber - 1) * ROWS_PER_PAGE, ROWS_PER_PAGE)
    : api.page(shape.route, { ...asked, page: query.pageNumber });
  const { items, total } = await reading.catch((error: unknown) => {
    if (hasSiteCode(error, 'rest_post_invalid_page_number')) return { items: [], total: 0 };
    throw error;
  });
  // Past the last page WordPress gives no count.
  if (total === 0 && query.pageNumber > 1)
    return { records: [], total: (await api.page(shape.route, { ...asked, per_page: 1 })).total };
  return { records: items.map((item) => toRecord(panel, item)), total };
}

async function sift(api: RestApi, panel: Panel, { filters, search, pageNumber }: RowQuery): Promise<Found> {
  const matches = (await readWholeList(api, panel)).filter(
    ({ values, cells }) =>
      (!search || holdsAny(values, [search])) &&
      Object.entries(filters).every(([name, value]) =>
        [value].flat().some((one) => one === asText(values[name]) || one === cells[name]),
      ),
  );
  return {
    records: matches.slice((pageNumber - 1) * ROWS_PER_PAGE, pageNumber * ROWS_PER_PAGE),
    total: matches.length,
  };
}

export async function listRows(api: RestApi, panel: Panel, asked: RowQuery): Promise<RowPage> {
  const shape = shapeOf(panel);
  const known = panel.schema.table?.filters ?? [];
  // WordPress answers an unknown filter with the whole list, so it is caught here.
  const isUsable = ([name, value]: [string, string | string[]]): boolean =>
    known.includes(name) && !(name === 'id' && Array.isArray(value) && value.length === 2);
  const ignored = Object.entries(asked.filters).filter((filter) => !isUsable(filter));
  const canOrder = asked.orderBy === undefined || shape.orders.includes(asked.orderBy);
  const query = {
    ...asked,
    filters: Object.fromEntries(Object.entries(asked.filters).filter(isUsable)),
    orderBy: canOrder ? asked.orderBy : undefined,
  };
  const { records, total } = await (FAMILIES[shape.family].unpaged ? sift : askSite)(api, panel, query);

  const warnings = [
    ignored.length > 0 &&
      `Ignored the filter ${ignored.map(([name]) => name).join(', ')}. This panel filters by ${known.join(', ')} (ranges for dates only); q searches text.`,
    !canOrder && `Ignored order_by. This panel orders by ${shape.orders.join(', ') || 'nothing'}.`,
  ].filter(Boolean);
  const pages = Math.ceil(total / ROWS_PER_PAGE);
  return {
    tableId: shape.name,
    paging: {
      page: query.pageNumber,
      total_pages: pages,
      total_results: total,
      per_page: ROWS_PER_PAGE,
      has_more: query.pageNumber < pages,
    },
    rows: records.map(({ id, cells, actions }) => ({ id, cells, ...(query.withActions && { actions }) })),
    warning: warnings.join(' ') || undefined,
  };
}
