import PQueue from 'p-queue';
import { Problem } from '../common/problem.ts';
import { DAY, HOUR, MINUTE, SECOND } from '../common/time.ts';
import type { MediaItem } from '../sites/contract/media-store.ts';
import type { Connection } from '../sites/registry/connection.ts';
import { type Change, IS_OUTSTANDING_SQL } from '../writes/model/change.ts';
import { fileKey } from '../writes/plan/plan-file.ts';
import type { MediaServices } from './imports/parts.ts';

const LEAST_PAUSE = 15 * SECOND;
/** Far longer than any server holds a request. */
const WATCHED_FOR = DAY;
/** A copy that is stored later than this is more likely one that the user uploaded by hand, with the same login. */
const LIKELY_WITHIN = 10 * MINUTE;
const LATE_COPY = {
  code: 'late_copy',
  message:
    'The site answered too late, so this file was sent again and arrived twice. This is the spare copy; the other stays.',
} as const;

type Watch = { id: number; changeId: number; givenUpAt: number };

/** Whether removing the spare would lose words that someone has given it. */
function hasOwnWords(spare: MediaItem, kept: MediaItem): boolean {
  // With no title given, WordPress makes one of the file's name, in which a second copy has a number.
  const isMadeUp = (title: string): boolean => spare.name.toLowerCase().startsWith(title.toLowerCase());
  const words = (item: MediaItem): unknown[] => [item.description, item.alt, item.tags?.join(), item.copyright];
  const hasTitle = spare.title && spare.title !== kept.title && !isMadeUp(spare.title);
  return Boolean(hasTitle) || words(spare).some((text, at) => text && text !== words(kept)[at]);
}

/**
 * Neither WordPress nor WIZZO can be told to forget a request, so an upload that was given up may still be stored
 * after its repeat. Each such upload is watched for, and accounts for the removal of one copy at most.
 */
export class LateCopies {
  readonly #services: MediaServices;
  readonly #closing: AbortSignal;
  readonly #turns = new PQueue({ concurrency: 1 });
  #timer: NodeJS.Timeout | undefined;

  constructor(services: MediaServices, closing: AbortSignal) {
    this.#services = services;
    this.#closing = closing;
  }

  /** Looks less often as the latest of them grows old, for as long as there are any. */
  watch(): void {
    if (this.#timer || this.#closing.aborted) return;
    const latest = this.#services.store.get<{ at: number | null }>(
      'SELECT max(given_up_at) AS at FROM unanswered_uploads',
    );
    if (!latest?.at) return;
    const pause = Math.min(Math.max(Date.now() - latest.at, LEAST_PAUSE), HOUR);
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      this.clear()
        .then(() => this.watch())
        .catch((error: unknown) => this.#closing.aborted || this.#services.log.fault('looking for late copies', error));
    }, pause).unref();
  }

  /** Removes the copies that have arrived by now. What the site does not answer is left for the next look. */
  clear(siteId?: number): Promise<void> {
    const sql = `SELECT u.id, change_id AS changeId, given_up_at AS givenUpAt FROM unanswered_uploads u
      JOIN changes c ON c.id = change_id WHERE site_id = coalesce(?, site_id)`;
    return this.#turns.add(async () => {
      if (this.#closing.aborted) return;
      for (const watch of this.#services.store.all<Watch>(sql, siteId ?? null)) {
        await this.#look(watch).catch((error: unknown) => {
          if (!(error instanceof Problem)) throw error;
        });
        this.#closing.throwIfAborted();
      }
    });
  }

  async #look({ id, changeId, givenUpAt }: Watch): Promise<void> {
    const { store, writes, sites } = this.#services;
    const change = writes.stored.change(changeId);
    const connection = sites.get(change.siteId);
    const forget = (): void => void store.run('DELETE FROM unanswered_uploads WHERE id = ?', id);
    const spare = await this.#findSpare(connection, change);
    if (!spare) return Date.now() - givenUpAt > WATCHED_FOR ? forget() : undefined;
    const planner = writes.planner(connection);
    await planner.removeFile(spare.item.id);
    const { plan } = planner.drafts[0]!;
    if (plan.uses?.length) return forget();
    // Only what is known to lose nothing goes without a person's word.
    const isLikelyOurs = Date.parse(spare.item.modifiedAt ?? '') < givenUpAt + LIKELY_WITHIN;
    const isHarmless = isLikelyOurs && !spare.hasOwnWords && !plan.cautions.some(({ code }) => code === 'unchecked');
    plan.cautions.unshift(LATE_COPY);
    const write = { siteId: connection.id, tool: 'delete_media', title: plan.title };
    const writeId = writes.submit(write, planner, isHarmless ? change.decision?.door : undefined, forget);
    await writes.waitForSending([writeId], this.#closing);
  }

  /** A copy that no change accounts for, beside one that stays. */
  async #findSpare(
    connection: Connection,
    { plan: { operation } }: Change,
  ): Promise<{ item: MediaItem; hasOwnWords: boolean } | undefined> {
    if (operation.kind !== 'upload') return undefined;
    const { stored } = this.#services.writes;
    const copies = await connection.use((site) => site.media.findOwnCopies(operation.file));
    const uploads = (status: string): Change[] =>
      stored.where(
        `file_hash = ? AND +site_id = ? AND kind = 'upload' AND +${status}`,
        operation.file.sha256,
        connection.id,
      );
    // One that is on its way may have made a copy that is not on record yet.
    if (uploads(IS_OUTSTANDING_SQL).length > 0) return undefined;
    const recorded = new Set(uploads("status = 'applied'").map(({ result }) => String(result.id)));
    const isRecorded = ({ id }: MediaItem): boolean => recorded.has(String(id));
    const staying = copies.filter(
      ({ id }) =>
        stored.where("record_key = ? AND +site_id = ? AND kind = 'remove_file'", fileKey(id), connection.id).length ===
        0,
    );
    const kept = staying.find(isRecorded) ?? staying[0];
    const item = staying.find((copy) => copy !== kept && !isRecorded(copy));
    return kept && item && { item, hasOwnWords: hasOwnWords(item, kept) };
  }
}
