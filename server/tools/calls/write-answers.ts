import { isObject, type Json, type JsonObject } from '../../common/json.ts';
import { Problem } from '../../common/problem.ts';
import { shorten } from '../../common/text.ts';
import type { Change, PlannedChange } from '../../writes/model/change.ts';

const SHOWN_LENGTH = 200;
const SHOWN_CHANGES = 60;
const SHOWN_SPANS = 10;

export const REPEATED = {
  repeated: true,
  note: 'This is the outcome of your identical earlier call, whose answer may not have reached you. Nothing was sent twice. If a second one is meant, call again.',
};

/** Long texts cut, since an answer need not repeat what the agent sent. */
export function shortened(value: Json | undefined): Json | undefined {
  if (typeof value === 'string' && value.length > SHOWN_LENGTH)
    return `${shorten(value, SHOWN_LENGTH)} (${value.length} characters)`;
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, shortened(inner)]));
  return value;
}

/** From just before the first difference, which in a long text is the part worth reading. */
function whereTheyDiffer(asked: Json | undefined, stored: Json): JsonObject {
  if (typeof asked !== 'string' || typeof stored !== 'string')
    return { asked: shortened(asked), stored: shortened(stored) };
  let same = 0;
  while (same < asked.length && asked[same] === stored[same]) same++;
  const from = (text: string): Json | undefined =>
    shortened(same > SHOWN_LENGTH / 2 ? `…${text.slice(same - 40).toWellFormed()}` : text);
  return { asked: from(asked), stored: from(stored) };
}

export function verificationOf({ plan, result, status }: Change): JsonObject {
  const notAsAsked = result.discrepancies?.map(({ field, kind, asked, stored }) => ({
    field,
    site: kind,
    ...whereTheyDiffer(asked, stored),
  }));
  const siteWarning = isObject(result.data) && plan.operation.kind !== 'call' ? result.data.warning : undefined;
  const errorAfterSaving =
    status === 'applied' && result.problem
      ? `Stored, although the site answered with an error. ${result.problem.error}`
      : undefined;
  return { not_as_asked: notAsAsked, unverified: result.unverified, site_warning: siteWarning ?? errorAfterSaving };
}

function cautionsOf(plans: PlannedChange[]): Json | undefined {
  const messages = [...new Set(plans.flatMap((plan) => plan.cautions.map((caution) => caution.message)))];
  return messages.length > 0 ? messages.slice(0, SHOWN_SPANS) : undefined;
}

/** The ids by which the agent's later calls can name what these changes will make. */
function newIds(plans: PlannedChange[]): JsonObject {
  const [first, ...others] = plans.filter(({ isCompanion }) => !isCompanion);
  if (!first || first.placeholder === undefined)
    return others.length === 0 && first && 'id' in first.operation ? { id: first.operation.id } : {};
  return first.operation.kind === 'insert' ? { id: first.placeholder } : { storage_id: first.placeholder };
}

function describePlan({ operation, title, before, lossyBefore, after, spans }: PlannedChange): JsonObject {
  const fields = Object.entries(after).map(([name, value]) => {
    const edits = spans?.[name]
      ?.slice(0, SHOWN_SPANS)
      .map(({ start, end, text }) => shortened({ find: (before[name] as string).slice(start, end), replace: text }));
    return [
      name,
      edits ? { edits } : shortened({ before: name in before ? before[name] : lossyBefore[name], after: value }),
    ];
  });
  return {
    action: operation.kind === 'action' ? operation.action : operation.kind,
    panel: 'address' in operation ? operation.address.panel : undefined,
    id: 'id' in operation ? operation.id : undefined,
    title,
    fields: fields.length > 0 ? (Object.fromEntries(fields) as JsonObject) : undefined,
  };
}

export function dryRunAnswer(plans: PlannedChange[], planned: JsonObject): JsonObject {
  const changes = plans.slice(0, SHOWN_CHANGES).map(describePlan);
  return {
    dry_run: true,
    ...newIds(plans),
    ...planned,
    changes,
    cautions: cautionsOf(plans),
    note: 'Nothing was changed or queued.',
  };
}

export function queuedAnswer(changes: Change[], planned: JsonObject): JsonObject {
  const plans = changes.map((change) => change.plan);
  const ids = newIds(plans);
  const usable = plans[0]?.placeholder === undefined ? '' : ' Your later calls can use the negative id.';
  const applied = changes.filter((change) => change.status === 'applied').length;
  return {
    queued_for_approval: true,
    approval_id: changes[0]?.writeId,
    ...ids,
    ...planned,
    applied_already: applied || undefined,
    cautions: cautionsOf(plans),
    note: `Not on the site yet: a person must approve it in Paneldesk. Do not repeat it; approval_status tells the outcome.${usable}`,
  };
}

export function whyWaiting(changes: Change[], awaitedWrite: number | undefined, obstacle: Problem | undefined): string {
  if (awaitedWrite) return `Not applied yet: it builds on write ${awaitedWrite}, which is not settled.`;
  const held = changes.find(({ status, result }) => status === 'approved' && result.problem);
  if (held?.result.problem) return held.result.problem.error;
  return obstacle ? `Delayed, and goes on by itself. ${obstacle.message}` : 'Still being applied.';
}

/** The answer to a write that needed no approval. `own` is the tool's own data. Throws where nothing was applied. */
export function outcomeAnswer(
  changes: Change[],
  planned: JsonObject,
  own: () => JsonObject,
  state: () => string,
): JsonObject {
  const approvalId = changes[0]?.writeId;
  const having = (...statuses: Change['status'][]): Change[] =>
    changes.filter((change) => statuses.includes(change.status));
  if (having('pending').length > 0) return queuedAnswer(changes, planned);
  const [onSite] = having('queued_on_site');
  if (onSite && having('applied').length === 0) {
    const note =
      "Not applied yet: the site holds it in its own approval queue, where the site's admin must approve it.";
    return {
      queued_for_approval: true,
      queued_on_site: true,
      approval_id: approvalId,
      site_reply: onSite.result.data,
      note,
    };
  }
  if (having('sending').length > 0 || (having('approved').length > 0 && having('uncertain').length === 0)) {
    return {
      in_progress: true,
      approval_id: approvalId,
      ...planned,
      note: `${state()} Do not repeat it; approval_status tells the outcome.`,
    };
  }
  const applied = having('applied');
  const others = changes.filter((change) => change.status !== 'applied');
  const [firstOther] = others;
  if (firstOther && applied.length === 0) {
    const {
      error = `The write was ${firstOther.status}.`,
      code = 'not_applied',
      extra,
    } = firstOther.result.problem ?? {};
    throw new Problem(code, error, {
      ...extra,
      approval_id: approvalId,
      status: firstOther.status,
      ...(changes.length > 1 && own()),
    });
  }
  const reports = applied.filter((change) => Object.values(verificationOf(change)).some(Boolean));
  const verification =
    changes.length === 1 && reports[0]
      ? verificationOf(reports[0])
      : {
          reports:
            reports.length > 0
              ? reports.slice(0, SHOWN_CHANGES).map((change) => ({ id: change.result.id, ...verificationOf(change) }))
              : undefined,
        };
  const notApplied = others
    .slice(0, SHOWN_CHANGES)
    .map(({ plan, status, result }) => ({ title: plan.title, status, error: result.problem?.error }));
  const isAsAsked = others.length === 0 && !applied.some(({ result }) => result.discrepancies);
  return {
    ...planned,
    ...own(),
    ...verification,
    not_applied: notApplied.length > 0 ? notApplied : undefined,
    warning: isAsAsked ? undefined : 'The site does not hold exactly what was asked. Tell the user.',
    cautions: cautionsOf(applied.map((change) => change.plan)),
    approval_id: isAsAsked ? undefined : approvalId,
  };
}
