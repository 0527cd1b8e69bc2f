import { isObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import type { Fields, PanelSchema } from '../../sites/contract/panel.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import type { ListEdit, PlannedChange } from '../model/change.ts';
import { editedList, shapeOf } from '../model/merge-field.ts';

/** Takes each `{add, remove}` out of checked fields, and leaves there the list that it makes of the record's values. */
export function takeListEdits(
  schema: PanelSchema,
  fields: Fields,
  values: Fields,
  wasRead: boolean,
): PlannedChange['listEdits'] {
  const edits: Record<string, ListEdit> = {};
  for (const [name, value] of Object.entries(fields)) {
    if (shapeOf(fieldsOf(schema).get(name)) !== 'set' || !isObject(value)) continue;
    if (wasRead && !(name in values)) {
      throw new Problem(
        'validation_failed',
        `Nothing was saved: this connection cannot read what "${name}" holds, so it cannot add to it or remove from it. Send the whole new list.`,
        { validation_errors: { [name]: 'takes the whole new list' }, required_but_empty: [], unknown_fields: [] },
      );
    }
    edits[name] = value as ListEdit;
    fields[name] = editedList(values[name], edits[name]);
  }
  return Object.keys(edits).length > 0 ? edits : undefined;
}
