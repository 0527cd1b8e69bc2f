import type { Json } from '../../common/json.ts';
import type { SiteRecord } from '../../sites/contract/panel.ts';
import type { PlannedChange, ShownField } from './change.ts';

/** The count in a field that could be a counter: a whole number, or none yet, that is no price, id, position or choice. */
function countIn(field: ShownField | undefined, value: Json | undefined): number | undefined {
  const isFree = field?.role === undefined || field.role === 'prose' || field.role === 'document';
  if (!isFree || (field?.type !== 'number' && field?.type !== 'text') || field.multiple) return undefined;
  if (value === null || value === '') return 0;
  const isWhole = (typeof value === 'number' || typeof value === 'string') && /^(0|[1-9]\d{0,8})$/.test(String(value));
  return isWhole ? Number(value) : undefined;
}

/** A count that has only risen, as a view counter does with each visit, is neither a colleague's edit nor damage. */
export function hasTicked(
  field: ShownField | undefined,
  was: Json | undefined,
  is: Json | undefined,
  { title }: Pick<SiteRecord, 'title'>,
): boolean {
  const [from, to] = [countIn(field, was), countIn(field, is)];
  return from !== undefined && to !== undefined && to > from && String(to) !== title;
}

/** The plan without the counts that it only read, which differ from one look at the record to the next. */
export function withoutCounts(plan: PlannedChange): PlannedChange {
  const kept = (fields: PlannedChange['before']): PlannedChange['before'] =>
    Object.fromEntries(
      Object.entries(fields).filter(
        ([name, value]) => name in plan.after || value === plan.title || countIn(plan.shown[name], value) === undefined,
      ),
    );
  return { ...plan, before: kept(plan.before), lossyBefore: kept(plan.lossyBefore) };
}
