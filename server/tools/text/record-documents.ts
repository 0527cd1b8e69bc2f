import type { Field, PanelSchema, SiteRecord } from '../../sites/contract/panel.ts';
import { fieldsOf, isEmpty, textFields } from '../../sites/contract/values.ts';
import { type Document, readDocument } from '../../text/documents/document.ts';

export interface FieldDocument {
  field: Field;
  document: Document;
  /** Read from a table's cell, which may be cut or stripped, since the stored value cannot be had. */
  isDisplayOnly: boolean;
}

/** The fields that hold text, and those of which it is not known what they hold. */
export function documentsOf(schema: PanelSchema, { values, cells }: SiteRecord): FieldDocument[] {
  const unknown = fieldsOf(schema)
    .values()
    .filter(({ role }) => role === undefined);
  return [...new Set([...textFields(schema), ...unknown])].flatMap((field) => {
    const isDisplayOnly = !(field.name in values);
    const value = (isDisplayOnly ? cells : values)[field.name];
    return isEmpty(value) ? [] : { field, document: readDocument(value, field.role), isDisplayOnly };
  });
}
