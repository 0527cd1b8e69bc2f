import { z } from 'zod';
import type { JsonObject } from '../common/json.ts';
import { describeCheck, describeSighting } from '../pages/sightings/for-agents.ts';
import { type Change, STATUSES, type Write } from '../writes/model/change.ts';
import { type UndoState, undoStateOfWrite, undoStatesIn } from '../writes/undo/undo-state.ts';
import { count, listOf, wordOf } from './inputs.ts';
import { idOf } from './records/changed-id.ts';
import { defineTool, type ToolCall } from './tool.ts';
import { shortened, verificationOf } from './calls/write-answers.ts';

const WRITES_AT_ONCE = 100;
const CHANGES_SHOWN = 60;

/** `undone` says that all of it has left the site. Whatever else has come of an undo is in `undo`. */
function describeUndo(state: UndoState | undefined): JsonObject {
  return state === 'undone' ? { undone: true } : { undo: state };
}

function describeChange(change: Change, undo: UndoState | undefined): JsonObject {
  const { plan, result, decision, status, corrected } = change;
  return {
    status,
    id: idOf(change),
    queued_id: plan.placeholder,
    reason: decision?.reason,
    error: result.problem?.error,
    extra: status === 'failed' ? shortened(result.problem?.extra ?? undefined) : undefined,
    corrected_to: corrected ? shortened(plan.after) : undefined,
    result: plan.operation.kind === 'call' ? result.data : undefined,
    ...describeUndo(undo),
    ...verificationOf(change),
  };
}

function describeWrite(write: Write, call: ToolCall): JsonObject {
  const changes = call.services.writes.stored.changesOf(write.id);
  const summary = { approval_id: write.id, tool: write.tool, title: write.title, status: write.status };
  const undos = undoStatesIn(call.services.store, write.id);
  const { sightings } = call.services.pages;
  const seen = sightings.ofWrite(write.id);
  const visibility = describeCheck(sightings.check(write.id), [...seen.values()]);
  if (changes.length === 1)
    return { ...summary, ...describeChange(changes[0]!, undos.get(changes[0]!.id)), ...visibility };
  const applied = changes.filter(({ status }) => status === 'applied').length;
  const counts = Object.entries(Object.groupBy(changes, (change) => change.status)).map(([status, group]) => [
    status,
    group.length,
  ]);
  const isPlain = (change: Change): number =>
    Number(
      change.status === write.status &&
        !change.result.discrepancies &&
        !change.corrected &&
        !undos.has(change.id) &&
        !seen.get(change.id)?.cause,
    );
  const shown = changes.toSorted((a, b) => isPlain(a) - isPlain(b)).slice(0, CHANGES_SHOWN);
  return {
    ...summary,
    counts: Object.fromEntries(counts) as JsonObject,
    ...describeUndo(undoStateOfWrite([...undos.values()], applied)),
    ...visibility,
    changes: shown.map((change) => ({
      title: change.plan.title,
      ...describeChange(change, undos.get(change.id)),
      ...describeSighting(seen.get(change.id)),
    })),
  };
}

export const approvalStatus = defineTool({
  name: 'approval_status',
  description:
    "What became of your writes, newest first, with reviewers' reasons and final ids. Give approval ids, or since (an ISO time) and status.",
  effect: 'read',
  input: z.strictObject({
    ids: listOf(z.array(count(1, Number.MAX_SAFE_INTEGER)).max(WRITES_AT_ONCE)).optional(),
    since: z
      .string()
      .transform(Date.parse)
      .pipe(z.number({ error: 'must be a time such as 2027-01-02T09:00:00Z' }))
      .optional(),
    status: wordOf(STATUSES),
    before_id: count(1, Number.MAX_SAFE_INTEGER).optional(),
  }),
  run(input, call) {
    const ids = input.ids?.length ? input.ids : undefined;
    const found = call.services.writes.stored.writesOfAgent(call.agent.id, {
      ids,
      beforeId: input.before_id,
      since: input.since,
      status: input.status ?? undefined,
      limit: WRITES_AT_ONCE + 1,
    });
    const writes = found.slice(0, WRITES_AT_ONCE);
    const unmatched = ids?.filter((id) => !writes.some((write) => write.id === id));
    return {
      writes: writes.map((write) => describeWrite(write, call)),
      not_found: unmatched?.length ? unmatched : undefined,
      next_before_id: found.length > WRITES_AT_ONCE ? writes.at(-1)?.id : undefined,
      site_offline: call.connection.health.state === 'offline' || undefined,
    };
  },
});
