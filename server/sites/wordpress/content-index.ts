import { createHash } from 'node:crypto';
import PQueue from 'p-queue';
import { Problem } from '../../common/problem.ts';
import { LANES } from '../http/site-http.ts';
import type { MediaItem, StagedFile } from '../media-store.ts';
import type { DriverNotes } from '../site.ts';
import { type KnownFile, KnownFiles } from './known-files.ts';
import { FILE_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';
import { MAX_PER_PAGE, type RestApi } from './rest-api.ts';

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
  readonly #known: KnownFiles;
  readonly #turns = new PQueue({ concurrency: 1 });
  /** Its own, so that a search does not wait behind thousands of files. */
  readonly #lanes = new PQueue({ concurrency: LANES.read - 2 });

  constructor(api: RestApi, notes: DriverNotes) {
    this.#api = api;
    this.#known = new KnownFiles(notes);
  }

  /** Spares fetching back what was just uploaded. */
  add(item: MediaItem, { bytes, sha256 }: StagedFile): void {
    this.#known.keep({ id: Number(item.id), url: item.url ?? '', kind: kindOf(item.mimeType), bytes, sha256 });
  }

  /** For each file, the items that held its content when they were looked at. They may have gone since. */
  matches(files: StagedFile[]): Promise<KnownFile[][]> {
    return this.#turns.add(async () => {
      await this.#listNewItems();
      const kinds = new Set(files.map(({ mimeType }) => kindOf(mimeType)));
      const sizes = new Set(files.map(({ bytes }) => bytes));
      // The size on record for a scaled photo is that of the copy, so the original's is asked for.
      const unsized = this.#known.where(
        ({ bytes, measured, kind }) => bytes === undefined && !measured && kinds.has(kind),
      );
      await this.#lanes.addAll(unsized.map((entry) => () => this.#measure(entry)));
      await this.#known.save();
      const candidates = this.#known.where(({ bytes, kind }) =>
        bytes === undefined ? kinds.has(kind) : sizes.has(bytes),
      );
      await this.#lanes.addAll(candidates.filter(({ sha256 }) => !sha256).map((entry) => () => this.#hash(entry)));
      const byHash = Map.groupBy(candidates, ({ sha256 }) => sha256);
      return files.map(({ sha256 }) => byHash.get(sha256) ?? []);
    });
  }

  /** Newest first, down to a file that was listed before. A site that was restored has other files under those ids. */
  async #listNewItems(): Promise<void> {
    const known = this.#known;
    const take = async (page: number): Promise<{ files: KnownFile[]; pages: number }> => {
      const query = { orderby: 'id', order: 'desc', per_page: MAX_PER_PAGE, page, _fields: FILE_FIELDS };
      const { items, pages } = await this.#api.page(MEDIA_ROUTE, query);
      const files = items.map(toMediaItem).map(({ id, url = '', mimeType, bytes }) => ({
        id: Number(id),
        url,
        kind: kindOf(mimeType),
        bytes,
        listed: true,
      }));
      return { files: files.filter(({ url }) => url), pages };
    };
    const sameAs = ({ id, url, bytes }: KnownFile): KnownFile | undefined => {
      const file = known.get(id);
      return file?.url === url && (bytes ?? file.bytes) === file.bytes ? file : undefined;
    };
    const [isCurrent, first] = await Promise.all([known.isCurrent(), take(1)]);
    const listed = [first];
    if (isCurrent) {
      const isKnown = (file?: KnownFile): boolean => Boolean(file && sameAs(file)?.listed);
      while (listed.length < first.pages && !isKnown(listed.at(-1)?.files.at(-1)))
        listed.push(await take(listed.length + 1));
    } else {
      listed.push(
        ...(await this.#lanes.addAll(Array.from({ length: first.pages - 1 }, (_, at) => () => take(at + 2)))),
      );
      known.startAnew();
    }
    // Only now, or a listing that broke off would leave a gap below files that count as listed.
    for (const file of listed.flatMap(({ files }) => files)) {
      const same = sameAs(file);
      if (!same?.listed) known.keep({ ...file, ...same, listed: true });
    }
  }

  async #measure(entry: KnownFile): Promise<void> {
    entry.bytes = await this.#api.http.sizeOf(uncachedAddress(entry)).catch(unlessMissing);
    this.#known.keep(Object.assign(entry, { measured: true }));
  }

  async #hash(entry: KnownFile): Promise<void> {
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
