import { z } from 'zod';
import { applyAgain } from '../../writes/put-back/apply-again.ts';
import { answerNotices, putBackNotices } from '../../writes/store/history/put-back.ts';
import { id, procedure, router } from '../trpc.ts';

const ofChanges = z.object({ changes: z.array(id) });

/** Applied changes that a sync has found put back. */
export const putBackRouter = router({
  list: procedure.query(async ({ ctx: { core } }) => {
    await core.putBack.idle();
    return putBackNotices(core.store);
  }),

  applyAgain: procedure.input(ofChanges.extend({ siteId: id })).mutation(async ({ ctx: { core }, input }) => {
    const writeId = await applyAgain(core.writes, core.sites.get(input.siteId), input.changes);
    core.events.changed('writes');
    return { writeId };
  }),

  dismiss: procedure.input(ofChanges).mutation(({ ctx: { core }, input }) => {
    answerNotices(core.store, input.changes);
    core.events.changed('writes');
  }),
});
