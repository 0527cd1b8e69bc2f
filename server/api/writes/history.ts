import { z } from 'zod';
import { historyRow, historyRows } from '../../writes/store/history/history-rows.ts';
import { pastWrite } from '../../writes/undo/past-writes.ts';
import { undoStatesIn } from '../../writes/undo/undo-state.ts';
import { appliedWrites } from '../../writes/store/history/write-summaries.ts';
import { afterDeciding, page, selection, waiting } from './approvals.ts';
import { id, procedure, router } from '../trpc.ts';

export const historyRouter = router({
  /** Writes of which something reached the site, the latest first. */
  list: procedure.input(page.extend({ cursor: z.tuple([z.int(), id]).nullish() })).query(({ ctx: { core }, input }) => {
    const writes = appliedWrites(core.store, input.limit, input.cursor ?? undefined);
    const last = writes.length === input.limit ? writes.at(-1) : undefined;
    return { writes, next: last && ([last.appliedAt ?? 0, last.id] as [number, number]) };
  }),

  rows: procedure
    .input(z.object({ applied: z.boolean(), text: z.string().trim().max(200), limit: z.int().min(1) }))
    .query(({ ctx: { core }, input }) => historyRows(core.store, input).map((row) => pastWrite(core.store, row))),

  /** One write as a row, with the undo state of each change that has one. */
  row: procedure.input(z.object({ write: id })).query(({ ctx: { core }, input }) => {
    const row = historyRow(core.store, input.write);
    const states = Object.fromEntries(undoStatesIn(core.store, input.write));
    return row ? { ...pastWrite(core.store, row), states } : null;
  }),

  previewUndo: procedure.input(selection).query(({ ctx: { core }, input }) => core.writes.previewUndo(input)),

  undo: procedure.input(selection.extend(waiting.shape)).mutation(async ({ ctx: { core, channel }, input, signal }) => {
    const { writeId, skipped } = await core.writes.undo(input, channel);
    return { ...(await afterDeciding(core, [writeId], input.wait, signal)), skipped };
  }),
});
