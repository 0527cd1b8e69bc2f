import { isObject, type Json } from '../../common/json.ts';
import type { Operation } from '../../sites/contract/operation.ts';
import type { Fields, FieldType, RecordId } from '../../sites/contract/panel.ts';
import type { PlannedChange } from './change.ts';

/** Ids of dry runs lie between these two, and those of queued inserts below the second, so they never meet. */
export const FIRST_SIMULATED_ID = -1000;
export const FIRST_PLACEHOLDER = -1_000_001;

/** Its own type, so that an id that is not one of these may still be a number. */
type NegativeId = number & { readonly negative: true };

const HOLDS_IDS: readonly FieldType[] = ['reference', 'file', 'gallery', 'select', 'widget'];

export function isPlaceholder(id: unknown): id is NegativeId {
  return typeof id === 'number' && id <= FIRST_PLACEHOLDER;
}

export function isSimulatedId(id: unknown): id is NegativeId {
  return typeof id === 'number' && id <= FIRST_SIMULATED_ID && id > FIRST_PLACEHOLDER;
}

export function holdsIds(type: FieldType | undefined): boolean {
  return type !== undefined && HOLDS_IDS.includes(type);
}

/** A whole number however it was typed, and otherwise the text itself. */
export function toRecordId(id: RecordId): RecordId {
  return typeof id === 'string' && /^-?[1-9]\d{0,14}$/.test(id) ? Number(id) : id;
}

export function mapIds(value: Json, replace: (id: RecordId) => RecordId): Json {
  if (Array.isArray(value)) return value.map((item) => mapIds(item, replace));
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapIds(item ?? null, replace)]));
  return typeof value === 'number' || typeof value === 'string' ? replace(value) : value;
}

export function idsIn(value: Json | undefined): RecordId[] {
  const ids: RecordId[] = [];
  mapIds(value ?? null, (id) => (ids.push(id), id));
  return ids;
}

/** The plan with its placeholders replaced, only where an id belongs. */
export function withIds(plan: PlannedChange, resolve: (placeholder: number) => RecordId): PlannedChange {
  const replace = (id: RecordId): RecordId => (isPlaceholder(id) ? resolve(id) : id);
  const inFields = (fields: Fields): Fields =>
    Object.fromEntries(
      Object.entries(fields).map(([name, value]) => [
        name,
        holdsIds(plan.shown[name]?.type) ? mapIds(value, replace) : value,
      ]),
    );
  const operation: Operation = { ...plan.operation };
  if ('id' in operation) operation.id = replace(operation.id);
  if ('fields' in operation) operation.fields = inFields(operation.fields);
  const listEdits = plan.listEdits && (inFields(plan.listEdits) as typeof plan.listEdits);
  return { ...plan, operation, listEdits, before: inFields(plan.before), after: inFields(plan.after) };
}

export function placeholdersIn(plan: PlannedChange): number[] {
  const found = new Set<number>();
  withIds(plan, (placeholder) => (found.add(placeholder), placeholder));
  return [...found];
}
