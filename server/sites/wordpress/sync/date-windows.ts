import type { Json } from '../../../common/json.ts';
import { unlessRefused } from '../../../common/problem.ts';
import { DAY, SECOND } from '../../../common/time.ts';
import type { Copy } from '../../contract/feed.ts';
import { type CountedList, readCountedPage } from '../../sync/counted-list.ts';
import type { Query } from '../rest/rest-api.ts';
import { utcClock } from '../times.ts';

// WordPress sorts and counts a whole list for each page of it, so paging through a long one costs the square of its
// length. It has an index by date, and is asked for a window of dates at a time.

const WINDOW_ROWS = 3000;
const FIRST_DAYS = 32;
const MOST_GROWTH = 4;
const EARLIEST = Date.UTC(1900, 0);
/** That index serves only a query that names its statuses, which `any` does not. */
const CORE_STATUSES = 'publish,future,draft,pending,private,trash';

/** Dates are the site's own, written as if they were UTC. `left` counts the rows of this window and of all before it. */
type Window = { until?: number; from?: number; left: number };
type Cursor = { window?: Window; status?: string; within?: Json };

/** Both of WordPress's bounds leave out their own second. */
function queryOf({ from, until }: Window): Query {
  return { after: from && utcClock(from - SECOND), before: until && utcClock(until) };
}

/** At noon, which every clock change leaves alone. */
const daysBefore = (time: number, days: number): number => (Math.floor(time / DAY) - Math.ceil(days) + 0.5) * DAY;

/** Sized by how full this one was. The last has no start, so that no date is left out. */
function nextWindow({ until = Date.now(), from, left }: Window, rows: number): Window | undefined {
  if (from === undefined) return undefined;
  const start = daysBefore(from, ((until - from) / DAY) * Math.min(MOST_GROWTH, WINDOW_ROWS / rows));
  const isLast = left - rows <= WINDOW_ROWS || start < EARLIEST;
  return { until: from, from: isLast ? undefined : start, left: left - rows };
}

/** `Feed.readPage` for a list that takes `after` and `before`. */
export async function readByDate<Item>(
  listOf: (query: Query) => CountedList<Item>,
  query: Query,
  copy: Copy<Item>,
  cursor: Json | undefined,
): Promise<Cursor | undefined> {
  const { window, status, within } = (cursor ?? {}) as Cursor;
  const list = listOf({ ...query, ...(window && queryOf(window)), ...(status && { status }) });
  const { next, total } = await readCountedPage(list, copy, within);
  if (!window && total > WINDOW_ROWS) {
    // A plugin may have added statuses of its own.
    const asksForAny = String(query.status).startsWith('any');
    const named = asksForAny
      ? await listOf({ ...query, status: CORE_STATUSES })
          .ids(1)
          .catch(unlessRefused)
      : undefined;
    const first = { from: daysBefore(Date.now(), FIRST_DAYS), left: total };
    return { window: first, status: named?.total === total ? CORE_STATUSES : undefined };
  }
  if (next) return { window, status, within: next };
  const earlier = window && nextWindow(window, total);
  return earlier && { window: earlier, status };
}
