import type { JsonObject } from '../../../common/json.ts';
import { MAX_PER_PAGE, type Page, type Query, type RestApi } from './rest-api.ts';

// Themes and plugins hook WordPress's queries for the REST API too. They force a page size or a type, switch counting
// off, or drop rows. So a reply moves us on only by the rows that it really holds.

/** How to read a route that does not follow WordPress's conventions. What is left out follows them. */
export type Reader = {
  /** `query` is as `/wp/v2` would take it. The answer may hold fewer rows than were asked for. */
  page?(api: RestApi, route: string, query: Query): Promise<Page>;
  /** Undefined for a row that is gone. */
  one?(api: RestApi, route: string, id: string): Promise<JsonObject | undefined>;
};

export type List = {
  route: string;
  reader?: Reader;
  /** How it takes a position. Categories take only `page`; widgets and templates come whole. */
  paging: 'offset' | 'page' | 'none';
  /** What marks a row as this list's own, such as `{type: 'page'}`. */
  mark?: Record<string, string>;
};

export type Range = {
  start?: number;
  count?: number;
  /** Rows to a request. */
  size?: number;
  /** Requests at once. */
  lanes?: number;
};

export type Tally = {
  /** The rows that WordPress counts in the whole list, less the strays that were met. */
  total: number;
  /** Rows of another type, which were left out. */
  strays: number;
  /** Every row that WordPress counts in the range was given. It also counts some that this login may not see. */
  complete: boolean;
  /** False where a theme has switched counting off, so that `total` is only what was met. */
  isCounted: boolean;
  /** When the first reply was sent, by the site's clock. */
  servedAt: number;
};

export type Listing = Tally & { items: JsonObject[] };

/** A list that changes while it is read moves rows from page to page. */
const MAX_PASSES = 3;

function position({ paging }: List, offset: number, wanted: number): Query {
  if (paging === 'none') return {};
  if (paging === 'offset') return { offset, per_page: wanted };
  let size = wanted;
  while (offset % size !== 0) size--;
  return { page: offset / size + 1, per_page: size };
}

/** The rows from `start` up to `end`, and each total that WordPress gave on the way. */
async function readStretch(
  ask: (offset: number, wanted: number) => Promise<Page>,
  start: number,
  end: number,
): Promise<{ rows: JsonObject[]; totals: number[]; isCounted: boolean }> {
  const [rows, totals]: [JsonObject[], number[]] = [[], []];
  let isCounted = true;
  for (let offset = start; offset < end;) {
    const { items, total, pages } = await ask(offset, end - offset);
    // Past its end, a list has no count either.
    if (items.length === 0 && total === 0) break;
    const isWholeList = items.length === total;
    const given = (isWholeList ? items.slice(offset) : items).slice(0, end - offset);
    rows.push(...given);
    offset += given.length || Math.ceil(total / Math.max(pages, 1));
    isCounted &&= total >= items.length;
    totals.push(isCounted ? total : offset);
    if (isCounted && offset >= total) break;
  }
  return { rows, totals, isCounted };
}

/**
 * Hands each row of a list to `take` once, by id unless the query has an order of its own. `take` gets the rows of
 * several requests in any order, with their position, and ends the walk by throwing.
 */
export async function walkList(
  api: RestApi,
  list: List,
  query: Query,
  take: (rows: JsonObject[], position: number) => void | Promise<void>,
  { start = 0, count = Infinity, size = MAX_PER_PAGE, lanes = api.bulk.concurrency }: Range = {},
): Promise<Tally> {
  const mark = Object.entries(list.mark ?? {});
  const fields = query._fields && [
    ...new Set([...String(query._fields).split(','), 'id', ...mark.map(([name]) => name)]),
  ];
  const order = list.paging !== 'none' && !('orderby' in query) && { orderby: 'id', order: 'asc' };
  const asked: Query = { ...order, ...query, _fields: fields ? fields.join() : undefined };
  let servedAt: number | undefined;
  const ask = async (offset: number, wanted: number): Promise<Page> => {
    const placed = { ...asked, ...position(list, offset, wanted) };
    const page = await (list.reader?.page?.(api, list.route, placed) ?? api.page(list.route, placed));
    servedAt ??= page.servedAt;
    return page;
  };
  const [own, strays] = [new Set<unknown>(), new Set<unknown>()];
  const stride = list.paging === 'none' ? Infinity : size;
  const end = start + count;
  let [total, hasCount] = [0, true];

  /** Answers whether the rows kept their places meanwhile. */
  async function pass(): Promise<boolean> {
    let [next, isSteady, hasFailed] = [start, true, false];
    let lastTotal: number | undefined;
    async function step(): Promise<void> {
      const from = next;
      next += stride;
      const to = Math.min(next, end);
      const { rows, totals, isCounted } = await readStretch(ask, from, to);
      hasCount &&= isCounted;
      // Uncounted, it goes on until a stretch brings nothing new.
      const isNew = rows.some(({ id }) => !own.has(id) && !strays.has(id));
      if (!isCounted) total = Math.max(total, isNew ? totals.at(-1)! + Number(totals.at(-1) === to) : 0);
      for (const counted of isCounted ? totals : []) {
        // In the order of ids, a new row goes last and moves no other.
        if (lastTotal !== undefined && (order ? counted < lastTotal : counted !== lastTotal)) isSteady = false;
        total = lastTotal = counted;
      }
      const fresh = rows.filter((row) => {
        const seen = mark.every(([name, value]) => (row[name] ?? value) === value) ? own : strays;
        return !seen.has(row.id) && seen.add(row.id) === own;
      });
      if (fresh.length > 0) await take(fresh, from);
    }
    const hasMore = (): boolean => !hasFailed && next < Math.min(total, end);
    async function lane(): Promise<void> {
      while (hasMore()) await api.bulk.add(async () => hasMore() && step());
    }
    await step();
    const ended = await Promise.allSettled(
      Array.from({ length: lanes }, () =>
        lane().catch((error: unknown) => {
          hasFailed = true;
          throw error;
        }),
      ),
    );
    for (const one of ended) if (one.status === 'rejected') throw one.reason;
    return isSteady;
  }

  let isSteady = await pass();
  for (let passes = 1; !isSteady && count === Infinity && passes < MAX_PASSES; passes++) isSteady = await pass();
  if (total === 0 && start > 0) total = (await ask(0, 1)).total;
  const isOtherList = strays.size > 0 && own.size === 0;
  const complete = isSteady && !isOtherList && own.size + strays.size >= Math.min(total, end) - start;
  return { total: total - strays.size, strays: strays.size, complete, isCounted: hasCount, servedAt: servedAt! };
}

/** {@link walkList}, for a list or a range that is small enough to hold. */
export async function readList(api: RestApi, list: List, query: Query, range?: Range): Promise<Listing> {
  const parts: [number, JsonObject[]][] = [];
  const tally = await walkList(api, list, query, (rows, at) => void parts.push([at, rows]), range);
  return { ...tally, items: parts.sort(([a], [b]) => a - b).flatMap(([, rows]) => rows) };
}
