import { asText, isObject, type Json, type JsonObject } from '../../common/json.ts';
import { isCrash, isRefusal, Problem, toProblem } from '../../common/problem.ts';
import type { Outcome } from '../contract/operation.ts';
import { type Failure, notRun } from '../http/failures.ts';
import { KEYS, wrongGuess } from './guesses.ts';
import { first, firstText, isOn, toId } from './shapes.ts';

const MAX_REASON_LENGTH = 500;

/** A reviewer sees only the message, so the form's own words on each field belong in it. */
function withFaults(reason: string, errors: Json | undefined): string {
  const faults = Object.entries(isObject(errors) ? errors : {}).map(([field, fault]) => `${field}: ${asText(fault)}`);
  return faults.join('; ').slice(0, MAX_REASON_LENGTH) || reason;
}

export function refusal(siteReason: string, extra?: JsonObject): Failure {
  const reason = siteReason.slice(0, MAX_REASON_LENGTH);
  const problem =
    extra?.validation_errors || extra?.required_but_empty
      ? new Problem(
          'validation_failed',
          `The site's form refused the values (${withFaults(reason, extra.validation_errors)}). Correct them and try again.`,
          {
            required_but_empty: [],
            unknown_fields: [],
            ...extra,
            reason,
          },
        )
      : new Problem('refused_by_site', `The site refused: ${reason}`, { ...extra, reason });
  return { state: 'refused', problem };
}

/** The site's no, where nothing shows that it came before the save. */
export function lateRefusal(siteReason: string, extra?: JsonObject): Failure {
  return { state: 'errored', problem: refusal(siteReason, extra).problem };
}

export function crashed(siteReason: string): Failure {
  return { state: 'errored', problem: brokenOff(siteReason).problem };
}

export function brokenOff(siteReason: string): Failure {
  const reason = siteReason.slice(0, MAX_REASON_LENGTH);
  const message = `The site did not finish its answer (${reason}). If this was a change, look on the site to see whether it was made.`;
  return { state: 'unknown', problem: new Problem('site_broke_off', message, { reason }) };
}

/** A panel may answer a request in good order and still say, in `action_result`, that it failed. */
export function actionOutcome(data: Json): Outcome {
  const result = isObject(data) && 'action_result' in data ? data.action_result : data;
  const success = first(result, KEYS.success);
  const failed = result === false || (success === undefined ? isOn(first(result, ['error'])) : !isOn(success));
  return failed
    ? lateRefusal(firstText(result, KEYS.error) ?? 'the panel gave no reason')
    : { state: 'done', data: result };
}

/** Turns the site's refusal into `undefined`, for something that a connection may lack. An outage is still thrown. */
export async function ifOffered<Value>(attempt: Promise<Value>): Promise<Value | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (isRefusal(error) && !isCrash(error)) return undefined;
    throw error;
  }
}

/** Marks the failure of a step that a request has to wait for, such as logging in, as having sent nothing. */
export function beforeSending<Value>(step: Promise<Value>): Promise<Value> {
  return step.catch((error: unknown) => Promise.reject(notRun(toProblem(error))));
}

/** Adds the id of what a write has made. Without one, nobody can say what became of it. */
export function withNewId(outcome: Outcome, keys: readonly string[]): Outcome {
  if (outcome.state !== 'done') return outcome;
  const id = toId(first(outcome.data, keys));
  return id ? { ...outcome, id } : { state: 'unknown', problem: wrongGuess('tool_result', 'it names no id') };
}
