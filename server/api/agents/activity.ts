import { z } from 'zod';
import { CALL_OUTCOMES } from '../../agents/activity.ts';
import { fieldsOf } from '../../sites/contract/values.ts';
import { recordId } from '../../tools/inputs.ts';
import { callsTitled, panelNamed } from './call-subjects.ts';
import { id, procedure, router } from '../trpc.ts';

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
    .query(async ({ ctx: { core }, input }) => {
      const cursor = input.cursor ?? undefined;
      const titled = input.text ? await callsTitled(core, core.activity.subjects(cursor), input.text) : [];
      return core.activity.list(input, input.limit, cursor, titled);
    }),

  /** What a person calls the panel, record and fields that a call named. The record is not read from the site. */
  names: procedure
    .input(z.object({ siteId: id, panel: z.string(), id: recordId.optional(), fields: z.array(z.string()) }))
    .query(async ({ ctx: { core }, input }) => {
      const named = await panelNamed(core.sites.get(input.siteId), input.panel);
      if (!named) return null;
      return {
        panel: named.title,
        record: named.titleOf(input.id),
        fields: input.fields.flatMap((name) => fieldsOf(named.schema).get(name)?.label ?? []),
      };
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
