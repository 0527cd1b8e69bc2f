import type { Reading } from '../../agents/readings.ts';
import type { Json, JsonObject } from '../../common/json.ts';
import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Panel, RecordId, RowPage, RowQuery } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { ToolCall } from '../tool.ts';
import type { MirrorQuery } from './mirrored-rows.ts';

export type Row = { id: RecordId; shown: JsonObject; reading: Reading; actions?: Json[] };

export type Listing = Pick<RowPage, 'tableId' | 'paging'> & { rows: Row[]; notes: JsonObject };

/** A site's own pages hold together in these orders. In any other, equal rows may repeat or go missing. */
const STEADY_ORDERS = [undefined, 'id', 'date'];

async function liveRows(connection: Connection, panel: Panel, query: RowQuery): Promise<Listing> {
  const { rows, warning, ...page } = await connection.use((site) => site.listRows(panel, query));
  const isKnown = (name: string): boolean =>
    name === 'id' || panel.schema.table?.columns.some((column) => column.name === name) === true;
  if (!Object.keys(rows[0]?.cells ?? {}).every(isKnown)) connection.distrust(panel);
  return {
    ...page,
    rows: rows.map(({ id, cells, actions }) => ({ id, shown: cells, reading: { values: {}, cells }, actions })),
    notes: { warning },
  };
}

/** From the site's own table where that can answer, and otherwise from the mirror. */
export async function listingOf(call: ToolCall, panel: Panel, query: MirrorQuery): Promise<Listing> {
  const { connection } = call;
  const isSubPage = panel.address.page !== undefined || panel.address.params !== undefined;
  // Loaded on first use, with the HTML parser behind it.
  const mirror = (): Promise<typeof import('./mirrored-rows.ts')> => import('./mirrored-rows.ts');
  if (query.fields || query.perPage || query.where.length > 0) {
    if (isSubPage)
      throw new Problem(
        'invalid_input',
        'fields, where and per_page work on a whole panel. Leave out page and params.',
      );
    const listing = await (await mirror()).mirroredRows(call, panel, query);
    const { asOf, problem } = listing.coverage;
    if (asOf === null && problem) throw new SiteUnavailable(problem.code, problem.error, problem.extra);
    return listing;
  }

  async function standIn(): Promise<Listing | undefined> {
    const { mirroredRows, namesOnlyFields } = await mirror();
    const listing = !isSubPage && namesOnlyFields(panel, query) ? await mirroredRows(call, panel, query) : undefined;
    return listing?.coverage.isWhole ? listing : undefined;
  }
  function isHeld(): boolean {
    const [part] = call.services.mirrors.of(connection.id).coverage({ panels: [panel.address.panel] }).parts;
    return part !== undefined && part.isWhole && !part.problem;
  }
  // Scripts written for a CMS with its own list expect its pages.
  const isUnsteady = !panel.schema.native && !STEADY_ORDERS.includes(query.orderBy);
  const copied = isUnsteady || (connection.health.state === 'offline' && isHeld()) ? await standIn() : undefined;
  try {
    return copied ?? (await liveRows(connection, panel, query));
  } catch (error) {
    const dated = error instanceof SiteUnavailable && isHeld() ? await standIn() : undefined;
    if (dated) return dated;
    throw error;
  }
}
