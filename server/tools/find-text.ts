import { z } from 'zod';
import { type JsonObject, textsIn } from '../common/json.ts';
import type { Panel, SiteRecord } from '../sites/contract/panel.ts';
import { textFields } from '../sites/contract/values.ts';
import { Finder, type Match } from '../text/replacing/finder.ts';
import { count } from './inputs.ts';
import { MAX_RECORDS_A_PANEL, panels, type Search, searchSite, searchText } from './site-search.ts';
import { defineTool, type ToolCall } from './tool.ts';

const PER_PAGE = 20;
const FIRST_LOOK = 100;
const SNIPPETS_A_FIELD = 3;
const SNIPPET_MARGIN = 50;

function snippetOf(text: string, { start, end }: Match): string {
  return text
    .slice(Math.max(0, start - SNIPPET_MARGIN), end + SNIPPET_MARGIN)
    .replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '');
}

function hitsIn({ address, schema }: Panel, { id, title, values, cells }: SiteRecord, finder: Finder): JsonObject[] {
  return textFields(schema).flatMap(({ name }) => {
    const isExact = name in values;
    const hit = { panel: address.panel, id, title, field: name, count: 0, snippets: [] as string[] };
    for (const text of textsIn(isExact ? values[name] : cells[name]))
      for (const match of finder.matchesIn(text))
        if (hit.count++ < SNIPPETS_A_FIELD) hit.snippets.push(snippetOf(text, match));
    return hit.count === 0 ? [] : { ...hit, display_only: !isExact || undefined };
  });
}

async function look(
  call: ToolCall,
  input: { text: string; panels?: string[] },
  limit: number,
): Promise<Search & { hits: JsonObject[] }> {
  const search = await searchSite(call, input.text, input.panels, limit);
  const finder = new Finder(input.text, { loosely: true });
  return { ...search, hits: search.found.flatMap(({ panel, record }) => hitsIn(panel, record, finder)) };
}

export const findText = defineTool({
  name: 'find_text',
  description:
    'Finds a text, in any letter case, in the stored values of the whole site or of some panels. Gives exact snippets, which edit_text can use.',
  effect: 'read',
  input: z.strictObject({ text: searchText, panels, pgnm: count(1, MAX_RECORDS_A_PANEL / PER_PAGE).optional() }),
  async run(input, call) {
    const page = input.pgnm ?? 1;
    const wanted = page * PER_PAGE + 1;
    const first = await look(call, input, Math.max(FIRST_LOOK, wanted));
    // A site's search also gives records that only nearly match, which may fill all that was read of a panel.
    const isEnough = first.cut.every((name) => first.hits.filter((hit) => hit.panel === name).length >= wanted);
    const { hits, cut, unsearched } = isEnough ? first : await look(call, input, MAX_RECORDS_A_PANEL);
    return {
      matches: hits.slice((page - 1) * PER_PAGE, page * PER_PAGE),
      paging: {
        page,
        per_page: PER_PAGE,
        [cut.length > 0 ? 'at_least' : 'total_results']: hits.length,
        has_more: hits.length >= wanted,
      },
      unsearched: unsearched.length > 0 ? unsearched : undefined,
    };
  },
});
