import { hash } from 'node:crypto';
import { link } from 'node:fs/promises';
import PQueue from 'p-queue';
import writeFileAtomic from 'write-file-atomic';
import type { Events } from '../../common/events.ts';
import { Problem, type ProblemData, SiteUnavailable } from '../../common/problem.ts';
import { SECOND } from '../../common/time.ts';
import { FILES_ONLY } from '../../mirror/files/copies-of.ts';
import { type Files, kindOf } from '../../mirror/files/files.ts';
import type { Question } from '../../mirror/mirror.ts';
import type { Mirrors } from '../../mirror/mirrors.ts';
import type { MediaCaption, MediaItem } from '../../sites/contract/media-store.ts';
import type { RecordId } from '../../sites/contract/panel.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { MAX_IMAGE_BYTES } from '../prepare/prepared.ts';
import type { Preparer } from '../preparer.ts';
import { saveStream } from '../sources/save.ts';
import { readThumbnail, thumbnailPath } from './thumbnails.ts';

const FRESH_FOR = 30 * SECOND;
const DOWNLOADS_AT_ONCE = 4;

export type Coverage = {
  indexed: number;
  /** How many files the site has, where it tells. */
  total: number | null;
  /** Every file of the site was indexed when it was last read. */
  complete: boolean;
  /** This connection cannot show all of the site's files. */
  partial: boolean;
  syncing: boolean;
  checkedAt: number | null;
  /** Why the last attempt to read the site failed. */
  problem?: ProblemData;
};

/** The parts of a caption that the site's item does not hold. */
export function partsNotStored(caption: MediaCaption, item: MediaItem): MediaCaption {
  return Object.fromEntries(
    Object.entries(caption).filter(([part, text]) => text?.length && !item[part as keyof MediaCaption]?.length),
  );
}

/** Every site's files as its mirror holds them, with their thumbnails. */
export class Library {
  readonly #mirrors: Mirrors;
  readonly #events: Events;
  readonly #preparer: Preparer;
  readonly #askedAt = new Map<number, number>();
  readonly #downloads = new PQueue({ concurrency: DOWNLOADS_AT_ONCE });

  constructor(mirrors: Mirrors, events: Events, preparer: Preparer) {
    this.#mirrors = mirrors;
    this.#events = events;
    this.#preparer = preparer;
  }

  index(siteId: number): Files {
    return this.#mirrors.of(siteId).files;
  }

  coverage(siteId: number): Coverage {
    const { parts, ...site } = this.#mirrors.of(siteId).coverage(FILES_ONLY);
    const { held = 0, total = null, isWhole = true, asOf = null, problem = site.problem } = parts[0] ?? {};
    const partial = isWhole && parts.length > 0 && total === null;
    const syncing = !isWhole && !problem;
    return { indexed: held, total, complete: isWhole && !partial, partial, syncing, checkedAt: asOf, problem };
  }

  /** Catches up in the background, unless that was tried a moment ago. */
  keepUp(siteId: number): void {
    if (Math.abs(Date.now() - (this.#askedAt.get(siteId) ?? 0)) < FRESH_FOR) return;
    this.#askedAt.set(siteId, Date.now());
    this.#catchUp(siteId, FILES_ONLY).catch(() => undefined);
  }

  /** Reads every file again. A site that is down shows in the coverage. */
  async refresh(siteId: number): Promise<void> {
    await this.#catchUp(siteId, { ...FILES_ONLY, whole: true, reread: true }).catch((error: unknown) => {
      if (!(error instanceof SiteUnavailable)) throw error;
    });
  }

  /** Takes in a file that Paneldesk has just uploaded, with the thumbnail that was made when it was prepared. */
  add(siteId: number, item: MediaItem, caption: MediaCaption, sha256: string): void {
    this.index(siteId).keep([item], partsNotStored(caption, item));
    this.#events.changed('media');
    const folder = this.#preparer.thumbnailFolder;
    const target = thumbnailPath(folder, thumbnailKey(siteId, item));
    // Only a picture has one, and one that is missing is fetched from the site when it is wanted.
    link(thumbnailPath(folder, sha256), target).catch(() => undefined);
  }

  /** Words that the site has no place for. */
  keepWords(siteId: number, id: RecordId, words: MediaCaption): void {
    const { kind: _kind, keptHere: _keptHere, ...item } = this.index(siteId).get(id) ?? {};
    if ('id' in item) this.index(siteId).keep([item as MediaItem], words);
  }

  remove(siteId: number, id: RecordId): void {
    this.index(siteId).forget(id);
    this.#events.changed('media');
  }

  /** As the site has it now, which the index learns too. */
  async reread(connection: Connection, id: RecordId): Promise<MediaItem> {
    const [item] = await connection.use((site) => site.media.read([id]));
    if (!item) throw new Problem('file_not_found', `There is no file ${id}. Take the storage_id from search_media.`);
    this.index(connection.id).keep([item]);
    return item;
  }

  /** A file with its thumbnail, if it is a picture. The site is asked only for what has not been seen before. */
  async look(connection: Connection, id: RecordId): Promise<{ item: MediaItem; thumbnail?: Buffer }> {
    const item = this.index(connection.id).get(id) ?? (await this.reread(connection, id));
    return { item, thumbnail: kindOf(item) === 'image' ? await this.#thumbnail(connection, item) : undefined };
  }

  #catchUp(siteId: number, question: Question): Promise<void> {
    return this.#mirrors.ask(siteId, question, () => undefined).finally(() => this.#events.changed('media'));
  }

  async #thumbnail(connection: Connection, item: MediaItem): Promise<Buffer> {
    const key = thumbnailKey(connection.id, item);
    const { thumbnailFolder, workers } = this.#preparer;
    const fetchOne = async (path: string): Promise<Buffer> => {
      await saveStream(await connection.site.media.download(item, 'thumbnail'), path, MAX_IMAGE_BYTES);
      const thumbnail = await workers.run('thumbnail', path);
      await writeFileAtomic(thumbnailPath(thumbnailFolder, key), thumbnail, { fsync: false });
      return thumbnail;
    };
    return (
      (await readThumbnail(thumbnailFolder, key)) ?? this.#downloads.add(() => this.#preparer.withScratch(fetchOne))
    );
  }
}

/** With the name, so that a replaced picture, or an id that a restored site uses again, gets a new thumbnail. */
function thumbnailKey(siteId: number, { id, name }: MediaItem): string {
  return hash('sha256', `${siteId}/${id}/${name}`);
}
