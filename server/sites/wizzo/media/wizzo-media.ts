import { createReadStream } from 'node:fs';
import { parse } from 'node:path';
import { isObject } from '../../../common/json.ts';
import { Problem, toProblem } from '../../../common/problem.ts';
import type { Feed } from '../../contract/feed.ts';
import {
  type CaptionRecords,
  contentMark,
  type MediaCaption,
  type MediaItem,
  type MediaStore,
  type StagedFile,
  type UnlistedValue,
} from '../../contract/media-store.ts';
import type { Outcome, SendGuard } from '../../contract/operation.ts';
import type { RecordId } from '../../contract/panel.ts';
import type { Gateway } from '../gateway.ts';
import { CAPTION_PARTS, KEYS, wrongGuess } from '../guesses.ts';
import type { KnownPanels } from '../schema/known-panels.ts';
import { ifOffered, withNewId } from '../outcomes.ts';
import { listIn, toId } from '../shapes.ts';
import { fileFeed } from '../sync/feeds.ts';
import { STREAMED } from '../token/tool-client.ts';
import { MediaPanel } from './media-panel.ts';
import { storageTable, toMediaItem } from './storage.ts';

const MAX_SEARCH_RESULTS = 50;
const MAX_REMEMBERED_NAMES = 2000;

type FetchFile = (url: string) => Promise<AsyncIterable<Uint8Array>>;

export class WizzoMedia implements MediaStore {
  readonly panel: MediaPanel;
  readonly feed: Feed<MediaItem>;
  readonly #gateway: Gateway;
  readonly #fetchFile: FetchFile;
  /** The site's tools find a file by name only. */
  readonly #names = new Map<RecordId, string>();

  constructor(gateway: Gateway, fetchFile: FetchFile, panels: KnownPanels) {
    this.#gateway = gateway;
    this.#fetchFile = fetchFile;
    this.panel = new MediaPanel(gateway, panels);
    // A media panel would show more, but hidden files among them.
    this.feed = fileFeed(gateway, () => this.#searchSite({ limit: MAX_SEARCH_RESULTS }), MAX_SEARCH_RESULTS);
  }

  async search(query: { text?: string; extension?: string; limit: number }): Promise<MediaItem[]> {
    const found = await ifOffered(this.#searchSite(query));
    if (found) return found;
    const storage = await storageTable(this.#gateway.sql);
    return storage ? storage.search(query) : this.#searchSite(query);
  }

  async read(wanted: RecordId[]): Promise<MediaItem[]> {
    const ids = wanted.map(toId).filter((id) => typeof id === 'number');
    const items = (await (await storageTable(this.#gateway.sql))?.read(ids)) ?? (await this.panel.read(ids));
    return items ?? (await Promise.all(ids.map((id) => this.#searchFor(id, this.#names.get(id))))).flat();
  }

  /** Without sizes in its list, every file would have to be fetched. Paneldesk's own are found by their mark. */
  async sizeOf(): Promise<number> {
    return 0;
  }

  async download(item: MediaItem): Promise<AsyncIterable<Uint8Array>> {
    const url = item.url ?? (await this.#searchFor(item.id, item.name))[0]?.url;
    if (url) return this.#fetchFile(url);
    throw unreadable(item.id);
  }

  async unlistedValues(): Promise<UnlistedValue[]> {
    return [];
  }

  async upload(
    file: StagedFile & { path: string },
    caption: MediaCaption,
    onProgress?: (sentBytes: number) => void,
    guard?: SendGuard,
  ): Promise<Outcome> {
    const { name: stem, ext } = parse(file.name);
    // It also keeps two files of one name apart.
    const mark = contentMark(file);
    const filename = stem.includes(mark) ? file.name : `${stem}-${mark}${ext}`;
    const sent = await this.#gateway.tools.write('import_media', { filename, data: STREAMED }, guard, {
      bytes: Math.ceil(file.bytes / 3) * 4,
      open: () => createReadStream(file.path, 'base64').map((text: string) => Buffer.from(text)),
      onProgress: (sentBytes) => onProgress?.(Math.min(file.bytes, Math.floor(sentBytes * 0.75))),
    });
    const outcome = withNewId(sent, KEYS.storageId);
    if (outcome.state !== 'done' || !outcome.id) return outcome;

    const { name, url } = toMediaItem(isObject(outcome.data) ? outcome.data : {});
    const item = { id: outcome.id, name: name || filename, url, mimeType: file.mimeType, bytes: file.bytes };
    this.#remember(item);
    try {
      return { ...outcome, data: await this.finishUpload(item, file, caption) };
    } catch (error) {
      // Left open, the file is found by its content when the site is back, and gets its caption then.
      return { state: 'unknown', problem: toProblem(error) };
    }
  }

  /** Writes the parts of the caption that the item lacks. One that the site refuses is left out of the answer. */
  async finishUpload(item: MediaItem, file: StagedFile, caption: MediaCaption): Promise<MediaItem> {
    const lacking = Object.fromEntries(
      CAPTION_PARTS.filter((part) => !item[part]?.length).map((part) => [part, caption[part]]),
    );
    return { ...item, ...(await ifOffered(this.panel.caption(item.id, contentMark(file), lacking))) };
  }

  remove(id: RecordId, guard: SendGuard): Promise<Outcome> {
    return this.#gateway.tools.write('delete_media', { storage_id: id }, guard);
  }

  captionRecords(): Promise<CaptionRecords | undefined> {
    return this.panel.captionRecords();
  }

  async #searchSite({
    text,
    extension,
    limit,
  }: {
    text?: string;
    extension?: string;
    limit: number;
  }): Promise<MediaItem[]> {
    const files = listIn(
      await this.#gateway.tools.read('search_media', { q: text, ext: extension, limit }),
      KEYS.files,
    );
    const items = files?.map(toMediaItem);
    if (!items?.every((item) => item.id)) throw wrongGuess('media_list', 'no files with ids were found in them');
    for (const item of items) this.#remember(item);
    return items;
  }

  /** Says that a file is gone only if the search that missed it was not cut short. */
  async #searchFor(id: RecordId, name: string | undefined): Promise<MediaItem[]> {
    const items = await this.#searchSite({ text: name && parse(name).name, limit: MAX_SEARCH_RESULTS });
    const found = items.filter((item) => item.id === toId(id));
    if (found.length === 0 && items.length === MAX_SEARCH_RESULTS) throw unreadable(id);
    return found;
  }

  #remember({ id, name }: MediaItem): void {
    if (this.#names.size >= MAX_REMEMBERED_NAMES) this.#names.clear();
    this.#names.set(id, name);
  }
}

function unreadable(id: RecordId): Problem {
  const message = `The site does not show file ${id} to this connection. Find it with search_media first; a hidden file cannot be opened.`;
  return new Problem('file_not_shown', message, { id });
}
