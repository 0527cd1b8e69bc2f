import { type Agent, allowsTool } from '../agents/agent.ts';
import { Problem } from '../common/problem.ts';
import type { SiteRecord } from '../sites/contract/panel.ts';
import { sameValue } from '../sites/contract/values.ts';
import type { WriteContext } from './context.ts';
import { returnToQueue, spoilDependents, withdraw } from './dependents.ts';
import type { Change, ChangeResult, PlannedChange } from './model/change.ts';
import { editedInPart, isEditedInPart } from './model/merge-field.ts';
import { withIds } from './model/placeholders.ts';
import { withRemadeFiles } from './undo/remade-files.ts';

/** Placeholders whose records have been made by now give way to the real ids; the others stay. */
export function withFinalIds({ writes }: WriteContext, plan: PlannedChange): PlannedChange {
  return withIds(withRemadeFiles(writes, plan), (placeholder) => {
    const maker = writes.makerOf(placeholder);
    return (maker?.status === 'applied' ? maker.result.id : undefined) ?? placeholder;
  });
}

const ENDINGS = { stale: 'went stale', failed: 'failed', rejected: 'was rejected' } as const;

export function abandon(
  parts: WriteContext,
  change: Change,
  status: keyof typeof ENDINGS,
  result: ChangeResult = {},
): void {
  parts.writes.setStatus(change, status, result);
  // What went stale or failed may yet be applied, so nothing is rebased off it.
  (status === 'rejected' ? withdraw : spoilDependents)(parts, change, ENDINGS[status]);
}

export function markApplied(parts: WriteContext, change: Change, result: ChangeResult): void {
  const { placeholder } = change.plan;
  parts.writes.setStatus(change, 'applied', { ...result, order: parts.writes.nextOrder() });
  if (placeholder === undefined) return;
  if (result.id === undefined) return spoilDependents(parts, change, 'gave no id');
  const finalKey = change.recordKey.slice(0, -String(placeholder).length) + result.id;
  parts.writes.reviews.moveRecord(change.recordKey, finalKey);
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
      const [isInPart, now] = [isEditedInPart(plan, name), after[kind][name]];
      if (now === undefined) continue;
      if (sameValue(value, before[kind][name], plan.shown[name]) || (name in plan.after && !isInPart))
        seen[kind][name] = now;
      else if (isInPart && kind === 'values') seen.values[name] = editedInPart(plan, name, value) ?? value;
    }
  }
  parts.readings.note(run, change.recordKey, seen);
}

/** Revoking an agent or narrowing its powers holds for the writes that it has queued. */
export function enforcePowers(parts: WriteContext, agent: Agent): void {
  const { writes } = parts;
  const problem = new Problem(
    'agent_not_allowed',
    `Nothing was written: "${agent.name}" was revoked, or may no longer make this kind of change.`,
    { agent: agent.name },
  ).toJSON();
  for (const { id, tools, isAutomatic } of writes.reviews.openOfAgent(agent.id)) {
    const mayWrite = agent.revokedAt === null && agent.mode !== 'read_only';
    const isAllowed = mayWrite && tools.every((tool) => allowsTool(agent, tool));
    if (isAllowed && (agent.mode === 'auto' || !isAutomatic)) continue;
    for (const change of writes.changesOf(id).toReversed()) {
      const { status, decision } = change;
      if (isAllowed && status === 'approved' && decision?.door === 'auto') returnToQueue(parts, change);
      if (!isAllowed && ['pending', 'approved', 'stale'].includes(status))
        abandon(parts, change, 'rejected', { problem });
    }
  }
}
