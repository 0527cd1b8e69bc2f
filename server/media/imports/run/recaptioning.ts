import { batches } from '../../../common/pacing/batches.ts';
import { unlessRefused } from '../../../common/problem.ts';
import type { Mirrors } from '../../../mirror/mirrors.ts';
import type { MediaCaption } from '../../../sites/contract/media-store.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { Channel } from '../../../writes/model/change.ts';
import { planCompanions } from '../../../writes/plan/companions/plan-companions.ts';
import { pendingProposals } from '../../../writes/store/import-queries.ts';
import { planGalleryWords } from '../../captions/gallery-words.ts';
import { type NamedFile, readCaptions } from '../../captions/plan-captions.ts';
import { type CaptionPart, differingParts, onlyParts, withCredit } from '../../captions/words.ts';
import type { Library } from '../../library/library.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { captionOf, givenWords, wordsToSend } from '../journal/file-words.ts';
import type { Journal } from '../journal/journal.ts';
import type { MediaServices } from '../parts.ts';
import { findTarget } from '../placing/targets.ts';

const READ_AT_ONCE = 100;

export type RecaptioningParts = Pick<MediaServices, 'sites' | 'store' | 'writes'> & {
  library: Library;
  mirrors: Mirrors;
};

const namedFile = ({ storageId, siteName = '' }: ImportFile): NamedFile => ({ id: storageId!, name: siteName });

/** The mirror may not have read it yet. */
async function galleryArticle(connection: Connection, journal: Journal): Promise<{ panel: string; id: RecordId }[]> {
  const { gallery } = journal.read().choices;
  const id = journal.notes.last('placed')?.article?.id;
  if (!gallery || id === undefined) return [];
  return [{ panel: (await findTarget(connection, gallery, { galleryOnly: true })).panel.address.panel, id }];
}

/**
 * The site may have a file under other words than the person has now given it, and those may be a colleague's.
 * So the new ones wait among the approvals, as one write, in the place of what earlier imports proposed.
 */
export async function proposeCaptions(parts: RecaptioningParts, journal: Journal, signal: AbortSignal): Promise<void> {
  const { sites, store, writes, library, mirrors } = parts;
  const { siteId, title, door, choices } = journal.read();
  const connection = sites.get(siteId);
  const storable = connection.capabilities?.media?.captionParts ?? [];
  const arrived = [...journal.files.each('imported', 'duplicate')].filter(({ storageId }) => storageId !== undefined);
  const groups = [...Map.groupBy(arrived, ({ storageId }) => String(storageId)).values()].filter((copies) =>
    copies.some((file) => file.status === 'duplicate' && Object.keys(givenWords(file)).length > 0),
  );
  const planner = writes.planner(connection, { access: 'write' });
  const proposed = new Map<string, MediaCaption>();
  const outcomes: { file: ImportFile; notStored: CaptionPart[]; draft?: number }[] = [];
  for (const batch of batches(groups, READ_AT_ONCE)) {
    const files = batch.map((copies) => copies.find(({ twin }) => !twin) ?? copies[0]!);
    const held = await readCaptions(connection, files.map(namedFile)).catch(unlessRefused);
    for (const [at, file] of files.entries()) {
      const copies = batch[at]!;
      const given = Object.keys(Object.assign({}, ...copies.map(givenWords)) as MediaCaption);
      const caption = held?.get(String(file.storageId));
      const words = caption?.words ?? {};
      const own = wordsToSend(connection, choices, file, copies);
      // A credit that readers see stays in the caption.
      const all = own.copyright && words.description?.includes(own.copyright) ? withCredit(own) : own;
      const isGiven = (part: CaptionPart): boolean =>
        given.includes(part) ||
        (part === 'description' && given.includes('copyright') && !storable.includes('copyright'));
      const differing = differingParts(all, words);
      const changes = onlyParts(differing, (part) => part in words && isGiven(part));
      const draft = caption && Object.keys(changes).length > 0 ? planner.drafts.length : undefined;
      if (draft !== undefined) {
        await caption?.plan(planner, changes);
        proposed.set(String(file.storageId), changes);
      }
      library.keepWords(
        siteId,
        file.storageId as RecordId,
        onlyParts(all, (part) => !storable.includes(part)),
      );
      for (const copy of copies) {
        const brought = copy === file ? captionOf(file, copies) : captionOf(copy);
        outcomes.push({ file: copy, notStored: Object.keys(differingParts(brought, words)) as CaptionPart[], draft });
      }
    }
    signal.throwIfAborted();
  }
  const rewordings = new Map([...proposed].map(([id, words]) => [id, { words }]));
  if (proposed.size > 0)
    await planGalleryWords(mirrors, connection, planner, rewordings, await galleryArticle(connection, journal));
  await planCompanions(mirrors, connection, planner);
  await planner.finish();
  signal.throwIfAborted();
  store.durably(() => {
    const earlier = planner.drafts.map(({ recordKey }) => pendingProposals(store, siteId, recordKey));
    // What was proposed for an article because of other files still stands.
    const replaced = new Set(earlier.slice(0, proposed.size).flatMap((each) => each.map(({ writeId }) => writeId)));
    const outdated = earlier.flat().filter(({ writeId }) => replaced.has(writeId));
    if (outdated.length > 0) writes.review.reject({ changes: outdated.map(({ id }) => ({ id })) }, door as Channel);
    const captionWriteId =
      proposed.size > 0 ? writes.submit({ siteId, tool: 'save_record', title }, planner) : undefined;
    const changes = captionWriteId ? writes.stored.changesOf(captionWriteId) : [];
    journal.update({ captionWriteId });
    for (const { file, notStored, draft } of outcomes) {
      const fields = draft === undefined ? {} : proposed.get(String(file.storageId))!;
      const proposal = draft === undefined ? undefined : { changeId: changes[draft]!.id, parts: Object.keys(fields) };
      journal.files.change(file.id, { notStored, proposal });
    }
  });
}
