import type { Feed } from '../../contract/feed.ts';
import type { MediaItem } from '../../contract/media-store.ts';
import type { Panel, SiteRecord } from '../../contract/panel.ts';
import { agreeOnCount, type CountedList, readCountedPage } from '../../sync/counted-list.ts';
import { deferredFeed } from '../../sync/deferred-feed.ts';
import type { Gateway } from '../gateway.ts';
import { FIELD_NAMES, ID_COLUMN } from '../guesses.ts';
import { storageTable } from '../media/storage.ts';
import { findRecordTable, type RecordTable } from '../records/record-table.ts';
import { readRecords, toRecord } from '../records/records.ts';
import { newestFirst } from '../records/rows.ts';
import { formFields, notesOf } from '../schema/schema.ts';
import { DirectSql } from '../sql/direct-sql.ts';
import { columnOf, holdsText } from '../sql/site-sql.ts';
import { checksumFeed } from './checksums.ts';

const RECORDS_TRIED = 3;

const confirmed = new WeakSet<Panel['schema']>();

function cellsFeed(gateway: Gateway, panel: Panel): Feed<SiteRecord> {
  const list: CountedList<SiteRecord> = {
    async items(page) {
      const { rows, paging } = await gateway.listRows(panel, newestFirst({}, page));
      return { rows: rows.map((row) => toRecord(row)), total: paging.total_results, size: paging.per_page || 1 };
    },
    async ids(page) {
      const listed = await list.items(page);
      return { ...listed, rows: listed.rows.map(({ id }) => id) };
    },
  };
  const unseen = [`${panel.address.panel}: all but its table's cells, since this connection cannot read whole records`];
  return {
    readPage: async (copy, cursor) => (await readCountedPage(list, copy, cursor)).next,
    async catchUp(copy, mark) {
      const { rows, total } = await list.items(1);
      await copy.keep(rows);
      const withheld = await agreeOnCount(list, copy, { total, seen: rows.length, withheld: Number(mark ?? 0) });
      return { mark: withheld, total, unseen, outline: 'cells' };
    },
  };
}

function tableFeed(gateway: Gateway, panel: Panel, { table, stored, galleries }: RecordTable): Feed<SiteRecord> {
  // Of the cells that are no fields, only texts: a counter of views would have every record read again and again.
  const cells = (panel.schema.table?.columns ?? [])
    .flatMap(({ name }) => (FIELD_NAMES.secret.test(name) ? [] : (columnOf(table, [name]) ?? [])))
    .filter(holdsText);
  const read = new Set([...stored.map(({ field }) => field.name), ...galleries.map(({ field }) => field)]);
  const unread = formFields(panel).flatMap(({ name }) => (read.has(name) || FIELD_NAMES.secret.test(name) ? [] : name));
  return checksumFeed(gateway.sql, {
    table,
    columns: [...new Set([...stored.map(({ column }) => column), ...cells])],
    galleries,
    read: (ids) => readRecords(gateway, panel, ids),
    unseen: unread.length > 0 ? [`${panel.address.panel}: the fields ${unread.join(', ')}`] : [],
  });
}

/** A table that was only guessed from the panel's name may hold other records. */
async function isPanelsTable(gateway: Gateway, panel: Panel): Promise<boolean> {
  if (notesOf(panel).statedTable) return true;
  const ids = (await gateway.listRows(panel, newestFirst())).rows.slice(0, RECORDS_TRIED).map(({ id }) => id);
  return (await readRecords(gateway, panel, ids)).some(({ values }) => Object.keys(values).length > 0);
}

export function recordFeed(gateway: Gateway, panel: Panel): Feed<SiteRecord> {
  return deferredFeed(async () => {
    const source = await findRecordTable(gateway.sql, panel);
    if (!source || !columnOf(source.table, [ID_COLUMN])?.type.includes('int')) return cellsFeed(gateway, panel);
    // Asked directly, the database knows nothing of what the admin may open, so the one request goes to the panel.
    if (gateway.sql instanceof DirectSql) await gateway.listRows(panel, newestFirst());
    if (!confirmed.has(panel.schema) && !(await isPanelsTable(gateway, panel))) return cellsFeed(gateway, panel);
    confirmed.add(panel.schema);
    return tableFeed(gateway, panel, source);
  });
}

/** Without the table of files, there is only what a search for nothing gives: the newest, up to `most`. */
export function fileFeed(gateway: Gateway, newest: () => Promise<MediaItem[]>, most: number): Feed<MediaItem> {
  return deferredFeed(async () => {
    const storage = await storageTable(gateway.sql);
    if (storage) return checksumFeed(gateway.sql, storage.summed());
    return {
      readPage: async () => undefined,
      async catchUp(copy) {
        const items = await newest();
        await copy.keep(items);
        const isAll = items.length < most;
        const ids = new Set(items.map(({ id }) => Number(id)));
        const held = copy.stamps({ from: isAll ? 0 : Math.min(...ids), to: Infinity });
        await copy.drop([...held.keys()].filter((id) => !ids.has(id)));
        return { total: isAll ? items.length : undefined, unseen: [], outline: 'newest' };
      },
    };
  });
}
