import { asText, type Json } from '../../common/json.ts';
import { unknownName } from '../../common/suggest.ts';
import type { Panel, RowPage, RowQuery, SiteRecord } from '../contract/panel.ts';
import { listQuery, toRecord } from './records.ts';
import { sliceByDate } from './rest/date-order.ts';
import { type List, type Tally, readList, walkList } from './rest/paging.ts';
import type { Query, RestApi } from './rest/rest-api.ts';
import { shifted, siteTime } from './schedule.ts';
import type { Family } from './schema/catalogue.ts';
import { FAMILIES, type Shape, listOf, shapeOf } from './schema/shape.ts';

const ROWS_PER_PAGE = 20;
const COMMENT_STATUSES = ['approved', 'approve', 'hold', 'spam', 'trash', 'all', 'any'];
const DAY_SECONDS = 86_400;
const BY_DATE: Family[] = ['post', 'media'];

type Found = { records: SiteRecord[]; total: number; warning?: string };

function textsIn(value: Json | undefined): string[] {
  return typeof value === 'object' ? Object.values(value ?? {}).flatMap(textsIn) : [asText(value)];
}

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

function filtersQuery(panel: Panel, { filters, orderBy, orderDirection }: RowQuery, fields: string[]): Query {
  const shape = shapeOf(panel);
  const asked: Query = { ...listQuery(shape, fields), orderby: orderBy, order: orderDirection };
  for (const [name, value] of Object.entries(filters)) Object.assign(asked, filterQuery(panel, name, value));
  // Every menu counts its places from 1, and pages are not stable among equals.
  if (shape.family === 'menu_item' && !asked.menus) asked.orderby ??= 'id';
  return asked;
}

/** Themes narrow the site's search to some types or records. An empty search is narrowed too, and costs nothing. */
async function searchesAll(api: RestApi, list: List, query: Query): Promise<boolean> {
  const sample = (search?: string): Promise<Tally> =>
    readList(api, list, { ...query, orderby: 'id', _fields: 'id', search }, { count: 1 });
  const [plain, searched] = await Promise.all([sample(), sample('')]);
  return searched.strays === 0 && searched.total === plain.total;
}

/** Undefined where the site's own search cannot be relied on. */
async function askSite(api: RestApi, panel: Panel, query: RowQuery): Promise<Found | undefined> {
  const shape = shapeOf(panel);
  const list = listOf(shape);
  const asked: Query = { ...filtersQuery(panel, query, shape.cells), search: query.search || undefined };
  const start = (query.pageNumber - 1) * ROWS_PER_PAGE;
  const isByDate =
    BY_DATE.includes(shape.family) && shape.cells.includes('date') && (asked.orderby ?? 'date') === 'date';
  const [{ items, total, strays }, isSearchSound] = await Promise.all([
    isByDate
      ? sliceByDate(api, list, asked, start, ROWS_PER_PAGE)
      : readList(api, list, asked, { start, count: ROWS_PER_PAGE }),
    !query.search || !list.mark?.type || searchesAll(api, list, asked),
  ]);
  if (!isSearchSound) return undefined;
  const mixed = `The site's theme or a plugin puts other records in the list of ${shape.title}. They are counted but not shown.`;
  return {
    records: items.map((item) => toRecord(panel, item)),
    total: total + strays,
    warning: strays ? mixed : undefined,
  };
}

/** Reads the whole list, and searches and pages it here. */
async function sift(api: RestApi, panel: Panel, query: RowQuery): Promise<Found> {
  const shape = shapeOf(panel);
  const list = listOf(shape);
  const isWhole = list.paging === 'none';
  const words = query.search?.toLowerCase().split(/\s+/) ?? [];
  const isMatch = ({ values, cells }: SiteRecord): boolean => {
    const text = textsIn(values).join('\n').toLowerCase();
    return (
      words.every((word) => text.includes(word)) &&
      Object.entries(isWhole ? query.filters : {}).every(([name, value]) =>
        [value].flat().some((one) => one === asText(values[name]) || one === cells[name]),
      )
    );
  };
  const fields = words.length > 0 || isWhole ? shape.readFields : shape.cells;
  const asked = isWhole ? listQuery(shape, fields) : filtersQuery(panel, query, fields);
  // Only ids give an order that holds from page to page.
  if (!isWhole && (asked.orderby ?? 'relevance') === 'relevance') asked.orderby = 'id';
  const parts: [number, SiteRecord[]][] = [];
  const { complete } = await walkList(api, list, asked, (items, at) => {
    const matches = items.map((item) => toRecord(panel, item)).filter(isMatch);
    parts.push([at, matches.map((record) => ({ ...record, values: {} }))]);
  });
  const all = parts.sort(([a], [b]) => a - b).flatMap(([, records]) => records);
  const start = (query.pageNumber - 1) * ROWS_PER_PAGE;
  const shortfall = `The site's theme or a plugin keeps some ${shape.title} out of its lists. get_record still reads one by its id.`;
  return {
    records: all.slice(start, start + ROWS_PER_PAGE),
    total: all.length,
    warning: complete ? undefined : shortfall,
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
  const fromSite = FAMILIES[shape.family].unpaged ? undefined : await askSite(api, panel, query);
  const { records, total, warning } = fromSite ?? (await sift(api, panel, query));

  const warnings = [
    warning,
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
