import type { Database } from '../database/database.ts';
import type { Row } from '../database/engine.ts';
import { text, type Values } from '../php.ts';
import {
  inputsOf,
  refusal,
  reply,
  type Field,
  type Options,
  type Panel,
  type PanelReply,
  type PanelRequest,
} from './definition.ts';
import { editGallery, faultOf, optionsOf, storedValue, widgetItems } from './fields.ts';

async function describeField(db: Database, field: Field): Promise<Values> {
  return {
    name: field.name,
    title: field.title,
    type: field.type,
    required: field.required ?? false,
    options: await optionsOf(db, field),
    fields: field.fields && (await Promise.all(field.fields.map((part) => describeField(db, part)))),
  };
}

export async function createRecord(db: Database, panel: Panel, table: string, values: Row): Promise<number> {
  const id = await db.insert(table, { ...values, date_created: await db.time() });
  await panel.afterCreate?.(db, id);
  return id;
}

/** The fields that this post writes. As in a browser, one that was left out counts as emptied. */
function postedValues(panel: Panel, params: Values): [Field, string][] {
  return inputsOf(panel).flatMap((field): [Field, string][] => {
    const posted = field.type === 'file' ? (params[`${field.name}_sid`] ?? params[field.name]) : params[field.name];
    const keepsValue = field.type === 'file' || field.type === 'gallery' || field.skipsAbsent;
    return posted === undefined && keepsValue ? [] : [[field, text(posted)]];
  });
}

async function save(db: Database, panel: Panel, table: string, request: PanelRequest): Promise<PanelReply> {
  if (!request.id && !panel.create) return refusal(400, 'Records cannot be added here');
  const posted = postedValues(panel, request.params);
  let values: Row = {};
  const faults: Options = {};
  for (const [field, value] of posted) {
    const fault = await faultOf(db, field, value);
    if (fault) faults[field.name] = fault;
    if (!field.relation) values[field.name] = storedValue(field, value);
  }
  Object.assign(faults, await panel.validate?.(db, values, request.id));
  if (Object.keys(faults).length > 0) {
    return reply({ errors: faults }, { 'AI-Form-Error': encodeURIComponent(JSON.stringify(faults)) });
  }

  values = (await panel.beforeSave?.(db, values)) ?? values;
  if (request.id) await db.update(table, request.id, values);
  const id = request.id || (await createRecord(db, panel, table, values));
  for (const [{ type, relation }, value] of posted) {
    if (!relation) continue;
    if (type === 'gallery') {
      await editGallery(db, relation, id, value);
      continue;
    }
    await db.query(`DELETE FROM ${relation} WHERE item_id = ?`, [id]);
    for (const item of widgetItems(value)) await db.insert(relation, { item_id: id, value: item });
  }
  return reply({ id }, { 'AI-New-ID': String(id) });
}

/** Undefined where the request is a browser's, which gets the HTML page. */
export async function serveForm(db: Database, panel: Panel, request: PanelRequest): Promise<PanelReply | undefined> {
  const { form, table } = panel;
  if (!form || !table) return undefined;
  const record = request.id ? await db.find(table.name, request.id) : {};
  if (!record || (!request.id && panel.create === 'create_then_edit')) return refusal(404, 'Record not found');
  const buttons = form.buttons.filter((button) => button.shownFor(record));

  if (request.purpose === 'Form-Discovery') {
    return reply({
      db_table: table.name,
      fields: await Promise.all(form.fields.map((field) => describeField(db, field))),
      actions: buttons.map(({ title, func }) => ({ title, func })),
    });
  }
  if (request.method !== 'POST') return undefined;
  if (request.params.form_action !== undefined) {
    const button = buttons.find(({ func }) => func === request.params.form_action);
    if (!button || !request.id) return refusal(400, 'The record has no such button');
    await db.update(table.name, request.id, button.sets);
    return reply({ action_result: true });
  }
  return request.purpose === 'Form-Insert' ? save(db, panel, table.name, request) : undefined;
}
