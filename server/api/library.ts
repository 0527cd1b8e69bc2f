import { z } from 'zod';
import { Problem } from '../common/problem.ts';
import { readThumbnail } from '../media/library/thumbnails.ts';
import { MAX_QUERY_LENGTH, MEDIA_KINDS } from '../mirror/files/files.ts';
import { usesOfFile, withinACall } from '../mirror/references/uses.ts';
import { procedure, router } from './trpc.ts';

const ofSite = z.object({ siteId: z.number().int() });
const ofItem = ofSite.extend({ id: z.union([z.number(), z.string().max(200)]) });

/** Pictures travel as data, since an image's own request could not carry the API's secret. */
function dataUrl(thumbnail: Buffer | undefined): string | null {
  return thumbnail ? `data:image/jpeg;base64,${thumbnail.toString('base64')}` : null;
}

export const libraryRouter = router({
  /** Answers from the index at once, newest first, and has it catch up with the site meanwhile. */
  search: procedure
    .input(
      ofSite.extend({
        text: z.string().max(MAX_QUERY_LENGTH).optional(),
        kind: z.enum(MEDIA_KINDS).optional(),
        limit: z.number().int().min(1).max(500).default(100),
        cursor: z.number().int().positive().nullish(),
      }),
    )
    .query(({ ctx: { core }, input: { siteId, cursor, ...query } }) => {
      core.media.library.keepUp(siteId);
      return core.media.library.index(siteId).search({ ...query, cursor: cursor ?? undefined });
    }),

  coverage: procedure.input(ofSite).query(({ ctx: { core }, input }) => {
    core.media.library.keepUp(input.siteId);
    return core.media.library.coverage(input.siteId);
  }),

  /** Reads the whole library again, and answers when that is done. */
  refresh: procedure.input(ofSite).mutation(async ({ ctx: { core }, input }) => {
    await core.media.library.refresh(input.siteId);
    return core.media.library.coverage(input.siteId);
  }),

  uses: procedure
    .input(ofItem)
    .query(({ ctx, input }) => usesOfFile(ctx.core.mirrors, input.siteId, input.id, withinACall())),

  /** Null for a file that is no picture, is gone, or is out of reach and was never seen. */
  thumbnail: procedure.input(ofItem).query(async ({ ctx: { core }, input }) => {
    const connection = core.sites.get(input.siteId);
    try {
      return dataUrl((await core.media.library.look(connection, input.id)).thumbnail);
    } catch (error) {
      if (error instanceof Problem) return null;
      throw error;
    }
  }),

  /** Of a file that was prepared here: in an import's preview, or waiting for approval. */
  stagedThumbnail: procedure
    .input(z.object({ sha256: z.hash('sha256') }))
    .query(async ({ ctx: { core }, input }) =>
      dataUrl(await readThumbnail(core.media.preparer.thumbnailFolder, input.sha256)),
    ),
});
