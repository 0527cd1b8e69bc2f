import type { Forecast, RecordRequest } from '../../contract/operation.ts';
import type { Field, Fields, Panel, SiteRecord } from '../../contract/panel.ts';
import { fieldsOf } from '../../contract/values.ts';
import { asStored } from '../records/values.ts';
import { formFields, notesOf } from '../schema/schema.ts';

/** The fields that saving the form would empty, unless they are sent along. */
export function clearedIfUnsent(panel: Panel, written: Fields, keepsUnsentFields: boolean): Field[] {
  const { keptWidgets = [] } = notesOf(panel);
  return formFields(panel).filter((field) => {
    if (Object.hasOwn(written, field.name) || field.type === 'gallery' || field.type === 'file') return false;
    return field.type === 'widget' ? !keptWidgets.includes(field.name) : !keepsUnsentFields;
  });
}

/** A table edits one cell in place. A field that only the table has can be saved in no other way. */
export function goesByTable(panel: Panel, { tool, fields }: { tool?: string; fields: Fields }): boolean {
  const inForm = (name: string): boolean => formFields(panel).some((field) => field.name === name);
  return tool === 'set_field' || !Object.keys(fields).every(inForm);
}

export function forecast({ panel, operation, record }: RecordRequest, keepsUnsentFields: boolean): Forecast {
  if (operation.kind !== 'insert' && operation.kind !== 'update') return { operation, cautions: [] };
  const fields = spell(panel, operation.fields);
  if (operation.kind === 'insert' || goesByTable(panel, operation))
    return { operation: { ...operation, fields }, cautions: [] };

  // By panels nobody else measures an article that cannot be read, so replacing it blindly needs a person too.
  const unmeasured = formFields(panel).filter(
    ({ name, type }) => !keepsUnsentFields && !operation.allowShrink && type === 'html' && Object.hasOwn(fields, name),
  );
  const atRisk = [...clearedIfUnsent(panel, fields, keepsUnsentFields), ...unmeasured]
    .map((field) => field.name)
    .filter((name) => !canResend(panel, record, Number(operation.id) < 0, name));
  if (atRisk.length === 0) return { operation: { ...operation, fields }, cautions: [] };
  if (Object.keys(fields).every((name) => isEditableColumn(panel, name))) {
    return { operation: { ...operation, fields, tool: 'set_field' }, cautions: [] };
  }
  const message = `Saving this form may lose what is in ${atRisk.join(', ')}, which this connection cannot read, keep or bring back. Note their values on the site before approving.`;
  return { operation: { ...operation, fields }, cautions: [{ code: 'fields_at_risk', message, fields: atRisk }] };
}

function canResend(panel: Panel, record: SiteRecord | undefined, yetToBeInserted: boolean, name: string): boolean {
  return Object.hasOwn((yetToBeInserted ? notesOf(panel).columnTypes : record?.values) ?? {}, name);
}

function isEditableColumn(panel: Panel, name: string): boolean {
  const type = formFields(panel).find((field) => field.name === name)?.type;
  if (type === 'widget' || type === 'gallery' || type === 'file') return false;
  return panel.schema.table?.columns.some((column) => column.name === name && column.editable) ?? false;
}

function spell(panel: Panel, fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => {
      const field = fieldsOf(panel.schema).get(name);
      return [name, field ? asStored(field, value, notesOf(panel).columnTypes?.[name]) : value];
    }),
  );
}
