import { Problem } from '../../../common/problem.ts';
import { SECOND } from '../../../common/time.ts';
import type { MediaItem } from '../../../sites/contract/media-store.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import type { Change, Channel } from '../../../writes/model/change.ts';
import { unsentChanges } from '../../../writes/store/file-queries.ts';
import { withoutBlanks } from '../../captions/words.ts';
import type { KnownContents } from '../../known-contents.ts';
import { partsNotStored } from '../../library/library.ts';
import { sizesMissing } from '../../missing-sizes.ts';
import type { Prepared } from '../../prepare/prepared.ts';
import {
  isLikelyToFit,
  isOverLimit,
  learnUploadLimit,
  predatesLimit,
  tooLargeForSite,
  wasTooLarge,
} from '../../upload-limit.ts';
import type { Examiner } from './examiner.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { captionOf, wordsToSend } from '../journal/file-words.ts';
import type { Journal } from '../journal/journal.ts';
import { addToWrite, type MediaServices } from '../parts.ts';

export type UploadParts = Pick<MediaServices, 'store' | 'sites' | 'writes'> & { contents: KnownContents };

/** PHP's default time limit. An upload that is stored later still than this arrives twice, and is listed as a twin. */
const LATE_ARRIVAL = 30 * SECOND;
const MAX_LOST_UPLOADS = 3;
/** Unanswered uploads wait out of the lanes' way, but a site that answers none is not sent the whole folder. */
const MAX_OUTSTANDING = 100;

/** Takes back what the pipeline has not sent yet. The files get their turn again if the import goes on. */
export function withdrawUnsent({ store, writes }: Pick<MediaServices, 'store' | 'writes'>, journal: Journal): boolean {
  const { writeId, door } = journal.read();
  const changes = unsentChanges(writes.stored, writeId ?? 0).map(({ id }) => ({ id }));
  if (changes.length === 0) return false;
  store.durably(() => {
    for (const file of journal.files.next('sending', MAX_OUTSTANDING)) {
      if (changes.some(({ id }) => id === file.changeId)) journal.files.change(file.id, { status: 'prepared' });
    }
    writes.review.reject({ changes }, door as Channel);
  });
  return true;
}

/** Hands an import's files to the write pipeline a few at a time, and notes what became of them. */
export class Uploads {
  readonly #parts: UploadParts;
  readonly #journal: Journal;
  readonly #examiner: Examiner;
  readonly #signal: AbortSignal;
  readonly #unansweredSince = new Map<number, number>();
  /** A limit that was learnt earlier may have been raised, so it stops no file before the site has shown it again. */
  #hasMetLimit = false;

  constructor(parts: UploadParts, journal: Journal, examiner: Examiner, signal: AbortSignal) {
    [this.#parts, this.#journal, this.#examiner, this.#signal] = [parts, journal, examiner, signal];
  }

  async sendSome(): Promise<boolean> {
    const { writes, sites } = this.#parts;
    const connection = sites.get(this.#journal.read().siteId);
    const room = Math.min(connection.pace.lanes * 2 + this.#unansweredSince.size, MAX_OUTSTANDING);
    const { files } = this.#journal;
    if (files.hasAtLeast(room, 'sending')) return false;
    // Smallest first, the next refusal is the last.
    const file = this.#hasMetLimit ? files.smallest('new') : files.next('new', 1)[0];
    if (!file) return false;
    const prepared = file.prepared as Prepared;
    if (this.#hasMetLimit && isOverLimit(connection, prepared)) {
      this.#setAsideAsTooLarge(connection, file);
      this.#examiner.release(file);
      return true;
    }
    if (!isLikelyToFit(connection, prepared) && this.#isTryingSize(connection)) return false;
    const staged = await this.#examiner.stage(file);
    this.#signal.throwIfAborted();
    if (!staged) return true;
    const planner = writes.planner(connection);
    planner.upload(
      staged,
      withoutBlanks(wordsToSend(connection, this.#journal.read().choices, file, files.copiesOf(file))),
    );
    addToWrite(this.#parts, this.#journal, planner, ([changeId]) =>
      this.#journal.files.change(file.id, { status: 'sending', changeId }),
    );
    return true;
  }

  /** With `isStopping`, whatever has not left yet is taken back, and nothing is sent again. */
  async collect(isStopping: boolean): Promise<boolean> {
    const { store, writes } = this.#parts;
    let moved = isStopping && withdrawUnsent(this.#parts, this.#journal);
    for (const file of this.#journal.files.next('sending', MAX_OUTSTANDING)) {
      const id = file.changeId as number;
      const status = writes.stored.statusOf(id);
      if (status === 'uncertain') await this.#followUp(file, id, isStopping);
      else this.#unansweredSince.delete(id);
      if (status === 'uncertain' || status === 'sending' || status === 'approved') continue;
      store.transaction(() => this.#note(file, writes.stored.change(id), isStopping));
      moved = true;
    }
    return moved;
  }

  /** Files that may be over the limit go one at a time, so that one refusal speaks for the rest. */
  #isTryingSize(connection: Connection): boolean {
    return this.#journal.files
      .next('sending', MAX_OUTSTANDING)
      .some(
        ({ changeId = 0, prepared }) =>
          !this.#unansweredSince.has(changeId) && !isLikelyToFit(connection, prepared as Prepared),
      );
  }

  #setAsideAsTooLarge(connection: Connection, file: ImportFile): void {
    const prepared = file.prepared as Prepared;
    const mayShrink = this.#journal.read().choices.webSize !== 'off' && predatesLimit(connection, prepared);
    this.#journal.files.change(
      file.id,
      mayShrink
        ? { status: 'waiting', problem: undefined }
        : { status: 'failed', problem: tooLargeForSite(prepared).toJSON() },
    );
  }

  #note(file: ImportFile, change: Change, isStopping: boolean): void {
    const { writes, contents, sites } = this.#parts;
    const selection = { changes: [{ id: change.id }] };
    const prepared = file.prepared as Prepared;
    const { id, data, problem } = change.result;
    const connection = sites.get(change.siteId);
    learnUploadLimit(connection, change);
    if (change.status === 'pending') writes.review.reject(selection, this.#journal.read().door as Channel);
    if (change.status === 'applied') {
      if (data) contents.remember(change.siteId, prepared.original.sha256, data as MediaItem);
      const notStored = Object.keys(
        partsNotStored(captionOf(file, this.#journal.files.copiesOf(file)), (data ?? {}) as MediaItem),
      ) as ImportFile['notStored'];
      this.#journal.files.change(file.id, {
        status: 'imported',
        storageId: id,
        siteName: (data as MediaItem | undefined)?.name,
        notStored,
        problem: sizesMissing(data as MediaItem | undefined)?.toJSON(),
      });
    } else if (isStopping && problem?.code === 'not_applied' && (file.lost ?? 0) < MAX_LOST_UPLOADS) {
      this.#journal.files.change(file.id, { status: 'prepared' });
    } else {
      // The import lists its own failures and retries them, so they do not also wait among the approvals.
      if (change.status === 'failed') writes.review.dismiss(selection);
      this.#hasMetLimit ||= wasTooLarge(change);
      if (wasTooLarge(change)) this.#setAsideAsTooLarge(connection, file);
      else this.#journal.files.change(file.id, { status: 'failed', problem: reasonOf(change).toJSON() });
    }
    this.#examiner.release(file);
  }

  /** The pipeline looks for the file by its content once more before it acts on the verdict. */
  async #followUp(file: ImportFile, changeId: number, isStopping: boolean): Promise<void> {
    const since = this.#unansweredSince.get(changeId) ?? Date.now();
    this.#unansweredSince.set(changeId, since);
    if (Date.now() - since < LATE_ARRIVAL) return;
    this.#journal.files.markUnanswered(file.id);
    const lost = (file.lost ?? 0) + 1;
    const verdict = isStopping || lost >= MAX_LOST_UPLOADS ? 'not_applied' : 'send_again';
    try {
      await this.#parts.writes.settle({ change: changeId, verdict }, this.#journal.read().door as Channel);
    } catch (error) {
      if (!(error instanceof Problem && error.code === 'already_decided')) throw error;
    }
    this.#unansweredSince.delete(changeId);
    this.#journal.files.change(file.id, { lost });
  }
}

export function reasonOf({ status, result: { problem } }: Change): Problem {
  if (problem?.code === 'not_applied') {
    return new Problem(
      'upload_lost',
      'The file was sent, but the site never answered and does not have it. It may be too large for the site; try again, or at web size.',
    );
  }
  if (problem) return Problem.from(problem);
  if (status === 'queued_on_site') {
    return new Problem('queued_on_site', "The site holds this in its own queue. Approve it in the site's admin.");
  }
  return new Problem('withdrawn', 'It was taken out of the queue before it was sent. Retry to send it.');
}
