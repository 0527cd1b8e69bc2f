import { z } from 'zod';
import { summariseWrites } from '../writes/store/write-summaries.ts';
import { afterDeciding, page, selection, waiting } from './approvals.ts';
import { id, procedure, router } from './trpc.ts';

const END = Number.MAX_SAFE_INTEGER;

export const historyRouter = router({
  /** Writes of which something reached the site, the latest first. */
  list: procedure.input(page.extend({ cursor: z.tuple([z.int(), id]).nullish() })).query(({ ctx: { core }, input }) => {
    const condition =
      'applied_at IS NOT NULL AND (applied_at, w.id) < (?, ?) ORDER BY applied_at DESC, w.id DESC LIMIT ?';
    const writes = summariseWrites(core.store, condition, ...(input.cursor ?? [END, END]), input.limit);
    const last = writes.length === input.limit ? writes.at(-1) : undefined;
    return { writes, next: last && ([last.appliedAt ?? 0, last.id] as [number, number]) };
  }),

  undo: procedure.input(selection.extend(waiting.shape)).mutation(async ({ ctx: { core, channel }, input, signal }) => {
    const { writeId, skipped } = await core.writes.undo(input, channel);
    return { ...(await afterDeciding(core, [writeId], input.wait, signal)), skipped };
  }),
});
