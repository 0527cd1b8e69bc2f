import { type Agent, allowsTool } from '../agents/agent.ts';
import { Problem } from '../common/problem.ts';
import type { SiteRecord } from '../sites/contract/panel.ts';
import { sameValue } from '../sites/contract/values.ts';
import { applySpans, rebaseSpans } from '../text/spans.ts';
import type { WriteContext } from './context.ts';
import type { Change, ChangeResult, PlannedChange } from './model/change.ts';
import { withIds } from './model/placeholders.ts';

/** Placeholders whose records have been made by now give way to the real ids; the others stay. */
export function withFinalIds({ writes }: WriteContext, plan: PlannedChange): PlannedChange {
  return withIds(plan, (placeholder) => {
    const maker = writes.makerOf(placeholder);
    return (maker?.status === 'applied' ? maker.result.id : undefined) ?? placeholder;
  });
}

/** Whatever was planned on top of the change can no longer be applied as it was shown. */
export function spoilDependents({ writes }: WriteContext, change: Change, because: string): void {
  const problem = new Problem(
    'earlier_write_changed',
    `Nothing was written: this builds on write ${change.writeId}, which ${because}. Read the record again, and make the change anew.`,
    { write: change.writeId },
  ).toJSON();
  const dependents = writes.store.all<Pick<Change, 'id' | 'writeId'>>(
    `WITH RECURSIVE spoilt(id) AS (VALUES (?) UNION SELECT d.change_id FROM dependencies d JOIN spoilt ON d.needs = spoilt.id)
     SELECT c.id, write_id AS writeId FROM spoilt CROSS JOIN changes c ON c.id = spoilt.id
     WHERE c.id != ? AND status IN ('pending', 'approved')`,
    change.id,
    change.id,
  );
  for (const dependent of dependents) writes.setStatus(dependent, 'stale', { problem });
}

const ENDINGS = { stale: 'went stale', failed: 'failed', rejected: 'was rejected' } as const;

export function abandon(
  parts: WriteContext,
  change: Change,
  status: keyof typeof ENDINGS,
  result: ChangeResult = {},
): void {
  parts.writes.setStatus(change, status, result);
  spoilDependents(parts, change, ENDINGS[status]);
}

export function markApplied(parts: WriteContext, change: Change, result: ChangeResult): void {
  const { placeholder } = change.plan;
  parts.writes.setStatus(change, 'applied', { ...result, order: parts.writes.nextOrder() });
  if (placeholder === undefined) return;
  if (result.id === undefined) return spoilDependents(parts, change, 'gave no id');
  const finalKey = change.recordKey.slice(0, -String(placeholder).length) + result.id;
  parts.store.run('UPDATE changes SET record_key = ? WHERE record_key = ?', finalKey, change.recordKey);
}

/** An agent's own change must not look like a colleague's to its next write, nor hide a colleague's from it. */
export function updateReading(parts: WriteContext, change: Change, before: SiteRecord, after: SiteRecord): void {
  const { runId } = parts.writes.write(change.writeId);
  const run = runId === null ? undefined : parts.runs.get(runId);
  const seen = run && parts.readings.get(run, change.recordKey);
  // What a reviewer corrected is news to the agent.
  if (!run || !seen || change.corrected) return;
  const { plan } = change;
  for (const kind of ['values', 'cells'] as const) {
    for (const [name, value] of Object.entries(seen[kind])) {
      const [spans, now] = [plan.spans?.[name], after[kind][name]];
      if (now === undefined) continue;
      if (sameValue(value, before[kind][name], plan.shown[name]) || (name in plan.after && !spans))
        seen[kind][name] = now;
      else if (spans && kind === 'values' && typeof value === 'string') {
        seen.values[name] = applySpans(value, rebaseSpans(plan.before[name] as string, spans, value) ?? []);
      }
    }
  }
  parts.readings.note(run, change.recordKey, seen);
}

/** Revoking an agent or narrowing its powers holds for the writes that it has queued. */
export function enforcePowers(parts: WriteContext, agent: Agent): void {
  const { writes } = parts;
  const open = writes.store.all<{ id: number; tools: string; isAutomatic: number }>(
    `SELECT id, needs_tools AS tools,
       EXISTS (SELECT 1 FROM changes WHERE write_id = writes.id AND status = 'approved' AND door = 'auto') AS isAutomatic
     FROM writes WHERE agent_id = ? AND open`,
    agent.id,
  );
  const problem = new Problem(
    'agent_not_allowed',
    `Nothing was written: "${agent.name}" was revoked, or may no longer make this kind of change.`,
    { agent: agent.name },
  ).toJSON();
  for (const { id, tools, isAutomatic } of open) {
    const mayWrite = agent.revokedAt === null && agent.mode !== 'read_only';
    const isAllowed = mayWrite && (JSON.parse(tools) as string[]).every((tool) => allowsTool(agent, tool));
    if (isAllowed && (agent.mode === 'auto' || !isAutomatic)) continue;
    const condition = isAllowed
      ? "status = 'approved' AND door = 'auto'"
      : "status IN ('pending', 'approved', 'stale')";
    for (const change of writes.where(`write_id = ? AND ${condition}`, id)) {
      if (isAllowed) returnToQueue(parts, change);
      else abandon(parts, change, 'rejected', { problem });
    }
  }
}

export function returnToQueue({ writes }: WriteContext, change: Change): void {
  writes.decide(change, undefined);
  writes.setStatus(change, 'pending');
}
