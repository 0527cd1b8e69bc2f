import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { count } from './inputs.ts';
import { MAX_RECORDS_A_PANEL, panels, type Search, searchSite, searchText } from './site-search.ts';
import { defineTool, type ToolCall } from './tool.ts';

const PER_PAGE = 20;
const FIRST_LOOK = 100;

async function look(
  call: ToolCall,
  input: { text: string; panels?: string[] },
  limit: number,
): Promise<Search & { hits: JsonObject[] }> {
  const search = await searchSite(call, input.text, input.panels, limit);
  // Loaded on first use, with the HTML parser behind it.
  const { matchesIn } = await import('./text/finding.ts');
  return { ...search, hits: await matchesIn(search.found, input.text) };
}

export const findText = defineTool({
  name: 'find_text',
  description:
    'Finds a text as a reader sees it or as stored, in any letter case, on the whole site or in some panels. Gives stored snippets, which edit_text can use.',
  effect: 'read',
  input: z.strictObject({ text: searchText, panels, pgnm: count(1, MAX_RECORDS_A_PANEL / PER_PAGE).optional() }),
  async run(input, call) {
    const page = input.pgnm ?? 1;
    const wanted = page * PER_PAGE + 1;
    const first = await look(call, input, Math.max(FIRST_LOOK, wanted));
    // The index may also give records that only nearly match, and those could fill all that was read of a panel.
    const isEnough = first.cut.every((name) => first.hits.filter((hit) => hit.panel === name).length >= wanted);
    const { hits, cut, unsearched, freshness } = isEnough ? first : await look(call, input, MAX_RECORDS_A_PANEL);
    return {
      matches: hits.slice((page - 1) * PER_PAGE, page * PER_PAGE),
      paging: {
        page,
        per_page: PER_PAGE,
        [cut.length > 0 ? 'at_least' : 'total_results']: hits.length,
        has_more: hits.length >= wanted,
      },
      unsearched: unsearched.length > 0 ? unsearched : undefined,
      ...freshness,
    };
  },
});
