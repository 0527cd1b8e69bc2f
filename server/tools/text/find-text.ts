import { z } from 'zod';
import { freshnessOf } from '../../mirror/coverage.ts';
import { count } from '../inputs.ts';
import { namedPanels, panels, searchText } from './site-search.ts';
import type { FieldMatch } from './finding.ts';
import { defineTool } from '../tool.ts';

const PER_PAGE = 20;
/** Beyond the page, matches are counted only so far. */
const COUNTED = 200;

export const findText = defineTool({
  name: 'find_text',
  description:
    'Finds a text as a reader sees it or as stored, in any letter case, on the whole site or in some panels. Gives stored snippets, which edit_text can use.',
  effect: 'read',
  input: z.strictObject({ text: searchText, panels, pgnm: count(1, 100_000).optional() }),
  async run({ text, panels: chosen, pgnm: page = 1 }, call) {
    const { services, connection, signal } = call;
    const named = await namedPanels(call, chosen);
    // Loaded on first use, with the HTML parser behind it.
    const { looseFinder, matchesIn } = await import('./finding.ts');
    const finder = looseFinder(text);
    const [start, end] = [(page - 1) * PER_PAGE, page * PER_PAGE];
    return services.mirrors.ask(connection.id, { panels: named, signal }, async ({ records }, coverage) => {
      const shown: FieldMatch[] = [];
      let [total, isCut] = [0, false];
      for await (const { panel, matches } of records.withText(text, named)) {
        for await (const record of matches) {
          if ((isCut = total > Math.max(end, COUNTED))) break;
          for (const match of matchesIn({ panel, record }, finder))
            if (total++ >= start && total <= end) shown.push(match);
        }
        if (isCut) break;
      }
      return {
        matches: shown,
        paging: { page, per_page: PER_PAGE, [isCut ? 'at_least' : 'total_results']: total, has_more: total > end },
        unsearched: coverage.unseen.length > 0 ? coverage.unseen : undefined,
        ...freshnessOf(coverage),
      };
    });
  },
});
