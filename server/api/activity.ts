import { z } from 'zod';
import { CALL_OUTCOMES } from '../agents/activity.ts';
import { Problem } from '../common/problem.ts';
import { fieldsOf } from '../sites/contract/values.ts';
import { recordId } from '../tools/inputs.ts';
import { writesMatching } from '../writes/store/history-rows.ts';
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
    .query(({ ctx: { core }, input }) =>
      core.activity.list(input, input.limit, input.cursor ?? undefined, (ids) =>
        writesMatching(core.store, ids, input.text ?? ''),
      ),
    ),

  /** What a person calls the panel, record and fields that a call named. The record is not read from the site. */
  names: procedure
    .input(z.object({ siteId: id, panel: z.string(), id: recordId.optional(), fields: z.array(z.string()) }))
    .query(async ({ ctx: { core }, input }) => {
      try {
        const connection = core.sites.get(input.siteId);
        const listed = (await connection.panels()).find(({ name }) => name === input.panel);
        if (!listed) return null;
        const panel = await connection.open({ panel: input.panel });
        return {
          panel: listed.title,
          record: input.id === undefined ? undefined : connection.copies.find(panel, input.id)?.record.title,
          fields: input.fields.flatMap((name) => fieldsOf(panel.schema).get(name)?.label ?? []),
        };
      } catch (error) {
        if (error instanceof Problem) return null;
        throw error;
      }
    }),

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
