import { Problem } from '../../common/problem.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import type { WriteContext } from '../context.ts';
import { type Change, type Channel, needsPerson, type PlannedChange } from '../model/change.ts';
import type { Selection } from '../review/review.ts';
import { appliedInRun, companionsNeeding } from '../store/history/history-undos.ts';
import type { Draft } from '../store/write-store.ts';
import { changeToUndo } from './undo-state.ts';
import { planUndo } from './undo.ts';

/** An applied change that cannot be taken back. */
type Skipped = { writeId: number; position: number; title: string };

export interface Undoing {
  writeId: number;
  skipped: Skipped[];
}

export interface UndoStep {
  deed: 'revert' | 'trash' | 'delete' | 'remake' | 'remove_file' | 'upload' | 'ask';
  title: string;
  /** For `revert`: the labels of the fields. */
  fields: string[];
}

export interface UndoPreview {
  /** Undoing these does what the steps say, whatever has been applied since. */
  changes: { id: number }[];
  steps: UndoStep[];
  skipped: Skipped[];
}

interface PlannedUndo {
  connection: Connection;
  applied: Change[];
  drafts: Draft[];
  skipped: Skipped[];
}

async function plan(parts: WriteContext, { changes = [], writes = [], runs = [] }: Selection): Promise<PlannedUndo> {
  const stored = parts.writes;
  const chosen = [
    ...changes.flatMap(({ id }) => {
      const { causedBy } = stored.change(id).plan;
      // A post can be filed under a deleted category only once that is back.
      const whole = causedBy !== undefined && changeToUndo(parts.store, causedBy) !== undefined ? causedBy : id;
      // A redirect that outlived its move would hide the page.
      return [stored.change(whole), ...companionsNeeding(stored, whole)];
    }),
    ...writes.flatMap((id) => stored.changesOf(stored.write(id).id)),
    ...runs.flatMap((id) => appliedInRun(stored, id)),
  ];
  const siteId = chosen[0]?.siteId;
  if (siteId === undefined) throw new Problem('nothing_to_undo', 'There is nothing to undo: it made no changes.');
  if (chosen.some((change) => change.siteId !== siteId))
    throw new Problem('several_sites', 'Undo the changes of one site at a time.');
  const live = chosen.flatMap(({ id, status }) => (status === 'applied' ? (changeToUndo(parts.store, id) ?? []) : []));
  const applied = [...new Set(live)].map((id) => stored.change(id));
  applied.sort((a, b) => (b.result.order ?? 0) - (a.result.order ?? 0) || b.id - a.id);
  const connection = parts.sites.get(siteId);
  const { drafts, skipped } = await planUndo(parts, connection, applied);
  const named = skipped.map(({ writeId, position, plan: { title } }) => ({ writeId, position, title }));
  return { connection, applied, drafts, skipped: named };
}

async function stepOf(connection: Connection, planned: PlannedChange): Promise<UndoStep> {
  const { operation, title, after, shown } = planned;
  if (needsPerson(planned)) return { deed: 'ask', title, fields: [] };
  if (operation.kind === 'delete') {
    const { toTrash } = connection.site.forecast({ panel: await connection.open(operation.address), operation });
    return { deed: toTrash ? 'trash' : 'delete', title, fields: [] };
  }
  if (operation.kind === 'upload' || operation.kind === 'remove_file')
    return { deed: operation.kind, title, fields: [] };
  if (operation.kind === 'insert') return { deed: 'remake', title, fields: [] };
  return { deed: 'revert', title, fields: Object.keys(after).map((name) => shown[name]?.label ?? name) };
}

/** What {@link undoSelection} would do. It stores and sends nothing. */
export async function previewUndo(parts: WriteContext, selection: Selection): Promise<UndoPreview> {
  const { connection, applied, drafts, skipped } = await plan(parts, selection);
  const steps: UndoStep[] = [];
  for (const draft of drafts) steps.push(await stepOf(connection, draft.plan));
  return { changes: applied.map(({ id }) => ({ id })), steps, skipped };
}

/** Takes back applied changes of one site as a new write, under the same checks as any other. */
export async function undoSelection(parts: WriteContext, selection: Selection, channel: Channel): Promise<Undoing> {
  const { connection, applied, drafts, skipped } = await plan(parts, selection);
  if (applied.some(({ id }) => changeToUndo(parts.store, id) !== id))
    throw new Problem('nothing_to_undo', 'This is being undone already.');
  const writeId = parts.store.durably(() => {
    const { title } = drafts.at(-1)!.plan;
    const id = parts.writes.addWrite({ siteId: connection.id, tool: 'undo', title });
    parts.writes.addChanges(id, drafts, channel);
    return id;
  });
  return { writeId, skipped };
}
