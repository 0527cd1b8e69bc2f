import type { Row } from '../database/engine.ts';
import { characters, decodeJson, integer, isObject, text, type Values } from '../php.ts';
import { createdRow, discoverForm, jsonOf, loopback, type FieldJson } from './loopback.ts';
import { ToolError, type Caller, type Tool } from './tool.ts';

const SHRINK_GUARD_CHARACTERS = 2000;
const NOT_SCALAR = new Set(['file', 'gallery', 'custom']);

function guardShrinking(sent: Values, stored: Row): void {
  for (const [field, value] of Object.entries(sent)) {
    const before = characters(text(stored[field])).length;
    const after = characters(text(value)).length;
    if (before > SHRINK_GUARD_CHARACTERS && after < before / 2) {
      throw new ToolError(
        `${field} would shrink from ${before} to ${after} characters. Send allow_shrink: true if that is meant`,
      );
    }
  }
}

function postedNames({ name, type }: FieldJson): string[] {
  return type === 'file' ? [name, `${name}_sid`] : [name];
}

async function run(caller: Caller, input: Values): Promise<Values> {
  const fields = typeof input.fields === 'string' ? decodeJson(input.fields) : input.fields;
  if (!isObject(fields)) throw new ToolError('fields must be an object, or a valid JSON string of one');
  const id = integer(input.id);
  const { form, page, createsFirst } = await discoverForm(caller, input, id);
  const inputs = form.fields.flatMap((field) => field.fields ?? field);
  const known = new Set(inputs.flatMap(postedNames));
  const unknown = Object.keys(fields).filter((name) => !known.has(name));
  const posted: Values = {};
  for (const name of known) if (name in fields) posted[name] = text(fields[name]);

  const stored = (id && (await caller.db.find(form.db_table, id))) || {};
  if (input.allow_shrink !== true) guardShrinking(posted, stored);
  for (const { name, type } of inputs) if (!NOT_SCALAR.has(type)) posted[name] ??= text(stored[name]);

  const insertPage = { page: text(input.form_page) || 'insert' };
  const created = !id && createsFirst ? createdRow(await loopback(caller, input, insertPage)) : undefined;
  const reply = await loopback(caller, input, {
    page,
    id: created?.id ?? id,
    method: 'POST',
    purpose: 'Form-Insert',
    params: posted,
  });
  const { errors } = jsonOf(reply);
  if (errors) {
    if (created) await caller.db.remove(form.db_table, created.id);
    throw new ToolError('The form did not pass validation', {
      validation_errors: errors,
      required_but_empty: inputs
        .filter(({ name, required }) => required && !text(posted[name]).trim())
        .map(({ name }) => name),
      unknown_fields: unknown,
    });
  }
  return {
    id: Number(reply.headers['AI-New-ID']),
    mode: id ? 'update' : created ? 'create_then_edit' : 'insert',
    ...(unknown.length > 0 && { unknown_fields: unknown }),
  };
}

export const saveRecord: Tool = {
  name: 'save_record',
  description: "Adds a record, or with id updates one, through the panel's form.",
  input: {
    panel: 'string',
    fields: 'any',
    id: 'integer',
    form_page: 'string',
    params: 'object',
    allow_shrink: 'boolean',
  },
  required: ['panel', 'fields'],
  write: 'queued',
  run,
};
