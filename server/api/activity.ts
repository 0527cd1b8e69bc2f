import { z } from 'zod';
import { CALL_OUTCOMES } from '../agents/activity.ts';
import { id, procedure, router } from './trpc.ts';

const filter = z.object({
  agentId: id.optional(),
  tool: z.string().optional(),
  outcome: z.enum(CALL_OUTCOMES).optional(),
  text: z.string().max(200).optional(),
  cursor: id.nullish(),
});

export const activityRouter = router({
  list: procedure
    .input(filter.extend({ limit: z.int().min(1).max(5000).default(100) }))
    .query(({ ctx: { core }, input }) => core.activity.list(input, input.limit, input.cursor ?? undefined)),

  tools: procedure.query(({ ctx: { core } }) => [
    ...new Set(core.sites.list().flatMap((connection) => core.toolbox.known(connection).map(({ name }) => name))),
  ]),
});

export const inboxRouter = router({
  list: procedure
    .input(z.object({ cursor: id.nullish(), limit: z.int().min(1).max(500).default(100) }))
    .query(({ ctx: { core }, input }) => {
      const messages = core.inbox.list(input.limit, input.cursor ?? undefined);
      return { messages, next: messages.length === input.limit ? messages.at(-1)?.id : undefined };
    }),
  markRead: procedure
    .input(z.object({ upTo: id }))
    .mutation(({ ctx: { core }, input }) => core.inbox.markRead(input.upTo)),
});
