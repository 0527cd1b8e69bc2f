import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import PQueue from 'p-queue';
import { isRefusal } from '../../common/problem.ts';
import { contentMark, type MediaItem, type StagedFile } from '../../sites/contract/media-store.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { type Files, kindOf, UNTOLD } from './files.ts';

const FETCHED_AT_ONCE = 4;
/** Of each kind of likely file. Any of them may cost a request to learn its size. */
const GLANCED_AT = 10;
const MAX_MARKED = 50;

type Turn = { signal?: AbortSignal; priority?: number };

const byAge = (a: MediaItem, b: MediaItem): number => Number(a.id) - Number(b.id);
const distinct = (items: MediaItem[]): MediaItem[] => [
  ...new Map(items.map((item) => [String(item.id), item])).values(),
];

/** A site in trouble says nothing of a file, but one that answers that it is not there does. */
function unlessMissing(error: unknown): undefined {
  const isMissing =
    isRefusal(error) &&
    (error.code === 'file_not_shown' || (error.code === 'download_failed' && Number(error.extra?.status) < 429));
  if (isMissing) return undefined;
  throw error;
}

/** Finds a site's files by content. No site tells hashes, so only files of the very same size are fetched and hashed. */
export class Contents {
  readonly #connection: Connection;
  readonly #files: Files;
  readonly #turns = new PQueue({ concurrency: 1 });
  readonly #lanes = new PQueue({ concurrency: FETCHED_AT_ONCE });
  /** Not tried again until the next start. */
  readonly #missing = new Set<string>();

  constructor(connection: Connection, files: Files) {
    this.#connection = connection;
    this.#files = files;
  }

  /** For each file, those that Paneldesk uploaded or has compared before, as they are now. It needs no sync. */
  async noted(files: StagedFile[]): Promise<MediaItem[][]> {
    const ids = [...new Set(files.flatMap(({ sha256 }) => this.#files.notes.idsWithHash(sha256)))];
    return this.#match(files, ids.length > 0 ? await this.#connection.use((site) => site.media.read(ids)) : []);
  }

  /** For each file, all with its content among those that the mirror holds, oldest first. */
  held(files: StagedFile[], signal?: AbortSignal): Promise<MediaItem[][]> {
    const library = this.#files;
    const ofSize = (bytes: number | null, file?: StagedFile): MediaItem[] =>
      library.idsOfSize(bytes, file && kindOf(file)).flatMap((id) => library.get(id) ?? []);
    const ofEachKind = [...new Map(files.map((file) => [kindOf(file), file])).values()];
    return this.#turns.add(async () => {
      const unmeasured = ofEachKind.flatMap((file) => ofSize(null, file));
      await this.#inLanes(unmeasured, async (item) => library.noteSize(item.id, await this.#measure(item)), { signal });
      const alike = [
        ...files.flatMap(({ bytes }) => ofSize(bytes)),
        ...ofEachKind.flatMap((file) => ofSize(UNTOLD, file)),
      ];
      await this.#inLanes(distinct(alike), (item) => this.#hash(item), { signal });

      const hashed = files.flatMap(({ sha256 }) => library.notes.idsWithHash(sha256));
      const marked = files.flatMap((file) => library.search({ text: contentMark(file), limit: MAX_MARKED }).items);
      const ids = [...new Set([...hashed, ...marked.map(({ id }) => id)])];
      return this.#match(files, ids.length > 0 ? await this.#connection.use((site) => site.media.read(ids)) : []);
    });
  }

  /** For a library that cannot be listed: those that the site's own search finds by the mark in their name. */
  async marked(files: StagedFile[]): Promise<MediaItem[][]> {
    return this.#match(files, await this.#search(files.map(contentMark), MAX_MARKED));
  }

  /** While the library is still being read: among the newest files and those of a like name. */
  async likely(files: StagedFile[]): Promise<MediaItem[][]> {
    const stems = files.map(({ name }) => parse(name).name.replaceAll(/\s+/g, '-'));
    const items = await this.#search([undefined, ...stems], GLANCED_AT);
    const compare = async (item: MediaItem): Promise<void> => {
      const alike = files.filter((file) => kindOf(file) === kindOf(item));
      const bytes = alike.length > 0 ? (item.bytes ?? (await this.#measure(item))) : 0;
      if (bytes === UNTOLD || alike.some((file) => file.bytes === bytes)) await this.#hash(item);
    };
    await this.#inLanes(items, compare, { priority: 1 });
    return this.#match(files, items);
  }

  #match(files: StagedFile[], items: MediaItem[]): MediaItem[][] {
    const known = items.toSorted(byAge).map((item) => ({ item, hashes: this.#files.notes.hashesOf(item) }));
    return files.map((file) => {
      const hashed = known.filter(({ hashes }) => hashes.includes(file.sha256));
      const marked = known.filter(({ item }) => item.name.includes(contentMark(file)));
      // A crop that the site made may keep the name, and so may the upload itself after the site has shrunk it.
      const intact = marked.filter(({ item }) => (item.bytes ?? file.bytes) === file.bytes);
      const copies = new Set([...hashed, ...(hashed.length + intact.length > 0 ? intact : marked.slice(0, 1))]);
      return [...copies].map(({ item }) => item).sort(byAge);
    });
  }

  async #search(texts: (string | undefined)[], limit: number): Promise<MediaItem[]> {
    const search = (text?: string): Promise<MediaItem[]> =>
      this.#connection.use((site) => site.media.search({ text, limit }));
    return distinct((await Promise.all([...new Set(texts)].map(search))).flat());
  }

  /** Stops at the first failure, so that a site in trouble is not sent the other thousand requests. */
  async #inLanes(
    items: MediaItem[],
    work: (item: MediaItem) => Promise<void>,
    { signal, priority = 0 }: Turn,
  ): Promise<void> {
    const failures: unknown[] = [];
    const attempt = async (item: MediaItem): Promise<void> => {
      if (failures.length === 0 && !signal?.aborted) await work(item).catch((error: unknown) => failures.push(error));
    };
    await Promise.all(items.map((item) => this.#lanes.add(() => attempt(item), { priority })));
    signal?.throwIfAborted();
    if (failures.length > 0) throw failures[0];
  }

  /** The size of a file whose hash is known is of no more use. */
  async #measure(item: MediaItem): Promise<number> {
    if (this.#files.notes.hashesOf(item).length > 0) return 0;
    return (await this.#connection.use((site) => site.media.sizeOf(item)).catch(unlessMissing)) ?? UNTOLD;
  }

  async #hash(item: MediaItem): Promise<void> {
    const key = `${item.id} ${item.name}`;
    if (this.#missing.has(key) || this.#files.notes.hashesOf(item).length > 0) return;
    const content = await this.#connection.use((site) => site.media.download(item, 'original')).catch(unlessMissing);
    if (!content) return void this.#missing.add(key);
    const hash = createHash('sha256');
    for await (const chunk of content) hash.update(chunk);
    this.#files.notes.noteDownload(hash.digest('hex'), item);
  }
}
