import { z } from 'zod';
import { Problem } from '../../common/problem.ts';
import { editableCaption, editCaption } from '../../media/captions/edit-caption.ts';
import { readThumbnail } from '../../media/library/thumbnails.ts';
import { audit } from '../../mirror/audit/audit.ts';
import { filesWithoutAlt } from '../../mirror/audit/file-checks.ts';
import { MAX_QUERY_LENGTH, MEDIA_KINDS } from '../../mirror/files/files.ts';
import { usesOfFile, withAddress, withinACall } from '../../mirror/references/uses.ts';
import { EVERYTHING } from '../../mirror/sync/site-sync.ts';
import { afterDeciding } from '../writes/approvals.ts';
import { captionInput } from './imports.ts';
import { procedure, router } from '../trpc.ts';

const ofSite = z.object({ siteId: z.number().int() });
const ofItem = ofSite.extend({ id: z.union([z.number(), z.string().max(200)]) });
const filter = ofSite.extend({
  text: z.string().max(MAX_QUERY_LENGTH).optional(),
  kind: z.enum(MEDIA_KINDS).optional(),
  among: z.array(z.int()).optional(),
});

/** Pictures travel as data, since an image's own request could not carry the API's secret. */
function dataUrl(thumbnail: Buffer | undefined): string | null {
  return thumbnail ? `data:image/jpeg;base64,${thumbnail.toString('base64')}` : null;
}

export const libraryRouter = router({
  /** Answers from the index at once, newest first, and has it catch up with the site meanwhile. */
  search: procedure
    .input(
      filter.extend({
        limit: z.number().int().min(1).max(500).default(100),
        cursor: z.number().int().positive().nullish(),
      }),
    )
    .query(({ ctx: { core }, input: { siteId, cursor, ...query } }) => {
      core.media.library.keepUp(siteId);
      return core.media.library.index(siteId).search({ ...query, cursor: cursor ?? undefined });
    }),

  count: procedure.input(filter).query(({ ctx, input }) => ctx.core.media.library.index(input.siteId).count(input)),

  /** The files that a check of the whole site finds, for `among`. */
  lacking: procedure
    .input(ofSite.extend({ check: z.enum(['unused_files', 'missing_alt']) }))
    .query(async ({ ctx: { core }, input: { siteId, check }, signal }) => {
      const { findings, obstacle } =
        check === 'missing_alt'
          ? await filesWithoutAlt(core.mirrors.of(siteId))
          : await core.mirrors.ask(siteId, { ...EVERYTHING, signal }, (mirror, coverage) =>
              audit(check, mirror, coverage, { visitFor: 0 }),
            );
      return { ids: findings.map(({ id }) => Number(id)), obstacle };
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

  uses: procedure.input(ofItem).query(async ({ ctx: { core }, input }) => {
    const { uses, unseen } = await usesOfFile(core.mirrors, input.siteId, input.id, withinACall());
    const { records } = core.mirrors.of(input.siteId);
    return {
      unseen,
      uses: uses.map((use) => ({ ...use, link: use.link ?? records.get(use.panel, use.id)?.record.link })),
    };
  }),

  /** For a file whose item tells none. */
  address: procedure.input(ofItem).query(async ({ ctx: { core }, input: { siteId, id } }) => {
    const item = core.media.library.index(siteId).get(id);
    return (item && (await withAddress(core.sites.get(siteId), item)).url) ?? null;
  }),

  /** Asks the site, and answers the file as the library then has it. */
  reread: procedure.input(ofItem).mutation(async ({ ctx: { core }, input: { siteId, id } }) => {
    await core.media.library.reread(core.sites.get(siteId), id);
    return core.media.library.index(siteId).get(id) ?? null;
  }),

  /** The parts that can be changed, as the site has them now. */
  words: procedure.input(ofItem).query(async ({ ctx: { core }, input: { siteId, id } }) => {
    const connection = core.sites.get(siteId);
    return (await editableCaption(connection, await core.media.library.reread(connection, id))).words;
  }),

  saveWords: procedure
    .input(ofItem.extend({ seen: captionInput, words: captionInput }))
    .mutation(async ({ ctx: { core, channel }, input: { siteId, id, ...edit }, signal }) => {
      const connection = core.sites.get(siteId);
      const file = core.media.library.index(siteId).get(id) ?? (await core.media.library.reread(connection, id));
      const writeId = await editCaption(core, connection, { file, ...edit }, channel);
      return afterDeciding(core, writeId ? [writeId] : [], true, signal);
    }),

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
