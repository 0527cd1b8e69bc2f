import { z } from 'zod';
import { type JsonObject, textsIn } from '../common/json.ts';
import { isRefusal, Problem } from '../common/problem.ts';
import type { Panel, RecordId, SiteRecord } from '../sites/contract/panel.ts';
import { textFields } from '../sites/contract/values.ts';
import { Finder } from '../text/replacing/finder.ts';
import type { Replacement } from '../text/replacing/spellings.ts';
import type { TextSpan } from '../text/spans.ts';
import type { Planner } from '../writes/plan/planner.ts';
import { listOf, recordId, textOrNumber } from './inputs.ts';
import { MAX_RECORDS_A_PANEL, panels, type Search, searchSite, searchText } from './site-search.ts';
import { defineTool, type ToolCall } from './tool.ts';

const MAX_REPLACEMENTS = 200_000;
/** All the replacements together. */
const MAX_ADDED_CHARACTERS = 20_000_000;
const LISTED = 30;

function refuseTooManyMatches({ found }: Search, { finder, replace }: Replacement): void {
  const most = Math.min(MAX_REPLACEMENTS, Math.floor(MAX_ADDED_CHARACTERS / replace.length));
  const matches = found
    .values()
    .flatMap(({ record }) => textsIn(record.values))
    .flatMap((text) => finder.matchesIn(text));
  if (matches.drop(most).next().done) return;
  throw new Problem(
    'too_many_matches',
    `Nothing was replaced: the text stands in more than ${most} places. Use a longer find, or fewer panels or ids.`,
  );
}

async function namedRecords(planner: Planner, panel: string, ids: RecordId[]): Promise<Search> {
  const [opened] = await planner.withPanel({ panel }, () => undefined);
  await planner.records.preload(opened, ids);
  const found: Search['found'] = [];
  for (const id of new Set(ids)) found.push({ panel: opened, record: (await planner.view(opened, id)).record });
  return { found, unsearched: [], cut: [] };
}

/** The records that hold the text, on the site or once the agent's queued writes are applied, with those on top. */
async function recordsWith(
  text: string,
  chosen: string[] | undefined,
  planner: Planner,
  call: ToolCall,
): Promise<Search> {
  const { spellingsOf } = await import('../text/replacing/spellings.ts');
  const onSite = await searchSite(call, text, chosen, MAX_RECORDS_A_PANEL);
  const found = new Map<string, Search['found'][number]>();
  for (const { panel, record } of onSite.found) {
    const view = planner.records.adopt(panel, record);
    found.set(view.key, { panel, record: view.record });
  }
  for (const { address, id } of call.services.writes.views(call.connection, call).queuedWith(spellingsOf(text))) {
    if (chosen?.length && !chosen.includes(address.panel)) continue;
    try {
      const [panel] = await planner.withPanel(address, () => undefined);
      const { key, record } = await planner.view(panel, id);
      found.set(key, { panel, record });
    } catch (error) {
      // It is gone, or on its way out.
      if (!isRefusal(error)) throw error;
    }
  }
  return { ...onSite, found: [...found.values()] };
}

/** Plans the replacement in one record, and answers how many matches it changes and leaves. */
async function replaceInRecord(
  planner: Planner,
  opened: Panel,
  record: SiteRecord,
  replacement: Replacement,
): Promise<{ changed: number; leftAlone: number }> {
  // Loaded on first use, with the HTML parser behind it.
  const { replaceInValue } = await import('../text/replacing/replace.ts');
  const totals = { changed: 0, leftAlone: 0 };
  const whole: JsonObject = {};
  const spans: Record<string, TextSpan[]> = {};
  for (const field of textFields(opened.schema)) {
    const value = record.values[field.name];
    if (value === undefined) {
      totals.leftAlone += textsIn(record.cells[field.name]).filter((text) => replacement.finder.isIn(text)).length;
      continue;
    }
    const replaced = replaceInValue(field, value, replacement);
    totals.changed += replaced.changed;
    totals.leftAlone += replaced.leftAlone;
    if (replaced.changed > 0 && replaced.spans) spans[field.name] = replaced.spans;
    else if (replaced.changed > 0) whole[field.name] = replaced.value;
  }
  if (totals.changed > 0)
    await planner.update(opened.address, record.id, whole, {
      spans,
      tool: opened.schema.form ? undefined : 'set_field',
    });
  return totals;
}

export const replaceText = defineTool({
  name: 'replace_text',
  description:
    'Replaces an exact text everywhere, or in some panels or ids, as one write for review and undo. Markup and serialised data stay valid. Look with find_text first.',
  effect: 'change',
  hidden: (connection) => connection.capabilities?.exactReads === false,
  input: z
    .strictObject({
      find: searchText,
      replace: textOrNumber(z.string().max(10_000)),
      panels,
      ids: listOf(z.array(recordId).min(1).max(MAX_RECORDS_A_PANEL)).optional(),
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
    const result = input.ids
      ? await namedRecords(planner, input.panels?.[0] ?? '', input.ids)
      : await recordsWith(input.find, input.panels, planner, call);
    const replacement = { find: input.find, replace: input.replace, finder: new Finder(input.find) };
    refuseTooManyMatches(result, replacement);

    let matches = 0;
    const leftAlone: JsonObject[] = [];
    for (const { panel: opened, record } of result.found) {
      const place = { panel: opened.address.panel, id: record.id };
      try {
        const totals = await replaceInRecord(planner, opened, record, replacement);
        matches += totals.changed;
        if (totals.leftAlone > 0)
          leftAlone.push({
            ...place,
            why: `${totals.leftAlone} in markup, an address or a field that cannot be written; use edit_text if meant`,
          });
      } catch (error) {
        if (!isRefusal(error)) throw error;
        leftAlone.push({ ...place, why: error.message });
      }
    }
    const report = {
      left_alone: leftAlone.length > 0 ? leftAlone.slice(0, LISTED) : undefined,
      left_alone_more: leftAlone.length > LISTED ? leftAlone.length - LISTED : undefined,
      unsearched: result.unsearched.length > 0 ? result.unsearched : undefined,
      more:
        result.cut.length > 0
          ? `Only the first ${MAX_RECORDS_A_PANEL} records of a panel were taken. Repeat this once it has been applied.`
          : undefined,
    };
    if (matches === 0)
      throw new Problem(
        'text_not_found',
        `Nothing was replaced: that exact text, in that letter case, is nowhere that can be changed. ${leftAlone.length > 0 ? 'See left_alone.' : 'Look with find_text.'}`,
        report,
      );
    planner.title = `${input.find.slice(0, 60)} → ${input.replace.slice(0, 60)}`.toWellFormed();
    planner.foldKey = JSON.stringify([{ find: input.find, replace: input.replace }]);
    return { matches, records: planner.drafts.length, ...report };
  },
  answer: (changes) => ({ updated: changes.filter((change) => change.status === 'applied').length }),
});
