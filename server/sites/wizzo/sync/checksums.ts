import { batches } from '../../../common/pacing/batches.ts';
import type { JsonObject } from '../../../common/json.ts';
import { quoteName } from '../../../sql/quoting.ts';
import type { Copy, Feed, IdRange, Stamps } from '../../contract/feed.ts';
import type { GalleryTable } from '../records/record-table.ts';
import { ID, type SiteSql, type Table, type TableColumn } from '../sql/site-sql.ts';

/** Few enough for one answer of `db_query`. */
const BUCKETS = 128;
const NARROWEST_BUCKET = 64;
const ROWS_AT_ONCE = 60;

export type SummedTable<Item> = {
  table: Table;
  columns: TableColumn[];
  galleries: GalleryTable[];
  /** Leaves out rows that nobody is shown. */
  condition?: string;
  read(ids: number[]): Promise<Item[]>;
  unseen: string[];
};

const sumOf = (cells: string[]): string =>
  `CRC32(CONCAT_WS('|', ${cells.map((cell) => `COALESCE(CRC32(${cell}), 0)`).join(', ')}))`;

/** A table of `id` and `stamp`, for the rows that meet the condition. */
function stampedRows({ table, columns, galleries, condition }: SummedTable<unknown>, wanted = '1 = 1'): string {
  const own = sumOf([ID, ...columns.map(({ name }) => quoteName(name))]);
  const stamp = [own, ...galleries.map((_, at) => `COALESCE(gallery_sum_${at}, 0)`)].join(' + ');
  const joins = galleries.map(
    ({ table: links, record, file, order }, at) =>
      `LEFT JOIN (SELECT ${record} AS gallery_of_${at}, SUM(${sumOf([file, order])}) AS gallery_sum_${at} FROM ${links} GROUP BY ${record}) AS g${at} ON gallery_of_${at} = ${ID}`,
  );
  const source = [quoteName(table.name), ...joins].join(' ');
  return `(SELECT ${ID} AS id, ${stamp} AS stamp FROM ${source} WHERE ${condition ?? '1 = 1'} AND ${wanted}) AS stamped`;
}

const toStamps = (rows: JsonObject[]): Stamps => new Map(rows.map(({ id, stamp }) => [Number(id), Number(stamp)]));

/** A table has no time of change that can be relied on, so the database sums its rows, and only what differs is read. */
export function checksumFeed<Item>(sql: SiteSql, source: SummedTable<Item>): Feed<Item> {
  const stampsWhere = async (wanted: string): Promise<Stamps> =>
    toStamps(await sql.selectAll('id, stamp', stampedRows(source, wanted), 'id DESC'));

  async function keep(copy: Copy<Item>, stamps: Stamps): Promise<void> {
    const ids = [...stamps.keys()];
    const items = await source.read(ids);
    // A stamp vouches for what was read only if it was the same before and after.
    const after = await stampsWhere(`${ID} IN (${ids.join(', ')})`);
    await copy.keep(items, new Map([...stamps].filter(([id, stamp]) => after.get(id) === stamp)));
  }

  async function mend(copy: Copy<Item>, range: IdRange): Promise<void> {
    const onSite = await stampsWhere(`${ID} >= ${range.from}${range.to < Infinity ? ` AND ${ID} < ${range.to}` : ''}`);
    const held = copy.stamps(range);
    const changed = [...onSite].filter(([id, stamp]) => held.get(id) !== stamp);
    for (const run of batches(changed, ROWS_AT_ONCE)) await keep(copy, new Map(run));
    const unlisted = [...held.keys()].filter((id) => !onSite.has(id));
    // A long list comes in pages, which shift.
    for (const run of batches(unlisted, ROWS_AT_ONCE)) {
      const present = await stampsWhere(`${ID} IN (${run.join(', ')})`);
      await copy.drop(run.filter((id) => !present.has(id)));
    }
  }

  return {
    async readPage(copy, cursor) {
      const below = cursor === undefined ? undefined : `${ID} < ${Number(cursor)}`;
      const stamps = toStamps(
        await sql.select(`SELECT id, stamp FROM ${stampedRows(source, below)} ORDER BY id DESC LIMIT ${ROWS_AT_ONCE}`),
      );
      if (stamps.size === 0) return undefined;
      await keep(copy, stamps);
      return Math.min(...stamps.keys());
    },

    async catchUp(copy) {
      const width = `(SELECT FLOOR(MAX(${ID}) / ${BUCKETS}) + ${NARROWEST_BUCKET} FROM ${quoteName(source.table.name)})`;
      const buckets = await sql.select(
        `SELECT MIN(id) AS lowest, COUNT(*) AS n, SUM(stamp) AS s FROM ${stampedRows(source)} GROUP BY FLOOR(id / ${width}) ORDER BY 1`,
      );
      for (let at = copy.isWhole ? Math.max(0, buckets.length - 1) : -1; at >= 0; at--) {
        const range = { from: at && Number(buckets[at]!.lowest), to: Number(buckets[at + 1]?.lowest ?? Infinity) };
        const { count, sum } = await copy.tally(range);
        if (count !== Number(buckets[at]?.n ?? 0) || sum !== Number(buckets[at]?.s ?? 0)) await mend(copy, range);
      }
      return { total: buckets.reduce((total, { n }) => total + Number(n), 0), unseen: source.unseen, outline: 'table' };
    },
  };
}
