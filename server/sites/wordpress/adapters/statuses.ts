import type { Caution, Forecast, RecordOperation, RecordRequest } from '../../contract/operation.ts';
import type { Fields, SiteRecord } from '../../contract/panel.ts';

/** A button that moves a record from one of some statuses to another. */
export type StatusAction = { title: string; status: string; from: string[] };

/** Those open to a record; all where its status is not known. */
export function actionsFrom(actions: StatusAction[] | undefined, status: unknown): StatusAction[] {
  return (actions ?? []).filter(({ from }) => typeof status !== 'string' || from.includes(status));
}

/** None for a button or a deletion. */
export function fieldsWritten(operation: RecordOperation): Fields {
  return 'fields' in operation ? operation.fields : {};
}

/** The values that a save or a button sets. */
export function valuesSet({ operation, effects }: Forecast): Fields {
  return { ...effects, ...fieldsWritten(operation) };
}

export function publishingCautions(draft: Forecast, record: SiteRecord | undefined, publicStatus: string): Caution[] {
  const goesPublic = valuesSet(draft).status === publicStatus && record?.values.status !== publicStatus;
  return goesPublic ? [{ code: 'publishes', message: 'This makes it visible to everyone on the site.' }] : [];
}

/** Undoing a restore writes the status "trash", which WordPress takes only as a deletion. */
export function isDeletion({ operation, record }: RecordRequest): boolean {
  return (
    operation.kind === 'delete' ||
    (operation.kind === 'update' && operation.fields.status === 'trash' && !record?.trashed)
  );
}
