import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import PQueue from 'p-queue';
import { Problem } from '../../../common/problem.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import type { MediaItem, StagedFile } from '../../contract/media-store.ts';
import { LANES } from '../../http/site-http.ts';
import { searchTerm } from '../find.ts';
import { MAX_PER_PAGE, type Query, type RestApi } from '../rest/rest-api.ts';
import { type KnownFile, KnownFiles } from './known-files.ts';
import { FILE_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';

/** Of each kind of likely item. Any of them may cost a request to learn its size. */
const GLANCED_AT = 10;

type Listing = { files: KnownFile[]; total: number; pages: number };
type Turn = { signal?: AbortSignal; priority?: number };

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

/** The size on record for a scaled photo is that of the copy, so the original's has to be asked for. */
function lacksSize(files: StagedFile[]): (entry: KnownFile) => boolean {
  const couldBe = couldBeOneOf(files);
  return (entry) => entry.bytes === undefined && !entry.measured && couldBe(entry);
}

function couldBeOneOf(files: StagedFile[]): (entry: KnownFile) => boolean {
  const kinds = new Set(files.map(({ mimeType }) => kindOf(mimeType)));
  const sizes = new Set(files.map(({ bytes }) => bytes));
  return ({ bytes, kind }) => (bytes === undefined ? kinds.has(kind) : sizes.has(bytes));
}

/** Finds files by content. WordPress keeps no hashes, so only files of the very same size are fetched and hashed. */
export class ContentIndex {
  readonly #api: RestApi;
  readonly #known: KnownFiles;
  readonly #turns = new PQueue({ concurrency: 1 });
  /** Its own, so that a search does not wait behind thousands of files. */
  readonly #lanes = new PQueue({ concurrency: LANES.read - 2 });
  /** The pages of a whole listing that broke off, and how many items the library had then. */
  #unfinished = { total: 0, pages: new Map<number, KnownFile[]>() };
  #addedSinceListing = Infinity;

  constructor(api: RestApi, notes: DriverNotes) {
    this.#api = api;
    this.#known = new KnownFiles(notes);
  }

  /** Spares fetching back what was just uploaded. */
  add(item: MediaItem, { bytes, sha256 }: StagedFile): void {
    this.#addedSinceListing++;
    this.#known.keep({ id: Number(item.id), url: item.url ?? '', kind: kindOf(item.mimeType), bytes, sha256 });
  }

  /** For each file, the items that held its content when they were looked at. They may have gone since. */
  matches(files: StagedFile[], signal?: AbortSignal): Promise<KnownFile[][]> {
    return this.#turns.add(async () => {
      signal?.throwIfAborted();
      const known = this.#known;
      await this.#listNewItems({ signal });
      const measure = async (entry: KnownFile): Promise<void> => known.keep(await this.#measure(entry));
      await this.#inLanes(known.where(lacksSize(files)), measure, { signal });
      await known.save();
      return this.#compare(files, known.where(couldBeOneOf(files)), { signal });
    });
  }

  /** The same among the newest items and those of a like name, without waiting for the library to be listed. */
  async likelyMatches(files: StagedFile[]): Promise<KnownFile[][]> {
    const names = new Set(files.map(({ name }) => searchTerm(parse(name).name.replaceAll(/\s+/g, '-'))));
    const queries = [{}, ...[...names].map((search) => ({ search }))];
    const listed = await Promise.all(queries.map((query) => this.#list({ ...query, per_page: GLANCED_AT })));
    const likely = [...new Map(listed.flatMap((page) => page.files).map((file) => [file.id, file])).values()];
    await this.#inLanes(likely.filter(lacksSize(files)), (entry) => this.#measure(entry), { priority: 1 });
    return this.#compare(files, likely.filter(couldBeOneOf(files)), { priority: 1 });
  }

  async #compare(files: StagedFile[], candidates: KnownFile[], turn: Turn): Promise<KnownFile[][]> {
    await this.#inLanes(
      candidates.filter(({ sha256 }) => !sha256),
      (entry) => this.#hash(entry),
      turn,
    );
    const byHash = Map.groupBy(candidates, ({ sha256 }) => sha256);
    return files.map(({ sha256 }) => byHash.get(sha256) ?? []);
  }

  /** Stops at the first failure, so that a site in trouble is not sent the other thousand requests. */
  async #inLanes<Item>(
    items: Item[],
    work: (item: Item) => Promise<unknown>,
    { signal, priority }: Turn,
  ): Promise<void> {
    const failures: unknown[] = [];
    const attempt = async (item: Item): Promise<void> => {
      if (failures.length === 0 && !signal?.aborted) await work(item).catch((error: unknown) => failures.push(error));
    };
    await Promise.all(items.map((item) => this.#lanes.add(() => attempt(item), { priority: priority ?? 0 })));
    signal?.throwIfAborted();
    if (failures.length > 0) throw failures[0];
  }

  async #list(query: Query): Promise<Listing> {
    const { items, ...counts } = await this.#api.page(MEDIA_ROUTE, {
      orderby: 'id',
      order: 'desc',
      per_page: MAX_PER_PAGE,
      _fields: FILE_FIELDS,
      ...query,
    });
    const files = items.map(toMediaItem).map(({ id, url = '', mimeType, bytes }) => ({
      id: Number(id),
      url,
      kind: kindOf(mimeType),
      bytes,
      listed: true,
    }));
    return { ...counts, files: files.filter(({ url }) => url) };
  }

  /** Newest first, down to a file that was listed before. A site that was restored has other files under those ids. */
  async #listNewItems(turn: Turn): Promise<void> {
    const known = this.#known;
    const sameAs = ({ id, url, bytes }: KnownFile): KnownFile | undefined => {
      const file = known.get(id);
      return file?.url === url && (bytes ?? file.bytes) === file.bytes ? file : undefined;
    };
    const reachesKnown = (files: KnownFile[] = []): boolean => files.slice(-1).some((file) => sameAs(file)?.listed);
    const isCurrent = await known.isCurrent();
    // A full page costs the site as much as two uploads, and during an import little is new but those.
    const expected = this.#addedSinceListing + GLANCED_AT;
    this.#addedSinceListing = 0;
    const few = isCurrent && expected < MAX_PER_PAGE ? await this.#list({ per_page: expected }) : undefined;
    const newest = few && (few.pages <= 1 || reachesKnown(few.files)) ? few : await this.#list({});
    const listed = [newest.files];
    if (isCurrent) {
      while (listed.length < newest.pages && !reachesKnown(listed.at(-1)))
        listed.push((await this.#list({ page: listed.length + 1 })).files);
    } else {
      listed.push(await this.#listOlder(newest, turn));
      known.startAnew();
    }
    // Only now, or a listing that broke off would leave a gap below files that count as listed.
    for (const file of listed.flat()) {
      const same = sameAs(file);
      if (!same?.listed) known.keep({ ...file, ...same, listed: true });
    }
  }

  /** Oldest first: uploads do not shift those pages, so a listing that broke off can go on where it was. */
  async #listOlder({ total, pages: count }: Listing, turn: Turn): Promise<KnownFile[]> {
    const { pages } = this.#unfinished;
    if (total < this.#unfinished.total) pages.clear();
    this.#unfinished.total = total;
    const lacking = Array.from({ length: count - 1 }, (_, at) => at + 1).filter((page) => !pages.has(page));
    await this.#inLanes(
      lacking,
      async (page) => pages.set(page, (await this.#list({ order: 'asc', page })).files),
      turn,
    );
    const files = [...pages.values()].flat();
    pages.clear();
    return files;
  }

  async #measure(entry: KnownFile): Promise<KnownFile> {
    const bytes = await this.#api.http.files.sizeOf(uncachedAddress(entry)).catch(unlessMissing);
    return Object.assign(entry, { bytes, measured: true });
  }

  async #hash(entry: KnownFile): Promise<void> {
    const content = await this.#api.http.files.download(uncachedAddress(entry)).catch(unlessMissing);
    const hash = createHash('sha256');
    let bytes = 0;
    for await (const chunk of content ?? []) {
      hash.update(chunk);
      bytes += chunk.length;
    }
    Object.assign(entry, { bytes, sha256: hash.digest('hex') });
  }
}
