import { asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { unknownName } from '../../../common/input/suggest.ts';
import type { Caution, Forecast, RecordRequest } from '../../contract/operation.ts';
import type { Fields, SiteRecord } from '../../contract/panel.ts';
import { fieldsOf } from '../../contract/values.ts';
import { adaptersOf, ownerOf } from '../adapters/index.ts';
import { actionsFrom, valuesSet } from '../adapters/statuses.ts';
import { type Shape, shapeOf } from '../schema/shape.ts';
import { removedMarkup } from './html-filter.ts';
import { spelt } from './spelling.ts';

const MAX_NAMED_LOSSES = 8;

function speltFields(request: RecordRequest, given: Fields): Fields {
  const { panel, record } = request;
  const shape = shapeOf(panel);
  const form = fieldsOf(panel.schema);
  const accepted = adaptersOf(shape).reduce((fields, adapter) => adapter.accept?.(fields, request) ?? fields, given);
  return Object.fromEntries(
    Object.entries(accepted).map(([name, value]) => {
      const field = form.get(name);
      if (!field) throw unknownName('field', name, [...form.keys()]);
      return [name, value === record?.values[name] ? value : spelt(shape, field, value)];
    }),
  );
}

/** Every save filters the whole record again, also the fields that it does not name. */
function filterCautions(shape: Shape, values: Fields): Caution[] {
  const losses = Object.entries(shape.filtered)
    .map(([field, rules]) => ({ field, lost: removedMarkup(asText(values[field]), rules) }))
    .filter(({ lost }) => lost.length > 0);
  if (losses.length === 0) return [];
  const fields = losses.map(({ field }) => field);
  const detail = [...new Set(losses.flatMap(({ lost }) => lost))].slice(0, MAX_NAMED_LOSSES).join(', ');
  const message = `When this user saves, WordPress may remove HTML that it does not allow (${detail}) from ${fields.join(', ')}. Undo cannot bring it back.`;
  return [{ code: 'fields_at_risk', message, fields, detail }];
}

export function statusOfAction(shape: Shape, title: string, record: SiteRecord | undefined): string {
  const open = actionsFrom(ownerOf(shape).actions, record?.values.status);
  const action = open.find((one) => one.title.toLowerCase() === title.toLowerCase());
  if (!action)
    throw unknownName(
      'action',
      title,
      open.map((one) => one.title),
      ' for this record',
    );
  return action.status;
}

function firstDraft(request: RecordRequest): Forecast {
  const { panel, operation, record } = request;
  const shape = shapeOf(panel);
  if (operation.kind === 'action')
    return { operation, effects: { status: statusOfAction(shape, operation.action, record) }, cautions: [] };
  if (operation.kind === 'delete') {
    if (!record?.trashed) return { operation, toTrash: ownerOf(shape).trash !== undefined, cautions: [] };
    throw new Problem('already_trashed', 'It is in the trash already. Only WordPress itself empties that.');
  }
  // An undo may put back what a record lost while it lay in the trash.
  if (request.origin && record?.values.status === 'trash' && operation.fields.status === undefined)
    throw new Problem('in_trash', 'It is in the trash. If it is wanted again, press Restore with form_action first.');
  return { operation: { ...operation, fields: speltFields(request, operation.fields) }, cautions: [] };
}

export function forecast(request: RecordRequest, now: number): Forecast {
  const shape = shapeOf(request.panel);
  const draft = firstDraft(request);
  for (const adapter of adaptersOf(shape)) adapter.forecast?.(draft, request, now);
  if (draft.operation.kind !== 'delete' || ownerOf(shape).trash === 'saves')
    draft.cautions.push(...filterCautions(shape, { ...request.record?.values, ...valuesSet(draft) }));
  return draft;
}
