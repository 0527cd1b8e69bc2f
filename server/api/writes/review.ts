import { z } from 'zod';
import { recordId } from '../../tools/inputs.ts';
import { lookAt } from '../../writes/send/settling.ts';
import { openChange, openWrites } from '../../writes/store/review/review-pages.ts';
import { countNeedingAttention, reviewQueue } from '../../writes/store/review/review-queue.ts';
import { id, procedure, router } from '../trpc.ts';

/** What the approval and history screens read. The decisions are in the routers of those names. */
export const reviewRouter = router({
  queue: procedure.query(({ ctx: { core } }) => reviewQueue(core.store)),

  attention: procedure.query(({ ctx: { core } }) => countNeedingAttention(core.store)),

  /** What stands under that id where a change would have made its record or file, so that a mistyped id shows. */
  titleAt: procedure.input(z.object({ change: id, recordId })).query(async ({ ctx: { core }, input }) => {
    const change = core.writes.stored.change(input.change);
    return (await lookAt(core.sites.get(change.siteId), change, input.recordId))?.title ?? null;
  }),

  open: procedure
    .input(z.object({ writeIds: z.array(id), limit: z.int().min(0) }))
    .query(({ ctx: { core }, input }) => openWrites(core.writes.stored, input.writeIds, input.limit)),

  change: procedure
    .input(z.object({ change: id }))
    .query(({ ctx: { core }, input }) => openChange(core.writes.stored, input.change)),

  unsavedEdits: procedure.query(({ ctx: { core } }) => core.writes.stored.unsavedEdits.ofOpenChanges()),

  plans: procedure
    .input(z.object({ changes: z.array(id) }))
    .query(({ ctx: { core }, input }) =>
      input.changes.map((each) => ({ id: each, plan: core.writes.stored.change(each).plan })),
    ),
});
