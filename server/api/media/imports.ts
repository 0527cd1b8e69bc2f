import type { RequestHandler } from 'express';
import { z } from 'zod';
import { toProblem } from '../../common/problem.ts';
import type { Core } from '../../core.ts';
import { importChoices, webSize } from '../../media/imports/journal/choices.ts';
import { FILE_STATUSES } from '../../media/imports/journal/file-list.ts';
import type { ImportView } from '../../media/imports/progress.ts';
import { reportOf } from '../../media/imports/report.ts';
import { fileFields, galleryFields, galleryPanels, recordsTitled } from '../../media/imports/placing/targets.ts';
import { MAX_IMPORT_FILES } from '../../media/sources/scan.ts';
import type { Channel } from '../../writes/model/change.ts';
import { procedure, router } from '../trpc.ts';

const ofImport = z.object({ id: z.number().int() });
const ofPanel = z.object({ siteId: z.number().int(), panel: z.string() });
const ofFiles = ofImport.extend({ files: z.array(z.number().int()).max(MAX_IMPORT_FILES) });
const fileFilter = ofImport.extend({
  statuses: z.array(z.enum(FILE_STATUSES)).optional(),
  withoutRow: z.boolean().optional(),
  withoutAlt: z.boolean().optional(),
  onTable: z.boolean().optional(),
  problemCode: z.string().optional(),
});
const words = z.string().trim().max(5000).optional();
export const captionInput = z.object({
  title: words,
  description: words,
  alt: words,
  copyright: words,
  tags: z.array(z.string().max(200)).max(200).optional(),
});

function view({ media: { imports } }: Core, id: number): ImportView {
  return imports.progress.view(imports.journal(id));
}

/** Every action answers the import as it then stands. */
function acting<Input extends { id: number }>(act: (core: Core, input: Input, channel: Channel) => unknown) {
  return async ({ ctx, input }: { ctx: { core: Core; channel: Channel }; input: Input }): Promise<ImportView> => {
    await act(ctx.core, input, ctx.channel);
    return view(ctx.core, input.id);
  };
}

export const importsRouter = router({
  running: procedure.query(({ ctx }) => ctx.core.media.imports.running),

  list: procedure
    .input(
      z
        .object({ siteId: z.number().int().optional(), limit: z.number().int().min(1).max(100).default(20) })
        .prefault({}),
    )
    .query(({ ctx: { core }, input }) =>
      core.media.imports.list(input.siteId, input.limit).map(({ id }) => view(core, id)),
    ),

  get: procedure.input(ofImport).query(({ ctx, input }) => view(ctx.core, input.id)),

  /** Lists the files and answers a draft, whose preview fills in from then on. Nothing is sent before `start`. */
  create: procedure
    .input(
      z.object({
        siteId: z.number().int(),
        paths: z.array(z.string().min(1)).min(1).max(MAX_IMPORT_FILES),
        choices: importChoices.prefault({}),
        resume: z.boolean().optional(),
      }),
    )
    .mutation(async ({ ctx: { core }, input: { siteId, paths, choices, resume } }) =>
      view(core, await core.media.drafts.create(core.sites.get(siteId), paths, choices, resume)),
    ),

  /** Replaces all of a draft's choices. */
  configure: procedure
    .input(ofImport.extend({ choices: importChoices }))
    .mutation(acting((core, { id, choices }) => core.media.drafts.configure(id, choices))),
  caption: procedure
    .input(ofFiles.extend({ words: captionInput }))
    .mutation(({ ctx, input }) => ctx.core.media.drafts.caption(input.id, input.files, input.words)),
  include: procedure
    .input(ofFiles.extend({ isIncluded: z.boolean() }))
    .mutation(({ ctx, input }) => ctx.core.media.drafts.include(input.id, input.files, input.isIncluded)),
  move: procedure
    .input(ofFiles.extend({ before: z.number().int().optional() }))
    .mutation(({ ctx, input }) => ctx.core.media.drafts.move(input.id, input.files, input.before)),
  forgetArrangement: procedure
    .input(ofImport)
    .mutation(({ ctx, input }) => ctx.core.media.drafts.forgetArrangement(input.id)),
  weigh: procedure.input(ofImport).query(({ ctx, input }) => ctx.core.media.drafts.weigh(input.id)),

  /** Also resumes. */
  start: procedure.input(ofImport).mutation(acting((core, { id }, channel) => core.media.imports.start(id, channel))),
  pause: procedure.input(ofImport).mutation(acting((core, { id }) => core.media.imports.pause(id))),
  cancel: procedure.input(ofImport).mutation(({ ctx, input }) => ctx.core.media.imports.cancel(input.id)),
  retry: procedure
    .input(ofImport.extend({ webSize: webSize.optional() }))
    .mutation(acting((core, input, channel) => core.media.imports.retry(input.id, channel, input.webSize))),
  undo: procedure.input(ofImport).mutation(acting((core, { id }, channel) => core.media.imports.undo(id, channel))),
  /** Asks the site afresh. */
  lookForTwins: procedure.input(ofImport).mutation(({ ctx, input }) => ctx.core.media.imports.lookForTwins(input.id)),
  /** The reviewer sees `reason`, so a screen gives it in their language. */
  queueTwinRemoval: procedure
    .input(ofImport.extend({ reason: z.string().max(500).default('Files that arrived twice') }))
    .mutation(({ ctx, input }) => ctx.core.media.imports.queueTwinRemoval(input.id, input.reason)),

  files: procedure
    .input(
      fileFilter.extend({
        /** Only these, of which the light table asks for those in sight. */
        ids: z.array(z.number().int()).max(1000).optional(),
        /** Of an undone import: only the files that went, or only those that stayed. */
        removed: z.boolean().optional(),
        limit: z.number().int().min(1).max(1000).default(200),
        cursor: z.number().int().nullish(),
      }),
    )
    .query(({ ctx: { core }, input: { id, cursor, ids, removed, ...filter } }) => {
      const { imports } = core.media;
      const journal = imports.journal(id);
      const page =
        ids?.flatMap((each) => journal.files.get(each) ?? []) ??
        journal.files.page({ ...filter, after: cursor ?? undefined });
      const files = page
        .map((file) => imports.progress.file(journal, file))
        .filter(({ undo }) => removed === undefined || removed === (undo === 'undone'));
      return { files, nextCursor: page.length === filter.limit ? page.at(-1)?.id : undefined };
    }),

  /** The files' ids, as the light table lays them out. */
  order: procedure.input(fileFilter).query(({ ctx, input: { id, ...filter } }) => {
    const journal = ctx.core.media.imports.journal(id);
    return journal.files.inOrder(journal.read().choices, filter);
  }),

  notes: procedure.input(ofImport).query(({ ctx, input }) => {
    const journal = ctx.core.media.imports.journal(input.id);
    return {
      unmatchedRows: journal.notes.list('unmatched_row'),
      placed: journal.notes.list('placed'),
      notPlaced: journal.notes.list('not_placed'),
      suspectedTwins: journal.notes.list('suspected_twin'),
    };
  }),

  report: procedure
    .input(ofImport)
    .query(({ ctx, input }) => reportOf(ctx.core.media.imports.journal(input.id), ctx.core.media.imports.progress)),

  panels: procedure
    .input(ofPanel.pick({ siteId: true }).extend({ galleryOnly: z.boolean().optional() }))
    .query(async ({ ctx, input }) => {
      const connection = ctx.core.sites.get(input.siteId);
      const panels = await (input.galleryOnly ? galleryPanels(connection) : connection.panels());
      return panels.map(({ name, title }) => ({ name, title }));
    }),

  fields: procedure.input(ofPanel.extend({ galleryOnly: z.boolean() })).query(async ({ ctx, input }) => {
    const connection = ctx.core.sites.get(input.siteId);
    const panel = await connection.open({ panel: input.panel }, { access: 'write' });
    const fields = input.galleryOnly ? galleryFields(connection, panel) : fileFields(connection, panel, false);
    return fields.map(({ name, label, type }) => ({ name, label, type }));
  }),

  records: procedure.input(ofPanel.extend({ text: z.string().max(500).default('') })).query(async ({ ctx, input }) => {
    const connection = ctx.core.sites.get(input.siteId);
    return recordsTitled(connection, await connection.open({ panel: input.panel }, { access: 'write' }), input.text);
  }),
});

/** `PUT /api/dropped/:drop?name=…`, with the file as its body. tRPC would hold the whole file in memory. */
export function receiveDroppedFile(core: Core): RequestHandler<{ drop: string }> {
  return async (request, response) => {
    const { name } = request.query;
    try {
      const content = request.iterator({ destroyOnReturn: false });
      response.json(
        await core.media.dropped.receive(request.params.drop, typeof name === 'string' ? name : '', content),
      );
    } catch (error) {
      response.status(400).set('connection', 'close').json(toProblem(error));
    }
  };
}
