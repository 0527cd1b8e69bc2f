import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { isRefusal, Problem } from '../common/problem.ts';
import type { Panel, SiteRecord } from '../sites/panel.ts';
import type { TextSpan } from '../writes/change.ts';
import type { Planner } from '../writes/planner.ts';
import type { Replacement } from '../writes/replacing/spellings.ts';
import { fieldsOf } from '../writes/values.ts';
import { count, jsonOrText, panel, recordId } from './inputs.ts';
import { defineTool, type ToolCall } from './tool.ts';

const PER_PAGE = 20;
const MAX_RECORDS_A_PANEL = 1000;
const MAX_REPLACEMENTS = 200_000;
/** All the replacements together. */
const MAX_ADDED_CHARACTERS = 20_000_000;
const SNIPPETS_A_FIELD = 3;
const SNIPPET_MARGIN = 50;
const LISTED = 30;

const searchText = z
  .string()
  .min(1)
  .max(2000)
  .refine((text) => text.trim() !== '', 'must hold more than spaces');
const panels = jsonOrText(z.array(panel).max(200)).optional();

/** Loaded on first use, with the HTML parser behind it. */
async function loadReplacing(): Promise<
  typeof import('../writes/replacing/replace.ts') & typeof import('../writes/replacing/spellings.ts')
> {
  return { ...(await import('../writes/replacing/replace.ts')), ...(await import('../writes/replacing/spellings.ts')) };
}

interface Search {
  found: { panel: Panel; record: SiteRecord }[];
  unsearched: string[];
  /** Some panel has more records with the text than were read. */
  isCut: boolean;
}

async function search(
  { connection, mayProbe }: ToolCall,
  text: string,
  chosen: string[] | undefined,
  limit: number,
): Promise<Search> {
  const { spellingsOf } = await loadReplacing();
  const summaries = chosen?.length
    ? await Promise.all([...new Set(chosen)].map((name) => connection.panelNamed(name)))
    : await connection.panels();
  const results = await Promise.all(
    summaries.map(async ({ name }): Promise<Search> => {
      try {
        const opened = await connection.open({ panel: name }, { mayProbe });
        if (!opened.schema.table)
          return { found: [], unsearched: [`${name}: ${opened.schema.tableError ?? 'it has no table'}`], isCut: false };
        const { records, unsearched } = await connection.use((site) =>
          site.findRecords(opened, spellingsOf(text), limit),
        );
        const found = records.filter((record) => !record.trashed).map((record) => ({ panel: opened, record }));
        return {
          found,
          unsearched: unsearched.map((what) => (what.startsWith(name) ? what : `${name}: ${what}`)),
          isCut: records.length >= limit,
        };
      } catch (error) {
        if (!isRefusal(error)) throw error;
        return { found: [], unsearched: [`${name}: ${error.message}`], isCut: false };
      }
    }),
  );
  return {
    found: results.flatMap((result) => result.found),
    unsearched: results.flatMap((result) => result.unsearched),
    isCut: results.some((result) => result.isCut),
  };
}

const findText = defineTool({
  name: 'find_text',
  description:
    'Finds a text, in any letter case, in the stored values of the whole site or of some panels. Gives exact snippets, which edit_text can use.',
  effect: 'read',
  input: z.strictObject({ text: searchText, panels, pgnm: count(1, MAX_RECORDS_A_PANEL / PER_PAGE).optional() }),
  async run(input, call) {
    const { holdsText, patternFor, textsIn } = await loadReplacing();
    const page = input.pgnm ?? 1;
    const { found, unsearched, isCut } = await search(
      call,
      input.text,
      input.panels,
      Math.max(100, page * PER_PAGE + 1),
    );
    const pattern = patternFor(input.text, 'gi');
    const hits = found.flatMap(({ panel: { address, schema }, record }) =>
      [...fieldsOf(schema).values()].filter(holdsText).flatMap(({ name }) => {
        const isExact = name in record.values;
        const matches = textsIn(isExact ? record.values[name] : record.cells[name]).flatMap((text) => [
          ...text.matchAll(pattern),
        ]);
        if (matches.length === 0) return [];
        const snippets = matches
          .slice(0, SNIPPETS_A_FIELD)
          .map(({ input: text, index, 0: matched }) =>
            text
              .slice(Math.max(0, index - SNIPPET_MARGIN), index + matched.length + SNIPPET_MARGIN)
              .replace(/^\p{Surrogate}|\p{Surrogate}$/gu, ''),
          );
        return [
          {
            panel: address.panel,
            id: record.id,
            title: record.title,
            field: name,
            count: matches.length,
            snippets,
            display_only: !isExact || undefined,
          },
        ];
      }),
    );
    return {
      matches: hits.slice((page - 1) * PER_PAGE, page * PER_PAGE),
      paging: {
        page,
        per_page: PER_PAGE,
        [isCut ? 'at_least' : 'total_results']: hits.length,
        has_more: isCut || hits.length > page * PER_PAGE,
      },
      unsearched: unsearched.length > 0 ? unsearched : undefined,
    };
  },
});

async function refuseTooManyMatches({ found }: Search, { find, replace }: Replacement): Promise<void> {
  const { patternFor, textsIn } = await loadReplacing();
  const most = Math.min(MAX_REPLACEMENTS, Math.floor(MAX_ADDED_CHARACTERS / replace.length));
  const pattern = patternFor(find);
  const matches = found
    .values()
    .flatMap(({ record }) => textsIn(record.values))
    .flatMap((text) => text.matchAll(pattern));
  if (matches.drop(most).next().done) return;
  throw new Problem(
    'too_many_matches',
    `Nothing was replaced: the text stands in more than ${most} places. Use a longer find, or fewer panels or ids.`,
  );
}

/** Plans the replacement in one record, and answers how many matches it changes and leaves. */
async function replaceInRecord(
  planner: Planner,
  opened: Panel,
  record: SiteRecord,
  replacement: Replacement,
): Promise<{ changed: number; leftAlone: number }> {
  const { holdsText, patternFor, replaceInValue, textsIn } = await loadReplacing();
  const totals = { changed: 0, leftAlone: 0 };
  const whole: JsonObject = {};
  const spans: Record<string, TextSpan[]> = {};
  for (const field of [...fieldsOf(opened.schema).values()].filter(holdsText)) {
    const value = record.values[field.name];
    if (value === undefined) {
      totals.leftAlone += textsIn(record.cells[field.name]).filter((text) =>
        patternFor(replacement.find).test(text),
      ).length;
      continue;
    }
    const replaced = replaceInValue(field, value, replacement);
    totals.changed += replaced.changed;
    totals.leftAlone += replaced.leftAlone;
    if (replaced.changed > 0 && replaced.spans) spans[field.name] = replaced.spans;
    else if (replaced.changed > 0) whole[field.name] = replaced.value;
  }
  if (totals.changed > 0)
    await planner.update(opened.address, record.id, whole, { spans, via: opened.schema.form ? 'form' : 'column' });
  return totals;
}

const replaceText = defineTool({
  name: 'replace_text',
  description:
    'Replaces an exact text everywhere, or in some panels or ids, as one write for review and undo. Markup and serialised data stay valid. Look with find_text first.',
  effect: 'change',
  hidden: (connection) => connection.abilities?.exactReads === false,
  input: z
    .strictObject({
      find: searchText,
      replace: z.string().max(10_000),
      panels,
      ids: jsonOrText(z.array(recordId).min(1).max(MAX_RECORDS_A_PANEL)).optional(),
    })
    .refine((input) => input.find !== input.replace, 'find and replace are the same')
    .refine(
      (input) => !input.ids || input.panels?.length === 1,
      'ids needs exactly one panel in panels, since ids repeat across panels',
    ),
  async plan(input, planner, call) {
    if (call.connection.abilities?.exactReads === false) {
      throw new Problem(
        'no_exact_reading',
        'This connection cannot read stored text exactly, so replacing could lose content. Ask the admin for a WIZZO token that has db_query.',
      );
    }
    let result: Search = { found: [], unsearched: [], isCut: false };
    if (input.ids) {
      const [opened] = await planner.withPanel({ panel: input.panels?.[0] ?? '' }, () => undefined);
      await planner.preload(opened, input.ids);
      for (const id of new Set(input.ids))
        result.found.push({ panel: opened, record: (await planner.view(opened, id)).record });
    } else result = await search(call, input.find, input.panels, MAX_RECORDS_A_PANEL);
    await refuseTooManyMatches(result, input);

    let matches = 0;
    const leftAlone: JsonObject[] = [];
    for (const { panel: opened, record } of result.found) {
      const place = { panel: opened.address.panel, id: record.id };
      try {
        const totals = await replaceInRecord(
          planner,
          opened,
          input.ids ? record : planner.adopt(opened, record).record,
          input,
        );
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
      more: result.isCut
        ? `Only the first ${MAX_RECORDS_A_PANEL} records of a panel were taken. Repeat this once it has been applied.`
        : undefined,
    };
    if (matches === 0)
      throw new Problem(
        'text_not_found',
        'Nothing was replaced: that exact text, in that letter case, is nowhere that can be changed. Look with find_text.',
        report,
      );
    planner.title = `${input.find.slice(0, 60)} → ${input.replace.slice(0, 60)}`.toWellFormed();
    planner.foldKey = JSON.stringify([{ find: input.find, replace: input.replace }]);
    return { matches, records: planner.drafts.length, ...report };
  },
  answer: (changes) => ({ updated: changes.filter((change) => change.status === 'applied').length }),
});

export const textSearchTools = [findText, replaceText];
