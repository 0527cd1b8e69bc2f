import { asText, isObject, type Json, type JsonObject } from '../../../common/json.ts';
import type { Role } from '../../../text/role.ts';
import type { Column, Field, Panel, PanelAddress, PanelSchema, PanelSummary, FieldType } from '../../contract/panel.ts';
import { ROLE_OF_TYPE } from '../../contract/roles.ts';
import { FIELD_NAMES, fieldTypeOf, KEYS, referencedPanels, wrongGuess, textRoleOf } from '../guesses.ts';
import { pageFieldsOf } from './page-fields.ts';
import { entriesOf, first, firstText, isOn, listIn, toId } from '../shapes.ts';

/** Cached with a panel's schema. */
export type PanelNotes = {
  /** The database table, where the site names it. */
  statedTable?: string;
  /** Widgets that the site says it keeps when a save leaves them out. */
  keptWidgets?: string[];
  /** The column type of each field that has a column. */
  columnTypes?: Record<string, string>;
  /** By panels: the page that shows an existing record's form. */
  editPage?: string;
};

export function notesOf(panel: Panel): PanelNotes {
  return panel.schema.driverNotes ?? {};
}

export function formFields(panel: Panel): Field[] {
  return panel.schema.form?.fields ?? [];
}

/** Enough of a panel to list its rows without describing it, which may make a record. */
export function undescribed(name: string): Panel {
  return { address: { panel: name }, schema: { collection: name, table: null, form: null } };
}

export function readPanelList(answer: Json): PanelSummary[] {
  const panels = listIn(answer, KEYS.panels);
  const named = panels?.flatMap((panel) => {
    const name = firstText(panel, KEYS.panelName);
    const { name: _name, title: _title, ...details } = panel;
    return name ? [{ name, title: firstText(panel, KEYS.label) ?? name, details }] : [];
  });
  if (!named || (named.length === 0 && panels?.length))
    throw wrongGuess('panel_list', 'no panel names were found in it');
  return named;
}

export function namedEntries(list: Json | undefined): [name: string, item: JsonObject][] {
  return entriesOf(list).flatMap(([key, item]): [string, JsonObject][] => {
    const name = firstText(item, KEYS.fieldName) ?? key;
    return name && isObject(item) ? [[name, item]] : [];
  });
}

export function readOptions(owner: JsonObject): NonNullable<Field['options']> {
  // PHP writes the keys 0, 1, 2... as a plain list.
  return entriesOf(first(owner, KEYS.options)).map(([key, option], position) => ({
    value: toId(first(option, KEYS.optionValue) ?? key ?? position),
    label: firstText(option, KEYS.label) ?? asText(option),
  }));
}

export function readButtons(form: Json | undefined): { title: string; run?: string }[] {
  return entriesOf(first(form, KEYS.buttons))
    .map(([, button]) => ({
      title: firstText(button, KEYS.label) ?? asText(button),
      run: firstText(button, KEYS.buttonFunction),
    }))
    .filter((button) => button.title);
}

function roleOf(name: string, type: FieldType, siteType: string): Role | undefined {
  if (type === 'widget') return 'document';
  if (type !== 'text') return ROLE_OF_TYPE[type];
  if (FIELD_NAMES.identifier.test(name)) return 'identifier';
  return FIELD_NAMES.address.test(name) ? 'address' : textRoleOf(siteType);
}

function readTable(table: JsonObject): NonNullable<PanelSchema['table']> {
  const columns = namedEntries(first(table, KEYS.columns)).map(([name, column]): Column => ({
    name,
    label: firstText(column, KEYS.label) ?? name,
    editable: isOn(column.editable),
    role: readOptions(column).length > 0 ? 'choice' : roleOf(name, 'text', 'text'),
  }));
  if (columns.length === 0) throw wrongGuess('table_shape', 'no columns were found in it');
  return { id: firstText(table, ['tblID']), columns, canDelete: isOn(table.has_delete) };
}

/** The parts of a compound field take its place. */
function flatten(list: Json | undefined, partOf?: string): [name: string, item: JsonObject, partOf?: string][] {
  return namedEntries(list).flatMap(([name, item]): ReturnType<typeof flatten> => {
    const parts = flatten(first(item, KEYS.parts), name);
    return parts.length > 0 ? parts : [[name, item, partOf]];
  });
}

function readField(name: string, item: JsonObject, panelNames: string[]): Field {
  const siteType = firstText(item, KEYS.fieldType) ?? '';
  const single = fieldTypeOf(siteType);
  const type = single !== 'gallery' && isOn(first(item, KEYS.multiple)) ? 'widget' : single;
  const field: Field = { name, label: firstText(item, KEYS.label) ?? name, type, role: roleOf(name, single, siteType) };
  if (type === 'file') field.aliases = [`${name}_sid`];
  if (isOn(first(item, KEYS.required))) field.required = true;
  if (isOn(first(item, KEYS.readOnly))) field.readOnly = true;
  if (FIELD_NAMES.publishing.test(name)) field.publishes = true;
  if (FIELD_NAMES.siteManaged.test(name)) field.siteManaged = true;
  if (type === 'date') field.hint = "YYYY-MM-DD or YYYY-MM-DD HH:MM:SS, in the site's own time";
  if (type !== 'select') return field;

  const options = readOptions(item);
  if (options.length > 0) field.options = options;
  const references = referencedPanels(name).find((panel) => panelNames.includes(panel));
  return references ? { ...field, type: 'reference', role: 'record', references } : field;
}

/** Translates the answer of `panel_schema`. */
export function readSchema(address: PanelAddress, answer: JsonObject, panelNames: string[]): PanelSchema {
  const { table = null, form = null } = answer;
  const tableError = firstText(answer, ['table_error']);
  const formError = firstText(answer, ['form_error']);
  if (!isObject(table) && !isObject(form) && !tableError && !formError) {
    throw wrongGuess('table_shape', 'the answer holds neither a table nor a form');
  }
  const items = flatten(first(form, KEYS.fields));
  if (isObject(form) && items.length === 0) throw wrongGuess('form_shape', 'no fields were found in it');

  const fields = items.map(([name, item, partOf]) => ({ ...readField(name, item, panelNames), partOf }));
  const statedTable = firstText(table, KEYS.databaseTable) ?? firstText(form, KEYS.databaseTable);
  const notes: PanelNotes = {
    statedTable,
    keptWidgets: items.filter(([, item]) => isOn(first(item, KEYS.keptWhenAbsent))).map(([name]) => name),
    editPage: firstText(answer, ['edit_page']),
  };
  return {
    collection: statedTable ?? [address.panel, address.page].filter(Boolean).join('/'),
    table: isObject(table) ? readTable(table) : null,
    tableError,
    form: isObject(form) ? { fields, actions: readButtons(form).map((button) => button.title) } : null,
    formError,
    formMode: firstText(answer, ['form_mode']),
    formNote: firstText(answer, ['form_note']),
    pageFields: pageFieldsOf(fields),
    native: { table, form },
    driverNotes: notes,
  };
}
