import { asObject, type Json, type JsonObject } from '../../../../../common/json.ts';
import type { GalleryEdit, Panel } from '../../../../contract/panel.ts';
import { editedGallery, isEmpty, sameValue } from '../../../../contract/values.ts';
import { shapeOf } from '../../../schema/shape.ts';
import { invalidValue } from '../../../writing/spelling.ts';
import type { Adapter } from '../../adapter.ts';
import { findFields, formField } from './acf-fields.ts';
import { hiddenGroups } from './hidden-groups.ts';
import { isSingle, kindOf, sendable, tidied } from './values.ts';

function schemasOf(panel: Panel): { key: string; name: string; schema: JsonObject }[] {
  return Object.entries(shapeOf(panel).facts.acf ?? {}).map(([key, schema]) => ({
    key,
    name: `acf.${key}`,
    schema: asObject(schema),
  }));
}

/** Radio buttons: WordPress takes no value for them but one of their choices, and would refuse the whole write. */
const isFinal = (schema: JsonObject): boolean => schema.enum !== undefined;

function isReordered(from: Json | undefined, to: Json | undefined): boolean {
  return sameValue(from, to, { type: 'reference', multiple: true }) && !sameValue(from, to);
}

/** The fields of Advanced Custom Fields and Secure Custom Fields, such as `acf.phone`. */
export const acf: Adapter = {
  name: 'acf',
  joins: (_resource, _site, properties) => 'acf' in properties,
  unreachable: hiddenGroups,

  async describe(draft, { api, site, properties }) {
    const { shape } = draft;
    const found = await findFields(api, site, shape, properties);
    draft.fields = draft.fields.filter(({ name }) => name !== 'acf');
    draft.fields.push(...[...found].map(([key, field]) => formField(key, field)));
    shape.readFields = [...shape.readFields.filter((name) => name !== 'acf'), ...(found.size > 0 ? ['acf'] : [])];
    shape.facts.acf = Object.fromEntries([...found].map(([key, { schema }]) => [key, schema]));
  },

  read({ values }, row, panel) {
    for (const { key, name, schema } of schemasOf(panel)) {
      const value = asObject(row.acf)[key];
      if (value !== undefined) values[name] = tidied(value, schema);
    }
  },

  accept(fields, { panel }) {
    const given = schemasOf(panel).filter(({ name, schema }) => name in fields && kindOf(schema) !== 'gallery');
    return { ...fields, ...Object.fromEntries(given.map(({ name, schema }) => [name, tidied(fields[name]!, schema)])) };
  },

  forecast({ operation, cautions }, { panel, record }) {
    // A record that is yet to be made or read has no link, and any field may turn out to be its own.
    if (operation.kind !== 'update' || !record?.link) return;
    for (const { name, schema } of schemasOf(panel).filter((field) => field.name in operation.fields)) {
      if (!(name in record.values)) throw invalidValue(name, 'belongs to a field group that this record does not have');
      if (isFinal(schema) && isEmpty(record.values[name]) && !isEmpty(operation.fields[name]))
        cautions.push({ code: 'partly_undoable', message: `Undo cannot empty ${name} again.`, fields: [name] });
      // Lists are compared as sets, so neither the review nor undo would see it.
      if (
        kindOf(schema) === 'relation' &&
        !isSingle(schema) &&
        isReordered(record.values[name], operation.fields[name])
      )
        throw invalidValue(name, "would only change its order, which is done in WordPress's admin");
    }
  },

  write([call], { panel, record }) {
    if (!call.body.acf) return;
    // As a plugin's call, it goes in no batch, where ACF would store values without checking them.
    call.idIn = (answer) => asObject(answer).id;
    const sent = asObject(call.body.acf);
    for (const { key, name, schema } of schemasOf(panel)) {
      const [given, stored] = [sent[key], record?.values[name]];
      const isEdit = given !== undefined && kindOf(schema) === 'gallery';
      const value = isEdit ? editedGallery(stored, given as GalleryEdit) : given;
      if (value !== undefined) sent[key] = isFinal(schema) && isEmpty(value) ? undefined : sendable(value, schema);
      // ACF refuses any write of its fields that leaves out a required one.
      else if (schema.required === true) sent[key] = sendable(stored ?? null, schema);
    }
  },
};
