import { asText, textsIn } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { Panel, RowPage, RowQuery, SiteRecord } from '../contract/panel.ts';
import { splitTime } from '../contract/typed-time.ts';
import { adaptersOf, ownerOf, recordsList } from './adapters/index.ts';
import { listQuery, recordsOf, toRecord } from './records.ts';
import { sliceByDate } from './rest/date-order.ts';
import { type List, type Tally, readList, walkList } from './rest/paging.ts';
import type { Query, RestApi } from './rest/rest-api.ts';
import { type Shape, listOf, pathOf, shapeOf } from './schema/shape.ts';
import { shifted, siteTime } from './times.ts';

const ROWS_PER_PAGE = 20;
const DAY_SECONDS = 86_400;
const SHORTFALL =
  'WordPress counts rows here that it does not give: this user may not edit them, or a theme or plugin alters the list. get_record reads a record by its id.';

type Found = { records: SiteRecord[]; total: number; isShort: boolean };

/** WordPress's bounds are exclusive; a filter's are inclusive, and a date alone means the whole day. */
function dateBounds(shape: Shape, name: string, value: string | string[]): Query {
  const [from, to] = typeof value === 'string' ? [value, value] : value;
  const prefix = name === 'modified' ? 'modified_' : '';
  // Left as it was typed, a bound is read by the site in its present zone.
  const bound = (typed: string, seconds: number): string => {
    siteTime(typed, shape.zone);
    const { day, clock, offset = '' } = splitTime(typed);
    return shifted(`${day}T${clock}`, seconds) + offset.replace(/(?<=\d\d)(?=\d\d)/, ':');
  };
  return {
    [`${prefix}after`]: from ? bound(from, -1) : undefined,
    [`${prefix}before`]: to ? bound(to, to.includes(':') ? 1 : DAY_SECONDS) : undefined,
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
  return { [name]: keys.join() };
}

function filtersQuery(panel: Panel, { filters, orderBy, orderDirection }: RowQuery, fields: string[]): Query {
  const shape = shapeOf(panel);
  const asked: Query = { ...listQuery(shape, fields), orderby: orderBy, order: orderDirection };
  for (const [name, value] of Object.entries(filters)) Object.assign(asked, filterQuery(panel, name, value));
  for (const adapter of adaptersOf(shape)) adapter.list?.(asked);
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
  const list = recordsList(shape);
  const asked: Query = { ...filtersQuery(panel, query, shape.cells), search: query.search || undefined };
  const start = (query.pageNumber - 1) * ROWS_PER_PAGE;
  const [{ items, total, strays }, isSearchSound] = await Promise.all([
    asked.orderby === 'date'
      ? sliceByDate(api, list, asked, start, ROWS_PER_PAGE)
      : readList(api, list, asked, { start, count: ROWS_PER_PAGE }),
    !query.search || !list.mark?.type || searchesAll(api, list, asked),
  ]);
  if (!isSearchSound) return undefined;
  const counted = total + strays;
  const isShort = items.length < Math.min(ROWS_PER_PAGE, counted - start);
  const rowsHoldCells = shape.cells.every((cell) => shape.readFields.some((name) => pathOf(name)[0] === cell));
  const records = rowsHoldCells ? items.map((item) => toRecord(panel, item)) : await recordsOf(api, panel, items);
  return { records, total: counted, isShort };
}

/** Reads the whole list, or what the site finds for `search`, and searches and pages it here. */
async function sift(api: RestApi, panel: Panel, query: RowQuery, search?: string): Promise<Found> {
  const shape = shapeOf(panel);
  const list = recordsList(shape);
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
  const asked: Query = isWhole ? listQuery(shape, fields) : { ...filtersQuery(panel, query, fields), search };
  // Only ids give an order that holds from request to request.
  if (asked.orderby === 'date' || asked.orderby === 'relevance') asked.orderby = 'id';
  const parts: [number, SiteRecord[]][] = [];
  const { complete } = await walkList(api, list, asked, (items, at) => {
    const matches = items.map((item) => toRecord(panel, item)).filter(isMatch);
    parts.push([at, matches.map((record) => ({ ...record, values: {} }))]);
  });
  const all = parts.sort(([a], [b]) => a - b).flatMap(([, records]) => records);
  const start = (query.pageNumber - 1) * ROWS_PER_PAGE;
  return { records: all.slice(start, start + ROWS_PER_PAGE), total: all.length, isShort: !complete };
}

/** WordPress answers with the whole list where it does not know a parameter. */
function refuseUnusable(panel: Panel, { filters, orderBy, orderDirection }: RowQuery): void {
  const { name: panelName, orders } = shapeOf(panel);
  const known = panel.schema.table?.filters ?? [];
  for (const [name, value] of Object.entries(filters)) {
    if (!known.includes(name))
      throw unknownName('column', name, known, ` by which "${panelName}" filters (q searches text)`);
    const count = Array.isArray(value) ? value.length : 1;
    const isRange = name === 'date' || name === 'modified';
    const fault =
      (count === 0 && 'is an empty list') ||
      (isRange && count > 2 && 'takes a date or [from, to]') ||
      (!isRange &&
        Array.isArray(value) &&
        (value.includes('') || (name === 'id' && count === 2)) &&
        'takes no range: only date and modified do');
    if (fault)
      throw new Problem('invalid_input', `The filter ${name} ${fault}.`, { faults: [`filters.${name}: ${fault}`] });
  }
  if (orders.length === 0 && (orderBy ?? orderDirection)) {
    const fault = `"${panelName}" has one order only`;
    throw new Problem('invalid_input', `${fault}. Leave out order_by and order_dir.`, { faults: [fault] });
  }
  if (orderBy !== undefined && !orders.includes(orderBy))
    throw unknownName('column', orderBy, orders, ` by which "${panelName}" orders`);
}

async function findRows(api: RestApi, panel: Panel, query: RowQuery): Promise<Found> {
  const shape = shapeOf(panel);
  if (listOf(shape).paging === 'none') return sift(api, panel, query);
  if (query.search && ownerOf(shape).searchesSecrets) return sift(api, panel, query, query.search);
  return (await askSite(api, panel, query)) ?? sift(api, panel, query);
}

export async function listRows(api: RestApi, panel: Panel, query: RowQuery): Promise<RowPage> {
  const shape = shapeOf(panel);
  refuseUnusable(panel, query);
  const { records, total, isShort } = await findRows(api, panel, query);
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
    warning: isShort ? SHORTFALL : undefined,
  };
}
