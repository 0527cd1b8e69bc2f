import type { Json } from '../../common/json.ts';
import { unlessRefused } from '../../common/problem.ts';
import type { Copy, IdRange } from '../contract/feed.ts';
import type { RecordId } from '../contract/panel.ts';

/** `total` and `size`, the rows to a page, also count rows that the site withholds. */
export type CountedPage<Row> = { rows: Row[]; total: number; size: number };

/** A list that the site gives in numbered pages, highest id first, with a count of the whole. */
export interface CountedList<Item> {
  items(page: number): Promise<CountedPage<Item>>;
  ids(page: number): Promise<CountedPage<RecordId>>;
}

type Cursor = { page: number; total: number };

const ALL_IDS: IdRange = { from: 0, to: Infinity };

/** Answers where to go on, if anywhere, and the list's count. */
export async function readCountedPage<Item>(
  list: CountedList<Item>,
  copy: Copy<Item>,
  cursor: Json | undefined,
): Promise<{ next?: Cursor; total: number }> {
  const { page, total: earlier } = (cursor as Cursor | undefined) ?? { page: 1, total: 0 };
  const whole = await list.items(page).catch(unlessRefused);
  // The page was too much for the site, or one record on it breaks a plugin.
  const ids = whole ? undefined : await list.ids(page);
  await (whole ? copy.keep(whole.rows) : copy.recheck(ids!.rows));
  const { total, size } = whole ?? ids!;
  // Deletions have moved unread rows up, onto pages that were read before.
  if (total < earlier) return { next: { page: Math.max(1, page - Math.ceil((earlier - total) / size)), total }, total };
  return { next: page * size < total ? { page: page + 1, total } : undefined, total };
}

function isDescending(ids: RecordId[]): ids is number[] {
  return ids.every((id, at) => typeof id === 'number' && (at === 0 || id < Number(ids[at - 1])));
}

/**
 * For when the site's count is not the copy's. Finds the ids that only one of them has, by halving the stretches whose
 * counts differ, and has them read. Answers how many rows the site counts but withholds.
 */
export async function reconcileCounts<Item>(list: CountedList<Item>, copy: Copy<Item>): Promise<number> {
  const first = await list.ids(1);
  const { total, size } = first;
  const rowsOn = (from: number, to: number): number => Math.max(0, Math.min(to * size, total) - (from - 1) * size);
  const doubtful = new Set<RecordId>();
  let withheld = 0;

  function compare(listed: RecordId[], range: IdRange): void {
    const [onSite, held] = [new Set(listed), new Set<RecordId>(copy.stamps(range).keys())];
    for (const id of onSite.symmetricDifference(held)) doubtful.add(id);
  }

  /** The pages `from` to `to` hold the ids of the range. */
  async function narrow(from: number, to: number, range: IdRange, known?: RecordId[]): Promise<void> {
    if (from > to) return compare([], range);
    if (!known && (await copy.tally(range)).count === rowsOn(from, to)) return;
    const page = known ? from : Math.floor((from + to) / 2);
    const ids = (known ?? (await list.ids(page)).rows) as number[];
    withheld += Math.max(0, rowsOn(page, page) - ids.length);
    if (ids.length === 0) return everyPage(from, to, range, page);
    const [lowest, highest] = [Math.min(...ids), Math.max(...ids)];
    compare(ids, { from: lowest, to: highest + 1 });
    await narrow(from, page - 1, { from: highest + 1, to: range.to });
    await narrow(page + 1, to, { from: range.from, to: lowest });
  }

  async function everyPage(from: number, to: number, range: IdRange, skipped?: number): Promise<void> {
    const listed: RecordId[] = [];
    for (let page = from; page <= to; page++) {
      if (page === skipped) continue;
      const { rows } = await list.ids(page);
      withheld += Math.max(0, rowsOn(page, page) - rows.length);
      listed.push(...rows);
    }
    compare(listed, range);
  }

  const pages = Math.ceil(total / size);
  await (isDescending(first.rows) ? narrow(1, pages, ALL_IDS, first.rows) : everyPage(1, pages, ALL_IDS));
  await copy.recheck([...doubtful]);
  return withheld;
}

/** Answers how many rows are withheld now. It asks nothing while the counts agree, or when `seen` was the whole list. */
export async function agreeOnCount<Item>(
  list: CountedList<Item>,
  copy: Copy<Item>,
  { total, seen, withheld }: { total: number; seen: number; withheld: number },
): Promise<number> {
  if (seen >= total) return 0;
  return !copy.isWhole || copy.count() + withheld === total ? withheld : reconcileCounts(list, copy);
}
