import { z } from 'zod';
import { historyRows, openWrites } from '../writes/review-pages.ts';
import { reviewQueue } from '../writes/review-queue.ts';
import { procedure, router } from './trpc.ts';

/** What the approval and history screens read. The decisions are in the routers of those names. */
export const reviewRouter = router({
  queue: procedure.query(({ ctx: { core } }) => reviewQueue(core.store)),

  open: procedure
    .input(z.object({ writeIds: z.array(z.int()), limit: z.int().min(0) }))
    .query(({ ctx: { core }, input }) => openWrites(core.writes, input.writeIds, input.limit)),

  history: procedure
    .input(z.object({ applied: z.boolean(), text: z.string().trim().max(200), limit: z.int().min(1) }))
    .query(({ ctx: { core }, input }) => historyRows(core.store, input)),
});
