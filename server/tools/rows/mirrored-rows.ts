import { allowsTool } from '../../agents/agent.ts';
import { type JsonObject, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { type Coverage, freshnessOf } from '../../mirror/coverage.ts';
import type { Records } from '../../mirror/records/records.ts';
import type { Fields, Panel, RowQuery, SiteRecord } from '../../sites/contract/panel.ts';
import type { ToolCall } from '../tool.ts';
import { type Alternatives, fromFilter } from './conditions.ts';
import type { Listing, Row } from './listing.ts';
import { comparableFields, type Selected, select } from './selecting.ts';

/** Clients put a result of over 50,000 characters into a file. The rest is for paging and notes. */
const PAGE_SIZE = 46_000;
const ROW_OVERHEAD = 12;
const DEFAULT_PER_PAGE = 20;
const SAMPLED = 20;

export type MirrorQuery = RowQuery & { where: Alternatives; fields?: string[]; perPage?: number };

/** Cut by what all rows take, not by the page that is asked for, so that the pages fit together. */
function pagesOf(found: Selected[], perPage: number): Selected[][] {
  const pages: Selected[][] = [];
  let room = -1;
  for (const row of found) {
    room -= row.size + ROW_OVERHEAD;
    if (room < 0 || pages.at(-1)?.length === perPage) {
      pages.push([]);
      room = PAGE_SIZE - row.size - ROW_OVERHEAD;
    }
    pages.at(-1)?.push(row);
  }
  return pages;
}

/** A value is given whole or not at all, since a part could be written back as the whole. */
function rowOf({ id, values, cells }: SiteRecord, names: string[], mayReadValues: boolean): Row {
  const exact: Fields = {};
  const tooLong: string[] = [];
  let room = PAGE_SIZE;
  for (const [name, value] of Object.entries(mayReadValues ? pick(values, names) : {})) {
    const size = JSON.stringify(value).length;
    if (size > room) tooLong.push(name);
    else [exact[name], room] = [value, room - size];
  }
  const shown = pick(
    cells,
    names.filter((name) => !(name in exact) && !tooLong.includes(name)),
  );
  const notes = {
    display_only: Object.keys(shown).length > 0 ? shown : undefined,
    too_long: tooLong.length > 0 ? tooLong : undefined,
  };
  return { id, reading: { values: exact, cells: shown }, shown: mayReadValues ? { ...exact, ...notes } : shown };
}

async function requireColumns(records: Records, panel: string, names: string[]): Promise<void> {
  const columns = new Set(['id']);
  let seen = 0;
  for await (const { cells } of records.all(panel)) {
    for (const name of Object.keys(cells)) columns.add(name);
    if (++seen === SAMPLED) break;
  }
  const closed = names.find((name) => !columns.has(name));
  if (closed === undefined || seen === 0) return;
  throw new Problem(
    'agent_not_allowed',
    `"${closed}" is not a column of the table, so it needs get_record, which you may not use. Ask the admin to allow it.`,
  );
}

function alternativesOf(panel: Panel, { where, filters, fields = [], orderBy }: MirrorQuery): Alternatives {
  const known = comparableFields(panel);
  const named = [...fields, ...where.flat().map(([name]) => name), ...Object.keys(filters), orderBy ?? 'id'];
  const unknown = named.find((name) => !known.has(name));
  if (unknown !== undefined) throw unknownName('field', unknown, [...known.keys()], ` in "${panel.address.panel}"`);
  const filtered = Object.entries(filters).map(([name, value]): Alternatives[number][number] => [
    name,
    fromFilter(known.get(name)!, value),
  ]);
  return (where.length > 0 ? where : [[]]).map((conditions) => [...conditions, ...filtered]);
}

/** Whether the mirror can stand in for the site's own list. */
export function namesOnlyFields(panel: Panel, { filters, orderBy = 'id' }: RowQuery): boolean {
  const known = comparableFields(panel);
  return [...Object.keys(filters), orderBy].every((name) => known.has(name));
}

export function mirroredRows(
  { services, connection, agent, signal }: ToolCall,
  panel: Panel,
  query: MirrorQuery,
): Promise<Listing & { coverage: Coverage }> {
  const name = panel.address.panel;
  const where = alternativesOf(panel, query);
  const { pageNumber, perPage = DEFAULT_PER_PAGE, orderBy = 'id' } = query;
  const fields = query.fields?.filter((field) => field !== 'id');
  const mayReadValues = allowsTool(agent, 'get_record');
  return services.mirrors.ask(connection.id, { panels: [name], signal }, async ({ records }, coverage) => {
    const problem = coverage.parts[0]?.problem;
    if (problem) throw Problem.from(problem);
    if (!mayReadValues) {
      // A filter tells of a value too, so only those of the site's own table are free.
      const filtered = Object.keys(query.filters).filter((field) => !panel.schema.table?.filters?.includes(field));
      const tested = query.where.flat().map(([field]) => field);
      await requireColumns(records, name, [...(fields ?? []), ...tested, ...filtered]);
    }
    const words = query.search?.split(/\s+/).filter(Boolean) ?? [];
    const found = await select(records, panel, {
      where,
      words,
      orderBy,
      descending: query.orderDirection !== 'asc',
      shown: fields,
    });
    const pages = pagesOf(found, perPage);
    const rows = (pages[pageNumber - 1] ?? []).flatMap(({ id }): Row[] => {
      const record = records.get(name, id)?.record;
      if (!record) return [];
      const { cells, actions } = record;
      const row = fields ? rowOf(record, fields, mayReadValues) : { id, reading: { values: {}, cells }, shown: cells };
      return [{ ...row, actions: query.withActions ? actions : undefined }];
    });
    const isCut = pages.slice(0, -1).some((page) => page.length < perPage);
    const notes: JsonObject = {
      ...freshnessOf(coverage),
      cut_to_fit: isCut || undefined,
      unsearched: where.flat().length + words.length > 0 && coverage.unseen.length > 0 ? coverage.unseen : undefined,
    };
    const paging = {
      page: pageNumber,
      total_pages: pages.length,
      total_results: found.length,
      per_page: perPage,
      has_more: pageNumber < pages.length,
    };
    return { tableId: panel.schema.table?.id ?? '', paging, rows, notes, coverage };
  });
}
