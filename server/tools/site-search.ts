import { z } from 'zod';
import { isRefusal } from '../common/problem.ts';
import type { Panel, SiteRecord } from '../sites/contract/panel.ts';
import { MAX_FIND_LENGTH } from '../text/replacing/finder.ts';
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
  found: { panel: Panel; record: SiteRecord }[];
  unsearched: string[];
  /** The panels in which more records may hold the text than were read. */
  cut: string[];
}

export async function searchSite(
  { connection, access }: ToolCall,
  text: string,
  chosen: string[] | undefined,
  limit: number,
): Promise<Search> {
  const { spellingsOf } = await import('../text/replacing/spellings.ts');
  const summaries = chosen?.length
    ? await Promise.all([...new Set(chosen)].map((name) => connection.panelNamed(name)))
    : await connection.panels();
  const results = await Promise.all(
    summaries.map(async ({ name }): Promise<Search> => {
      try {
        const opened = await connection.open({ panel: name }, { access });
        if (!opened.schema.table)
          return { found: [], unsearched: [`${name}: ${opened.schema.tableError ?? 'it has no table'}`], cut: [] };
        const { records, unsearched } = await connection.use((site) =>
          site.findRecords(opened, spellingsOf(text), limit),
        );
        const found = records.filter((record) => !record.trashed).map((record) => ({ panel: opened, record }));
        return {
          found,
          unsearched: unsearched.map((what) => (what.startsWith(name) ? what : `${name}: ${what}`)),
          cut: records.length >= limit ? [name] : [],
        };
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return { found: [], unsearched: [`${name}: ${error.message}`], cut: [] };
      }
    }),
  );
  return {
    found: results.flatMap((result) => result.found),
    unsearched: results.flatMap((result) => result.unsearched),
    cut: results.flatMap((result) => result.cut),
  };
}
