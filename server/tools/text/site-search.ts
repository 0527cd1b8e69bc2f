import { z } from 'zod';
import type { HeldRecord } from '../../mirror/records/records.ts';
import { MAX_FIND_LENGTH } from '../../text/matching/finder.ts';
import { listOf, panel, textOrNumber } from '../inputs.ts';
import type { ToolCall } from '../tool.ts';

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
}

export async function namedPanels(
  { connection }: ToolCall,
  chosen: string[] | undefined,
): Promise<string[] | undefined> {
  const named = chosen?.length ? [...new Set(chosen)] : undefined;
  for (const name of named ?? []) await connection.panelNamed(name);
  return named;
}

/** The records that may hold the text, once the whole site has been read. It stops at one more than `limit`. */
export async function searchSite(
  call: ToolCall,
  text: string,
  chosen: string[] | undefined,
  limit: number,
): Promise<Search> {
  const { services, connection, signal } = call;
  const named = await namedPanels(call, chosen);
  return services.mirrors.ask(connection.id, { panels: named, whole: true, signal }, async ({ records }, coverage) => {
    const search: Search = { found: [], unsearched: coverage.unseen };
    for await (const { panel, matches } of records.withText(text, named))
      for await (const record of matches) if (search.found.push({ panel, record }) > limit) return search;
    return search;
  });
}
