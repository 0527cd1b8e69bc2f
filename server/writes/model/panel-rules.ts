import { Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import type { Panel, PanelSchema } from '../../sites/contract/panel.ts';

export function requireForm({ address, schema }: Panel): PanelSchema {
  if (schema.form) return schema;
  const reason = schema.formError ? ` (${schema.formError})` : '';
  throw new Problem(
    'no_form',
    `"${address.panel}" has no form that can be used${reason}. panel_schema shows what the panel offers.`,
  );
}

export function requireTable({ address, schema }: Panel): NonNullable<PanelSchema['table']> {
  if (schema.table) return schema.table;
  const reason = schema.tableError ? ` (${schema.tableError})` : '';
  throw new Problem(
    'no_table',
    `"${address.panel}" has no table that can be used${reason}. Pick another panel from list_panels.`,
  );
}

export function requireEditable(panel: Panel, names: string[]): PanelSchema {
  const { columns } = requireTable(panel);
  const editable = columns.filter((column) => column.editable).map((column) => column.name);
  const refused = names.find((name) => !editable.includes(name));
  if (refused === undefined) return panel.schema;
  const inForm = panel.schema.form?.fields.some((field) => field.name === refused && !field.readOnly);
  if (!inForm && !columns.some((column) => column.name === refused))
    throw unknownName('column', refused, editable, ' that can be edited');
  const advice = inForm ? 'Use save_record for it.' : 'The site does not let it be changed.';
  throw new Problem('not_editable', `"${refused}" cannot be edited in the table. ${advice}`, { editable });
}

export function requireDeletable(panel: Panel): void {
  if (requireTable(panel).canDelete) return;
  throw new Problem(
    'delete_not_allowed',
    `"${panel.address.panel}" does not allow deleting. Unpublish the record instead, or ask the admin.`,
  );
}
