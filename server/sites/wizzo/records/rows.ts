import { isObject, type Json } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Fields, Panel, RecordId, RowPage, RowQuery } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { ID_COLUMN, KEYS, wrongGuess } from '../guesses.ts';
import { first, firstText, listIn, toId } from '../shapes.ts';

export type Row = RowPage['rows'][number];

const MAX_SCANNED_PAGES = 100;
const MIN_IDS_FOR_RANGE = 3;

/** Reads the answer of `list_rows`, or of a panel's own `get_lines`. */
export function readRowPage(answer: Json, query: RowQuery): RowPage {
  const lines = listIn(answer, KEYS.rows);
  if (!lines || lines.some((line) => toId(line.id) === '')) throw wrongGuess('row_list', 'no rows with ids were found');
  const rows = lines.map(({ id, actions, ...rest }): Row => {
    const nested = first(rest, KEYS.cells);
    const cells = (isObject(nested) ? nested : rest) as Fields;
    const { id: _id, ...withoutId } = cells;
    return { id: toId(id), cells: withoutId, ...(query.withActions && Array.isArray(actions) && { actions }) };
  });
  const paging = first(answer, ['paging']) ?? answer;
  const count = (key: string, fallback: number): number => Number(first(paging, [key]) ?? fallback);
  const [page, totalPages] = [count('page', query.pageNumber), count('total_pages', 1)];
  return {
    tableId: firstText(answer, ['tblID']) ?? '',
    paging: {
      page,
      total_pages: totalPages,
      total_results: count('total_results', rows.length),
      per_page: count('per_page', rows.length),
      has_more: page < totalPages,
    },
    rows,
    warning: firstText(answer, ['warning']),
  };
}

export function newestFirst(filters: RowQuery['filters'] = {}, pageNumber = 1): RowQuery {
  return { pageNumber, filters, orderBy: ID_COLUMN, orderDirection: 'desc', withActions: false };
}

/** Asks the panel itself for these rows: what it does not list is gone, or not ours to see. */
export async function findRows(gateway: Gateway, panel: Panel, ids: RecordId[]): Promise<Row[]> {
  const found = new Map<RecordId, Row>();
  const list = async (filters: RowQuery['filters'], pageNumber?: number): Promise<RowPage> => {
    const page = await gateway.listRows(panel, newestFirst(filters, pageNumber));
    for (const row of page.rows) found.set(row.id, row);
    return page;
  };
  const wanted = [...new Set(ids.map(toId))];
  const missing = (among: RecordId[]): RecordId[] => among.filter((id) => !found.has(id));

  await listRange(wanted, list);
  const unsure: RecordId[] = [];
  await Promise.all(
    missing(wanted).map(async (id) => {
      // With further pages, the panel ignored the filter or matched it loosely.
      if ((await list({ [ID_COLUMN]: String(id) })).paging.has_more) unsure.push(id);
    }),
  );

  const pages = new Map<number, RowPage>();
  const pageAt = async (number: number): Promise<RowPage> => {
    const page = pages.get(number) ?? (await list({}, number));
    pages.set(number, page);
    return page;
  };
  for (const id of unsure) if (!found.has(id)) await bisect(id, pageAt);
  for (let number = 1; missing(unsure).length > 0; number++) {
    if (number > MAX_SCANNED_PAGES) throw notLocated(panel, missing(unsure));
    if (!(await pageAt(number)).paging.has_more) break;
  }
  return wanted.flatMap((id) => found.get(id) ?? []);
}

/** Neighbouring ids come a page at a time. */
async function listRange(
  ids: RecordId[],
  list: (filters: RowQuery['filters'], pageNumber?: number) => Promise<RowPage>,
): Promise<void> {
  const numbers = ids.filter((id) => typeof id === 'number').sort((a, b) => a - b);
  if (numbers.length < MIN_IDS_FOR_RANGE) return;
  const filters = { [ID_COLUMN]: [String(numbers[0]), String(numbers.at(-1))] };
  const { total_pages: pages } = (await list(filters)).paging;
  if (pages < numbers.length / 2)
    await Promise.all(Array.from({ length: pages - 1 }, (_, at) => list(filters, at + 2)));
}

/** Visits the pages on which the id would be if the panel sorts as asked. */
async function bisect(id: RecordId, pageAt: (number: number) => Promise<RowPage>): Promise<void> {
  let [low, high] = [1, (await pageAt(1)).paging.total_pages];
  while (low <= high) {
    const middle = Math.floor((low + high) / 2);
    const ids = (await pageAt(middle)).rows.map((row) => Number(row.id));
    if (Number(id) > Math.max(...ids)) high = middle - 1;
    else if (Number(id) < Math.min(...ids)) low = middle + 1;
    else return;
  }
}

function notLocated(panel: Panel, ids: RecordId[]): Problem {
  return new Problem(
    'record_not_located',
    `The panel "${panel.address.panel}" cannot be filtered by id, and record ${ids.join(', ')} was not among the pages searched. Check the id with list_rows.`,
    { panel: panel.address.panel, ids },
  );
}
