import type { JsonObject } from '../../common/json.ts';
import { breather } from '../../common/pacing/breather.ts';
import { isRefusal, Problem } from '../../common/problem.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import { readDocument, valueWith } from '../../text/documents/document.ts';
import { hitsIn } from '../../text/matching/search.ts';
import { type Obstacle, replaceIn } from '../../text/replacing/replace.ts';
import type { Replacement } from '../../text/replacing/replacement.ts';
import type { TextSpan } from '../../text/spans.ts';
import type { Planner } from '../../writes/plan/planner.ts';
import type { QueuedValues } from '../../writes/store/queued-values.ts';
import type { Search } from './site-search.ts';
import { documentsOf } from './record-documents.ts';

const MAX_REPLACEMENTS = 500_000;
/** All the replacements together. */
const MAX_ADDED_CHARACTERS = 20_000_000;

/** What a reader may still see comes first, since only the start of a long list is shown. */
const REASONS: Record<Obstacle | 'unwritable', string> = {
  across_markup: 'across markup or a line end, where it is unclear which side the new text belongs on',
  base64: 'in base64, which is not rewritten',
  unknown_role: 'in a field or setting that is not known to hold words',
  no_room: 'in a place that cannot hold the new text',
  unwritable: 'in a field that cannot be written',
  address: 'in an address',
  setting: 'in a class, a slug or another setting',
  markup: 'in markup',
};
const RANKS = Object.keys(REASONS);

export type LeftAlone = { panel: string; id: RecordId; field?: string; why: string };

function explain(counts: Map<keyof typeof REASONS, number>): { why: string; rank: number } {
  const sorted = [...counts].sort(([a], [b]) => RANKS.indexOf(a) - RANKS.indexOf(b));
  const reasons = sorted.map(([reason, count]) => `${count} ${REASONS[reason]}`);
  return { why: `${reasons.join('; ')}; use edit_text if meant`, rank: RANKS.indexOf(sorted[0]?.[0] ?? '') };
}

/** The records with the agent's queued writes on top, and those into which such writes will put the text. */
export async function withQueued(
  planner: Planner,
  onSite: Search['found'],
  queued: Iterable<QueuedValues>,
  chosen: string[] | undefined,
  { finder }: Replacement,
): Promise<Search['found']> {
  const breathe = breather();
  const found = new Map<string, Search['found'][number]>();
  for (const { panel, record } of onSite) {
    await breathe();
    const view = planner.records.adopt(panel, record);
    found.set(view.key, { panel, record: view.record });
  }
  for (const { address, id, values } of queued) {
    await breathe();
    if (chosen?.length && !chosen.includes(address.panel)) continue;
    if (Object.values(values).every((value) => hitsIn(readDocument(value, 'document'), finder).next().done)) continue;
    try {
      const [panel] = await planner.withPanel(address, () => undefined);
      const { key, record } = await planner.view(panel, id);
      found.set(key, { panel, record });
    } catch (error) {
      // It is gone, or on its way out.
      if (!isRefusal(error)) throw error;
    }
  }
  return [...found.values()];
}

/** Plans the replacement in each record, and answers how many matches change and which do not. */
export async function planReplacement(
  planner: Planner,
  found: Search['found'],
  replacement: Replacement,
): Promise<{ matches: number; leftAlone: LeftAlone[] }> {
  const most = Math.min(MAX_REPLACEMENTS, Math.floor(MAX_ADDED_CHARACTERS / replacement.replace.length));
  const left: (LeftAlone & { rank: number })[] = [];
  const breathe = breather();
  let matches = 0;
  for (const { panel, record } of found) {
    await breathe();
    const place = { panel: panel.address.panel, id: record.id };
    const whole: JsonObject = {};
    const spans: Record<string, TextSpan[]> = {};
    let changed = 0;
    for (const { field, document, isDisplayOnly } of documentsOf(panel.schema, record)) {
      if (field.readOnly || isDisplayOnly) {
        const count = hitsIn(document, replacement.finder).reduce((sum) => sum + 1, 0);
        if (count > 0) left.push({ ...place, field: field.name, ...explain(new Map([['unwritable', count]])) });
        continue;
      }
      const replaced = replaceIn(document, replacement, most - matches - changed);
      if (!replaced) {
        throw new Problem(
          'too_many_matches',
          `Nothing was replaced: the text stands in more than ${most} places. Use a longer find, or fewer panels or ids.`,
        );
      }
      if (replaced.leftAlone.size > 0) left.push({ ...place, field: field.name, ...explain(replaced.leftAlone) });
      if (replaced.changed === 0) continue;
      changed += replaced.changed;
      if (document.isData) whole[field.name] = valueWith(document, replaced.spans);
      else spans[field.name] = replaced.spans;
    }
    if (changed === 0) continue;
    try {
      await planner.update(panel.address, record.id, whole, {
        spans,
        tool: panel.schema.form ? undefined : 'set_field',
      });
      matches += changed;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      left.push({ ...place, why: error.message, rank: -1 });
    }
  }
  return { matches, leftAlone: left.sort((a, b) => a.rank - b.rank).map(({ rank, ...entry }) => entry) };
}
