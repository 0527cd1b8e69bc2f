import { asText, pick } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { Outcome, RecordRequest, SendGuard } from '../../contract/operation.ts';
import type { Fields, Panel } from '../../contract/panel.ts';
import { unsent } from '../../http/failures.ts';
import { clearedIfUnsent, goesByTable } from './forecast.ts';
import type { Gateway, Target } from '../gateway.ts';
import type { KnownPanels } from '../schema/known-panels.ts';
import { toFormEntry } from '../records/values.ts';
import { formFields } from '../schema/schema.ts';

const GUARDED_LENGTH = 2000;

export function send(
  gateway: Gateway,
  panels: KnownPanels,
  request: RecordRequest,
  guard: SendGuard | undefined,
): Promise<Outcome> {
  return dispatch(gateway, panels, request, guard).catch(unsent);
}

async function dispatch(
  gateway: Gateway,
  panels: KnownPanels,
  { panel, operation, record }: RecordRequest,
  guard: SendGuard | undefined,
): Promise<Outcome> {
  if (operation.kind === 'insert')
    return gateway.save({ panel, id: undefined, guard }, formValues(panel, operation.fields));
  const target = { panel, id: operation.id, guard };
  if (operation.kind === 'action') return gateway.press(target, operation.action);
  if (operation.kind === 'delete') return gateway.remove(target);
  if (!operation.allowShrink) refuseShrinking(record?.values ?? {}, operation.fields);
  if (goesByTable(panel, operation)) return setColumns(gateway, target, operation.fields);

  await panels.requireSameForm(panel);
  const names = clearedIfUnsent(panel, operation.fields, gateway.keepsUnsentFields).map((field) => field.name);
  const kept = Object.entries(pick(record?.values ?? {}, names)).filter(([, value]) => value !== null);
  return gateway.save(
    target,
    formValues(panel, { ...Object.fromEntries(kept), ...operation.fields }),
    operation.allowShrink,
  );
}

/** WIZZO's own guard, which stands in its `save_record` and not in the panels or their tables. */
function refuseShrinking(present: Fields, written: Fields): void {
  for (const [field, value] of Object.entries(written)) {
    const before = asText(present[field]).length;
    if (before > GUARDED_LENGTH && asText(value).length < before / 2) {
      const message = `"${field}" would shrink to less than half of its ${before} characters. If that is meant, send allow_shrink: true.`;
      throw new Problem('would_shrink', message, { field, before });
    }
  }
}

function formValues(panel: Panel, fields: Fields): Fields {
  return Object.fromEntries(
    Object.entries(fields).map(([name, value]) => {
      const field = formFields(panel).find((each) => each.name === name);
      return field ? toFormEntry(field, value) : [name, value];
    }),
  );
}

/** A table takes one cell at a time, so a failure after the first leaves the change half made. */
async function setColumns(gateway: Gateway, target: Target, fields: Fields): Promise<Outcome> {
  const saved: string[] = [];
  let outcome: Outcome = { state: 'done' };
  for (const [field, value] of Object.entries(fields)) {
    outcome = await gateway
      .setColumn(saved.length === 0 ? target : { ...target, guard: undefined }, field, value ?? '')
      .catch(unsent);
    if (outcome.state === 'done') saved.push(field);
    else if ('problem' in outcome) {
      if (saved.length === 0) return outcome;
      const message = `The site saved ${saved.join(', ')}, but then "${field}" failed. ${outcome.problem.message}`;
      return {
        state: outcome.state === 'unknown' ? 'unknown' : 'errored',
        problem: new Problem('partly_saved', message, { saved, field }),
      };
    }
  }
  return outcome.state === 'done' ? { ...outcome, id: target.id, mode: 'update' } : outcome;
}
