import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { freshnessOf } from '../mirror/coverage.ts';
import type { HeldRecord } from '../mirror/records/records.ts';
import { MAX_FIND_LENGTH } from '../text/matching/finder.ts';
import { listOf, panel, textOrNumber } from './inputs.ts';
import type { ToolCall } from './tool.ts';

export const MAX_RECORDS_A_PANEL = 1000;

export const searchText = textOrNumber(
  z
    .string()
    .min(1)
    .max(MAX_FIND_LENGTH)
    .refine((text) => text.trim() !== '', 'must hold more than spaces'),
);
export const panels = listOf(z.array(panel).max(200)).optional();

export interface Search {
  found: HeldRecord[];
  unsearched: string[];
  /** The panels in which more records may hold the text than the limit. */
  cut: string[];
  /** Joins the answer: it tells when that is dated, or covers only part of the site. */
  freshness?: JsonObject;
}

/** The records that may hold the text, up to `limit` of each panel. With `whole` it waits until all have been read. */
export async function searchSite(
  { services, connection, signal }: ToolCall,
  text: string,
  chosen: string[] | undefined,
  limit: number,
  { whole }: { whole?: boolean } = {},
): Promise<Search> {
  const named = chosen?.length ? [...new Set(chosen)] : undefined;
  for (const name of named ?? []) await connection.panelNamed(name);
  return services.mirrors.ask(connection.id, { panels: named, whole, signal }, async ({ records }, coverage) => {
    const search: Search = { found: [], unsearched: coverage.unseen, cut: [], freshness: freshnessOf(coverage) };
    for await (const { panel, matches } of records.withText(text, named)) {
      let count = 0;
      for await (const record of matches) {
        if (++count > limit) break;
        search.found.push({ panel, record });
      }
      if (count > limit) search.cut.push(panel.address.panel);
    }
    return search;
  });
}
