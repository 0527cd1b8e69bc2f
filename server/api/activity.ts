import { z } from 'zod';
import { CALL_OUTCOMES } from '../agents/activity.ts';
import { toCsv } from '../common/csv.ts';
import { id, procedure, router } from './trpc.ts';

/** Few enough that agents' calls are answered between two parts of a long export. */
const EXPORTED_AT_ONCE = 1000;
const HEADINGS = ['Time', 'Agent', 'Site', 'Tool', 'Outcome', 'Error', 'Milliseconds', 'Address', 'Arguments'];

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

  /** One part of the file. Go on from `next` until it is absent. */
  csv: procedure.input(filter).query(async ({ ctx: { core }, input }) => {
    const { calls, next } = core.activity.list(input, EXPORTED_AT_ONCE, input.cursor ?? undefined);
    // Local time as 2027-01-31 14:05:00, which a spreadsheet reads as a date in any region.
    const times = new Intl.DateTimeFormat('sv', { dateStyle: 'short', timeStyle: 'medium' });
    const rows = calls.map((call) => [
      times.format(call.at),
      call.agent,
      call.site,
      call.tool,
      call.outcome,
      call.error,
      call.milliseconds,
      call.address,
      call.arguments,
    ]);
    const continues = Boolean(input.cursor);
    return { text: await toCsv(continues ? rows : [HEADINGS, ...rows], { continues }), calls: calls.length, next };
  }),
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
