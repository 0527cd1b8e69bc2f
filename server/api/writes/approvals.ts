import { z } from 'zod';
import type { Json } from '../../common/json.ts';
import type { ProblemData } from '../../common/problem.ts';
import type { Core } from '../../core.ts';
import { jsonObject } from '../../tools/inputs.ts';
import { STATUSES } from '../../writes/model/change.ts';
import { newestWrites, writesById, type WriteSummary } from '../../writes/store/history/write-summaries.ts';
import { settlement } from './settling.ts';
import { id, procedure, router } from '../trpc.ts';

export const selection = z.object({
  changes: z.array(z.object({ id, fingerprint: z.string().optional() })).optional(),
  writes: z.array(id).optional(),
  runs: z.array(id).optional(),
  upToWrite: id.optional(),
});

/** With `wait`, the answer comes once each write is settled or the site is found unreachable. */
export const waiting = z.object({ wait: z.boolean().default(true) });

export const page = z.object({ cursor: id.nullish(), limit: z.int().min(1).max(5000).default(100) });

export interface Decided {
  writes: WriteSummary[];
  /** Why approved changes are still waiting, if the site is the cause. */
  obstacle?: ProblemData;
}

export async function afterDeciding(
  core: Core,
  writeIds: number[],
  wait: boolean,
  signal?: AbortSignal,
): Promise<Decided> {
  if (wait) await core.writes.waitForSending(writeIds, signal);
  const writes = writesById(core.store, writeIds);
  const waitingWrite = writes.find((write) => write.counts.approved);
  return { writes, obstacle: waitingWrite && core.writes.obstacle(waitingWrite.siteId)?.toJSON() };
}

const oneChange = waiting.extend({ change: id, fingerprint: z.string().optional() });

const correction = z.object({
  fields: jsonObject.optional(),
  skipSpans: z.record(z.string(), z.array(z.int())).optional(),
});

const fieldName = z.string().max(200);
const passageId = z.string().max(100);
const value = z.custom<Json>((given) => given !== undefined);
const side = z.enum(['ours', 'theirs']);

/** `keep` settles every passage that clashes and has no choice yet: `ours` is the change's, `theirs` the site's. */
const resolution = z.object({ fields: jsonObject.optional(), keep: side.optional() });

export const approvalsRouter = router({
  /** Newest first, of all statuses unless one is given. */
  list: procedure.input(page.extend({ status: z.enum(STATUSES).optional() })).query(({ ctx: { core }, input }) => {
    const writes = newestWrites(core.store, input.limit, input.status, input.cursor ?? undefined);
    return { writes, next: writes.length === input.limit ? writes.at(-1)?.id : undefined };
  }),

  /** A write and its changes; the cursor is the position after which to go on. */
  get: procedure.input(page.extend({ write: id })).query(({ ctx: { core }, input }) => {
    const { stored } = core.writes;
    const write = writesById(core.store, [stored.write(input.write).id])[0] as WriteSummary;
    const changes = stored.changesOf(write.id, input.cursor ?? 0, input.limit);
    return { write, changes, next: changes.length === input.limit ? changes.at(-1)?.position : undefined };
  }),

  approve: procedure
    .input(selection.extend(waiting.shape))
    .mutation(({ ctx: { core, channel }, input, signal }) =>
      afterDeciding(core, core.writes.review.approve(input, channel), input.wait, signal),
    ),

  reject: procedure
    .input(selection.extend({ reason: z.string().trim().max(2000).optional() }))
    .mutation(({ ctx: { core, channel }, input }) =>
      afterDeciding(core, core.writes.review.reject(input, channel, input.reason), false),
    ),

  takeBack: procedure
    .input(selection)
    .mutation(({ ctx: { core }, input }) => afterDeciding(core, core.writes.review.takeBack(input), false)),

  dismiss: procedure
    .input(selection)
    .mutation(({ ctx: { core }, input }) => afterDeciding(core, core.writes.review.dismiss(input), false)),

  /** Returns rejected changes to the queue. */
  reopen: procedure
    .input(selection)
    .mutation(({ ctx: { core }, input }) => afterDeciding(core, core.writes.review.reopen(input), false)),

  leaveOut: procedure
    .input(z.object({ changes: z.array(id), isLeftOut: z.boolean() }))
    .mutation(({ ctx: { core }, input }) => core.writes.review.leaveOut(input.changes, input.isLeftOut)),

  keepTyping: procedure
    .input(
      z.object({
        change: id,
        name: fieldName,
        passage: passageId.nullable(),
        typing: z.object({ initial: value, typed: value }).nullable(),
      }),
    )
    .mutation(({ ctx: { core }, input: { typing, ...place } }) => core.writes.review.keepTyping(place, typing)),

  /** Without a correction, the change goes back to what the agent asked for. Answers the fingerprints that it may have moved. */
  saveCorrection: procedure
    .input(z.object({ change: id, fingerprint: z.string().optional(), correction: correction.optional() }))
    .mutation(async ({ ctx: { core }, input }) => {
      const changes = await core.writes.review.saveCorrection(input.change, input.fingerprint, input.correction);
      return changes.map((change) => ({ id: change.id, fingerprint: change.fingerprint }));
    }),

  choose: procedure
    .input(
      z.object({
        change: id,
        field: fieldName,
        passage: passageId,
        choice: z.union([side, z.literal('combined'), z.object({ text: z.string() })]),
      }),
    )
    .mutation(({ ctx: { core }, input }) =>
      core.writes.review.choose(input.change, input.field, input.passage, input.choice),
    ),

  /** Approves with the reviewer's own values, or without some of a text's replacements. */
  correct: procedure
    .input(oneChange.extend(correction.shape))
    .mutation(async ({ ctx: { core, channel }, input, signal }) =>
      afterDeciding(
        core,
        await core.writes.review.correct(input.change, input.fingerprint, input, channel),
        input.wait,
        signal,
      ),
    ),

  presentFields: procedure
    .input(z.object({ change: id }))
    .query(({ ctx: { core }, input }) => core.writes.review.presentFields(input.change)),

  previewOnPresent: procedure
    .input(resolution.extend({ change: id }))
    .query(({ ctx: { core }, input }) => core.writes.review.previewOnPresent(input.change, input)),

  /** The fingerprint is the preview's. */
  applyOnPresent: procedure
    .input(oneChange.extend(resolution.shape))
    .mutation(async ({ ctx: { core, channel }, input, signal }) =>
      afterDeciding(
        core,
        await core.writes.review.applyOnPresent(input.change, input.fingerprint, channel, input),
        input.wait,
        signal,
      ),
    ),

  settle: procedure
    .input(settlement)
    .mutation(async ({ ctx: { core, channel }, input, signal }) =>
      afterDeciding(core, [await core.writes.settle(input, channel)], input.wait, signal),
    ),
});
