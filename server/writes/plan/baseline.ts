import type { Reading } from '../../agents/readings.ts';
import { pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, SiteRecord } from '../../sites/contract/panel.ts';
import { lettersOf, sameValue } from '../../sites/contract/values.ts';
import { applySpans, rebaseSpans, refindSpans, type TextSpan } from '../../text/spans.ts';
import type { Change, PlannedChange } from '../model/change.ts';

export interface Comparison {
  /** Fields that no longer hold what the plan was made on. */
  conflicts: string[];
  /** The plan's spans, moved onto the present text, and the texts that they give there. */
  spans: Record<string, TextSpan[]>;
  edited: Fields;
}

/** Sites trim a title, respell a slug and add `rel` to a link. A value that was ignored, cleared or cut is another matter. */
function keptItsMeaning({ plan, result }: Change, name: string): boolean {
  const [asked, stored] = [plan.after[name], result.after?.[name]];
  const discrepancy = result.discrepancies?.find(({ field }) => field === name);
  if (stored === undefined || (discrepancy && discrepancy.kind !== 'altered')) return false;
  const { type, siteManaged } = plan.shown[name] ?? {};
  if (siteManaged || type === 'number' || type === 'date' || type === 'color') return true;
  const isText = (type === 'text' || type === 'html') && typeof asked === 'string' && typeof stored === 'string';
  return isText && lettersOf(asked) === lettersOf(stored);
}

/** What the site itself did on applying the earlier changes that this one was planned on. No plan could show that. */
function sideEffects(earlier: Change[], { before, shown }: PlannedChange): Reading {
  const effects: Reading = { values: {}, cells: {} };
  for (const change of earlier) {
    const { plan, result } = change;
    // An edit of one paragraph leaves a colleague's work on the others in the text, and that is no effect of the site's.
    const tookInOtherWork = (name: string): boolean =>
      name in (plan.spans ?? {}) && ![plan.before[name], effects.values[name]].includes(result.before?.[name]);
    const unforeseen = Object.keys(plan.after).filter((name) => tookInOtherWork(name) || !keptItsMeaning(change, name));
    Object.assign(effects.values, result.after);
    for (const name of unforeseen) delete effects.values[name];
    Object.assign(effects.cells, result.lossyAfter);
  }
  // An earlier undo may bring a colleague's value back, which is no spelling of the one that this plan expects.
  const lastAsked = Object.assign({}, ...earlier.map(({ plan }) => plan.after)) as Fields;
  for (const [name, value] of Object.entries(pick(lastAsked, Object.keys(before))))
    if (!sameValue(value, before[name], shown[name])) delete effects.values[name];
  return effects;
}

/** `earlier` are the applied changes to the same record that the plan depends on, oldest first. */
export function compareBaseline(plan: PlannedChange, record: SiteRecord, earlier: Change[] = []): Comparison {
  const comparison: Comparison = { conflicts: [], spans: {}, edited: {} };
  const effects = sideEffects(earlier, plan);
  const isChecked = (name: string): boolean => plan.wholeForm === true || name in plan.after;
  const checked = (fields: Fields): Fields => pick(fields, Object.keys(fields).filter(isChecked));

  for (const [name, expected] of Object.entries({ ...checked(effects.values), ...plan.before })) {
    const present = record.values[name];
    const spans = plan.spans?.[name];
    if (plan.unset?.includes(name) && record.unset?.includes(name)) continue;
    if (spans) {
      const moved =
        typeof present === 'string' &&
        (rebaseSpans(expected as string, spans, present) ??
          (present === effects.values[name] && refindSpans(expected as string, spans, present)));
      if (moved) [comparison.spans[name], comparison.edited[name]] = [moved, applySpans(present, moved)];
      else comparison.conflicts.push(name);
    } else {
      const accepted = name in effects.values ? [expected, effects.values[name]] : [expected];
      const holds = present !== undefined && accepted.some((value) => sameValue(value, present, plan.shown[name]));
      if (!holds) comparison.conflicts.push(name);
    }
  }
  for (const [name, cell] of Object.entries({ ...plan.lossyBefore, ...checked(effects.cells) })) {
    if (name in record.cells && !(name in plan.before) && !sameValue(cell, record.cells[name]))
      comparison.conflicts.push(name);
  }
  return comparison;
}

/** The fields, among `names`, that somebody changed after the agent read them. */
export function changedSince(
  seen: Reading,
  record: SiteRecord,
  names: string[],
  shown: PlannedChange['shown'],
): string[] {
  return names.filter((name) => {
    const cellChanged = name in seen.cells && name in record.cells && !sameValue(seen.cells[name], record.cells[name]);
    if (!(name in seen.values && name in record.values)) return cellChanged;
    const present = record.values[name];
    // A list that was read later may have shown the present value in full.
    const listedInFull = name in seen.cells && sameValue(seen.cells[name], present);
    return !listedInFull && !sameValue(seen.values[name], present, shown[name]);
  });
}

export function presentValues(record: SiteRecord, names: string[]): Fields {
  return { ...pick(record.cells, names), ...pick(record.values, names) };
}

export function changedOnSite(title: string, fields: string[]): Problem {
  return new Problem(
    'stale',
    `Nothing was written: ${fields.join(', ')} of "${title}" changed on the site after it was read. Read the record again, and make the change on what is there now.`,
    { title, fields },
  );
}

export function goneFromSite(title: string): Problem {
  return new Problem(
    'record_gone',
    `Nothing was written: "${title}" has been deleted from the site, or is no longer open to this login.`,
    { title },
  );
}
