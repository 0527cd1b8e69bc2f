import { Problem } from '../../common/problem.ts';
import type { WriteContext } from '../context.ts';
import type { Change, Channel } from '../model/change.ts';
import type { Selection } from '../review/review.ts';
import { isUndone, planUndo } from './undo.ts';

export interface Undoing {
  writeId: number;
  /** Applied changes that cannot be taken back. */
  skipped: { writeId: number; position: number; title: string }[];
}

/** Takes back applied changes of one site as a new write, under the same checks as any other. */
export async function undoSelection(
  parts: WriteContext,
  { changes = [], writes = [], runs = [] }: Selection,
  channel: Channel,
): Promise<Undoing> {
  const chosen = [
    ...changes.map(({ id }) => parts.writes.change(id)),
    ...writes.flatMap((id) => parts.writes.changesOf(parts.writes.write(id).id)),
    ...runs.flatMap((id) => parts.writes.where('write_id IN (SELECT id FROM writes WHERE run_id = ?)', id)),
  ];
  const isLive = (change: Change): boolean => change.status === 'applied' && !isUndone(parts, change.id);
  const applied = [...new Map(chosen.filter(isLive).map((change) => [change.id, change])).values()];
  applied.sort((a, b) => (b.result.order ?? 0) - (a.result.order ?? 0) || b.id - a.id);
  const siteId = chosen[0]?.siteId;
  if (siteId === undefined) throw new Problem('nothing_to_undo', 'There is nothing to undo: it made no changes.');
  if (chosen.some((change) => change.siteId !== siteId))
    throw new Problem('several_sites', 'Undo the changes of one site at a time.');
  const { drafts, skipped } = await planUndo(parts, parts.sites.get(siteId), applied);
  if (!applied.every(isLive)) throw new Problem('nothing_to_undo', 'This is being undone already.');
  const writeId = parts.store.durably(() => {
    const id = parts.writes.addWrite({ siteId, tool: 'undo', title: applied.at(-1)?.plan.title ?? '' });
    parts.writes.addChanges(id, drafts, channel);
    return id;
  });
  return {
    writeId,
    skipped: skipped.map(({ writeId: id, position, plan }) => ({ writeId: id, position, title: plan.title })),
  };
}
