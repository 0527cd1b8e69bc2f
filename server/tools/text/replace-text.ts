import { z } from 'zod';
import { Problem } from '../../common/problem.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { Replacement } from '../../text/replacing/replacement.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import { queuedValuesOf } from '../../writes/store/queued-values.ts';
import { listOf, recordId, textOrNumber } from '../inputs.ts';
import { panels, type Search, searchSite, searchText } from './site-search.ts';
import { defineTool, type ToolCall } from '../tool.ts';

const MAX_RECORDS = 25_000;
const LISTED = 30;

async function namedRecords(planner: Planner, panel: string, ids: RecordId[]): Promise<Search> {
  const [opened] = await planner.withPanel({ panel }, () => undefined);
  await planner.records.preload(opened, ids);
  const found: Search['found'] = [];
  for (const id of new Set(ids)) found.push({ panel: opened, record: (await planner.view(opened, id)).record });
  return { found, unsearched: [] };
}

/** The records that hold the text, on the site or once the agent's queued writes are applied, with those on top. */
async function recordsWith(
  replacement: Replacement,
  chosen: string[] | undefined,
  planner: Planner,
  call: ToolCall,
): Promise<Search> {
  const onSite = await searchSite(call, replacement.find, chosen, MAX_RECORDS);
  if (onSite.found.length > MAX_RECORDS) {
    throw new Problem(
      'too_many_matches',
      `Nothing was replaced: more than ${MAX_RECORDS} records may hold that text, and one call takes no more. Use a longer find, or split the work by panels or ids so that no record is in two calls.`,
    );
  }
  const { withQueued } = await import('./replacing.ts');
  const queued = queuedValuesOf(call.services.writes.stored, call.agent.id);
  return { ...onSite, found: await withQueued(planner, onSite.found, queued, chosen, replacement) };
}

export const replaceText = defineTool({
  name: 'replace_text',
  description:
    'Replaces a text as a reader sees it, in that letter case, everywhere or in some panels or ids, as one write. Markup and settings stay as they are. Look with find_text first.',
  effect: 'change',
  hidden: (connection) => connection.capabilities?.exactReads === false,
  input: z
    .strictObject({
      find: searchText,
      replace: textOrNumber(z.string().max(10_000)),
      panels,
      ids: listOf(z.array(recordId).min(1).max(MAX_RECORDS)).optional(),
    })
    .refine((input) => input.find !== input.replace, 'find and replace are the same')
    .refine(
      (input) => !input.ids || input.panels?.length === 1,
      'ids needs exactly one panel in panels, since ids repeat across panels',
    ),
  async plan(input, planner, call) {
    if (call.connection.capabilities?.exactReads === false) {
      throw new Problem(
        'no_exact_reading',
        'This connection cannot read stored text exactly, so replacing could lose content. Ask the admin for a WIZZO token that has db_query.',
      );
    }
    // Loaded on first use, with the HTML parser behind it.
    const { planReplacement } = await import('./replacing.ts');
    const replacement = new Replacement(input.find, input.replace);
    const result = input.ids
      ? await namedRecords(planner, input.panels?.[0] ?? '', input.ids)
      : await recordsWith(replacement, input.panels, planner, call);
    const { matches, leftAlone } = await planReplacement(planner, result.found, replacement);
    const report = {
      left_alone: leftAlone.length > 0 ? leftAlone.slice(0, LISTED) : undefined,
      left_alone_more: leftAlone.length > LISTED ? leftAlone.length - LISTED : undefined,
      unsearched: result.unsearched.length > 0 ? result.unsearched : undefined,
    };
    if (matches === 0)
      throw new Problem(
        'text_not_found',
        `Nothing was replaced: that text, in that letter case, is nowhere that can be changed. ${leftAlone.length > 0 ? 'See left_alone.' : 'Look with find_text.'}`,
        report,
      );
    planner.title = `${input.find.slice(0, 60)} → ${input.replace.slice(0, 60)}`.toWellFormed();
    planner.foldKey = JSON.stringify([{ find: input.find, replace: input.replace }]);
    return { matches, records: planner.drafts.length, ...report };
  },
  answer: (changes) => ({ updated: changes.filter((change) => change.status === 'applied').length }),
});
