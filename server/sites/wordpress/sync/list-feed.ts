import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import { SECOND } from '../../../common/time.ts';
import type { Copy, Feed } from '../../contract/feed.ts';
import type { RecordId } from '../../contract/panel.ts';
import { agreeOnCount, type CountedList, type CountedPage, readCountedPage } from '../../sync/counted-list.ts';
import { type List, readList, walkList } from '../rest/paging.ts';
import { MAX_PER_PAGE, type Query, type RestApi } from '../rest/rest-api.ts';
import { readByDate } from './date-windows.ts';

const LATEST = 10;
/** WordPress dates a save before it has stored the terms and custom fields. */
const SAVE_TIME = 5 * SECOND;
const NEWEST_FIRST = { orderby: 'id', order: 'desc' };

export type ListSource<Item> = {
  list: List;
  /** Reads whole rows. */
  query: Query;
  /** Rows carry `modified_gmt`, and can be ordered and picked by it. Terms, comments and menus cannot. */
  isDated: boolean;
  itemsOf: (rows: JsonObject[]) => Item[] | Promise<Item[]>;
  /** Making items takes further requests, so the latest rows are not made into items again while they stay the same. */
  isCostly?: boolean;
  unseen: string[];
};

/** `since` is by the site's clock. `ahead` counts rows dated in the future, which always lead the latest. */
type Mark = { since: number; ahead: number; withheld: number };

const modifiedAt = (row: JsonObject): number => Date.parse(`${asText(row.modified_gmt)}Z`);

function countedList<Item>(api: RestApi, { list, query, itemsOf }: ListSource<Item>): CountedList<Item> {
  async function read(page: number, asked: Query): Promise<CountedPage<JsonObject>> {
    if (list.paging === 'none') {
      const { items } = await readList(api, list, asked);
      return { rows: items, total: items.length, size: items.length || 1 };
    }
    const range = { start: (page - 1) * MAX_PER_PAGE, count: MAX_PER_PAGE };
    const { items, total, strays } = await readList(api, list, { ...asked, ...NEWEST_FIRST }, range);
    return { rows: items, total: total + strays, size: MAX_PER_PAGE };
  }
  return {
    async items(page) {
      const listed = await read(page, query);
      return { ...listed, rows: await itemsOf(listed.rows) };
    },
    async ids(page) {
      const listed = await read(page, { ...query, _fields: 'id' });
      return { ...listed, rows: listed.rows.map(({ id }) => id as RecordId) };
    },
  };
}

/** One request gives the latest changes and, in its count, tells whether anything has been deleted. */
export function listFeed<Item>(api: RestApi, source: ListSource<Item>): Feed<Item> {
  const { list, query, isDated, unseen } = source;
  const counted = countedList(api, source);

  function readLatest(ahead: number): ReturnType<typeof readList> {
    if (list.paging === 'none') return readList(api, list, query);
    const order = isDated ? { orderby: 'modified', order: 'desc' } : NEWEST_FIRST;
    const count = isDated ? Math.min(LATEST + ahead, MAX_PER_PAGE) : MAX_PER_PAGE;
    return readList(api, list, { ...query, ...order }, { count, size: count });
  }

  /** Answers how many of them are dated after `now`. */
  async function keepAllSince(copy: Copy<Item>, since: number, now: number): Promise<number> {
    let ahead = 0;
    const take = async (rows: JsonObject[]): Promise<void> => {
      ahead += rows.filter((row) => modifiedAt(row) > now).length;
      await copy.keep(await source.itemsOf(rows));
    };
    const after = new Date(since - SECOND).toISOString().replace(/\.\d+/, '');
    await walkList(api, list, { ...query, modified_after: after }, take, { lanes: 2 });
    return ahead;
  }

  return {
    async readPage(copy, cursor) {
      if (!isDated) return (await readCountedPage(counted, copy, cursor)).next;
      return readByDate((narrowed) => countedList(api, { ...source, query: narrowed }), query, copy, cursor);
    },

    async catchUp(copy, earlier) {
      const mark = earlier as Mark | undefined;
      const askedAt = performance.now();
      const { items: rows, servedAt, strays, total: own, isCounted } = await readLatest(mark?.ahead ?? 0);
      const since = Math.floor(servedAt - (performance.now() - askedAt) - SAVE_TIME);
      const total = own + strays;
      const spares = source.isCostly && isDated && mark;
      await copy.keep(await source.itemsOf(spares ? rows.filter((row) => modifiedAt(row) >= mark.since) : rows));

      const mayBeMore = isDated && mark && rows.length < own && rows.every((row) => modifiedAt(row) >= mark.since);
      const ahead = mayBeMore
        ? await keepAllSince(copy, mark.since, servedAt)
        : rows.filter((row) => modifiedAt(row) > servedAt).length;
      // Where a theme has switched counting off, a deletion shows only when everything is read again.
      const counts = { total, seen: rows.length, withheld: mark?.withheld ?? 0 };
      const withheld = isCounted ? await agreeOnCount(counted, copy, counts) : 0;
      const outline = rows[0] && Object.keys(asObject(rows[0].meta)).sort().join();
      return { mark: { since, ahead, withheld } satisfies Mark, total: total - withheld, unseen, outline };
    },
  };
}
