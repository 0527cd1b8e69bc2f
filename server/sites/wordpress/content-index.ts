import { createHash } from 'node:crypto';
import PQueue from 'p-queue';
import { Problem } from '../../common/problem.ts';
import { LANES } from '../http/site-http.ts';
import type { MediaItem, StagedFile } from '../media-store.ts';
import { FILE_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';
import { MAX_PER_PAGE, type Page, type RestApi } from './rest-api.ts';

type Entry = { id: number; url: string; kind: string; bytes?: number; measured?: boolean; sha256?: string };

const kindOf = (mimeType = ''): string => mimeType.split('/')[0]!;

/** A deleted file's name is given out again, and a cache may still hold the old file under it. */
export function uncachedAddress({ id, url = '' }: Pick<MediaItem, 'id' | 'url'>): string {
  return url.includes('?') ? url : `${url}?id=${id}`;
}

function unlessMissing(error: unknown): undefined {
  if (error instanceof Problem && error.code === 'download_failed' && Number(error.extra?.status) < 429)
    return undefined;
  throw error;
}

/** Finds files by content. WordPress keeps no hashes, so only files of the very same size are fetched and hashed. */
export class ContentIndex {
  readonly #api: RestApi;
  readonly #entries = new Map<number, Entry>();
  readonly #turns = new PQueue({ concurrency: 1 });
  /** Its own, so that a search does not wait behind thousands of files. */
  readonly #lanes = new PQueue({ concurrency: LANES.read - 2 });
  #listedUpTo = 0;

  constructor(api: RestApi) {
    this.#api = api;
  }

  /** Spares fetching back what was just uploaded. */
  add(item: MediaItem, { bytes, sha256 }: StagedFile): void {
    const id = Number(item.id);
    this.#entries.set(id, { id, url: item.url ?? '', kind: kindOf(item.mimeType), bytes, sha256 });
  }

  /** For each file, the items that held its content when they were looked at. They may have gone since. */
  matches(files: StagedFile[]): Promise<Entry[][]> {
    return this.#turns.add(async () => {
      await this.#listNewItems();
      const kinds = new Set(files.map(({ mimeType }) => kindOf(mimeType)));
      const sizes = new Set(files.map(({ bytes }) => bytes));
      const entries = [...this.#entries.values()];
      // The size on record for a scaled photo is that of the copy, so the original's is asked for.
      const unsized = entries.filter(
        ({ bytes, measured, kind }) => bytes === undefined && !measured && kinds.has(kind),
      );
      await this.#lanes.addAll(unsized.map((entry) => () => this.#measure(entry)));
      const candidates = entries.filter(({ bytes, kind }) =>
        bytes === undefined ? kinds.has(kind) : sizes.has(bytes),
      );
      await this.#lanes.addAll(candidates.filter(({ sha256 }) => !sha256).map((entry) => () => this.#hash(entry)));
      const byHash = Map.groupBy(candidates, ({ sha256 }) => sha256);
      return files.map(({ sha256 }) => byHash.get(sha256) ?? []);
    });
  }

  async #listNewItems(): Promise<void> {
    let newest = this.#listedUpTo;
    const take = async (page: number): Promise<Page> => {
      const query = { orderby: 'id', order: 'desc', per_page: MAX_PER_PAGE, page, _fields: FILE_FIELDS };
      const listed = await this.#api.page(MEDIA_ROUTE, query);
      for (const { id, url = '', mimeType, bytes } of listed.items.map(toMediaItem)) {
        const entry = { id: Number(id), url, kind: kindOf(mimeType), bytes };
        if (url && !this.#entries.has(entry.id)) this.#entries.set(entry.id, entry);
        newest = Math.max(newest, entry.id);
      }
      return listed;
    };
    let listed = await take(1);
    if (this.#listedUpTo === 0) {
      await this.#lanes.addAll(Array.from({ length: listed.pages - 1 }, (_, at) => () => take(at + 2)));
    } else {
      const isAllNew = ({ items }: Page): boolean => items.every(({ id }) => Number(id) > this.#listedUpTo);
      for (let page = 2; page <= listed.pages && isAllNew(listed); page++) listed = await take(page);
    }
    this.#listedUpTo = newest;
  }

  async #measure(entry: Entry): Promise<void> {
    entry.bytes = await this.#api.http.sizeOf(uncachedAddress(entry)).catch(unlessMissing);
    entry.measured = true;
  }

  async #hash(entry: Entry): Promise<void> {
    const content = await this.#api.http.download(uncachedAddress(entry)).catch(unlessMissing);
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of content ?? []) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    Object.assign(entry, { bytes, sha256: hash.digest('hex') });
  }
}
