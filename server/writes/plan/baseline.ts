import type { Reading } from '../../agents/readings.ts';
import { type Json, pick } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, SiteRecord } from '../../sites/contract/panel.ts';
import { lettersOf, sameValue } from '../../sites/contract/values.ts';
import type { Change, PlannedChange } from '../model/change.ts';
import { hasTicked } from '../model/counters.ts';
import { editedInPart, isEditedInPart, mergeField } from '../model/merge-field.ts';

export interface Comparison {
  /** Fields that no longer hold what the plan was made on. */
  conflicts: string[];
  /** What the fields that it edits in part come to on the present record. */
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
      isEditedInPart(plan, name) &&
      ![plan.before[name], effects.values[name]].some((value) =>
        sameValue(value, result.before?.[name], plan.shown[name]),
      );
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

/** The edit on a text that only the site has tidied since, which may have touched the same paragraphs. */
function editedOnTidied({ shown, before, after }: PlannedChange, name: string, tidied: Json): Json | undefined {
  const merged = mergeField(shown[name], { base: before[name] ?? null, ours: after[name] ?? null, theirs: tidied });
  return merged.isResolved ? merged.value : undefined;
}

/** A counter that the plan does not write is nobody's edit. */
function isTick(plan: PlannedChange, record: SiteRecord, name: string, was: Json | undefined): boolean {
  return !(name in plan.after) && hasTicked(plan.shown[name], was, record.values[name] ?? record.cells[name], record);
}

/** `earlier` are the applied changes to the same record that the plan depends on, oldest first. */
export function compareBaseline(plan: PlannedChange, record: SiteRecord, earlier: Change[] = []): Comparison {
  const comparison: Comparison = { conflicts: [], edited: {} };
  const effects = sideEffects(earlier, plan);
  const isChecked = (name: string): boolean => plan.wholeForm === true || name in plan.after;
  const checked = (fields: Fields): Fields => pick(fields, Object.keys(fields).filter(isChecked));
  const listsAlone = Object.fromEntries(Object.keys(plan.listEdits ?? {}).map((name) => [name, []]));

  for (const [name, expected] of Object.entries({ ...listsAlone, ...checked(effects.values), ...plan.before })) {
    const present = record.values[name];
    if (plan.unset?.includes(name) && record.unset?.includes(name)) continue;
    if (isEditedInPart(plan, name)) {
      const isTidied = present !== undefined && present === effects.values[name];
      const edited = editedInPart(plan, name, present) ?? (isTidied ? editedOnTidied(plan, name, present) : undefined);
      if (edited === undefined) comparison.conflicts.push(name);
      else comparison.edited[name] = edited;
    } else {
      const accepted = name in effects.values ? [expected, effects.values[name]] : [expected];
      const holds = present !== undefined && accepted.some((value) => sameValue(value, present, plan.shown[name]));
      if (!holds && !isTick(plan, record, name, expected)) comparison.conflicts.push(name);
    }
  }
  for (const [name, cell] of Object.entries({ ...plan.lossyBefore, ...checked(effects.cells) })) {
    const differs = name in record.cells && !(name in plan.before) && !sameValue(cell, record.cells[name]);
    if (differs && !isTick(plan, record, name, cell)) comparison.conflicts.push(name);
  }
  return comparison;
}

/** The fields, among `names`, that somebody changed after the agent read them. */
export function changedSince(seen: Reading, record: SiteRecord, names: string[], plan: PlannedChange): string[] {
  return names.filter((name) => {
    if (plan.listEdits?.[name] || isTick(plan, record, name, seen.values[name] ?? seen.cells[name])) return false;
    const cellChanged = name in seen.cells && name in record.cells && !sameValue(seen.cells[name], record.cells[name]);
    if (!(name in seen.values && name in record.values)) return cellChanged;
    const present = record.values[name];
    // A list that was read later may have shown the present value in full.
    const listedInFull = name in seen.cells && sameValue(seen.cells[name], present);
    return !listedInFull && !sameValue(seen.values[name], present, plan.shown[name]);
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
