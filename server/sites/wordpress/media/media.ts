import { asObject, asText, type JsonObject } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import { startOf } from '../../../common/text.ts';
import type { MediaStore } from '../../contract/media-store.ts';
import type { RecordId } from '../../contract/panel.ts';
import { readByIds } from '../rest/by-id.ts';
import { readList } from '../rest/paging.ts';
import type { Query, RestApi } from '../rest/rest-api.ts';
import type { Catalogue } from '../schema/shape.ts';
import { fileFeed, MEDIA_LIST } from '../sync/file-feed.ts';
import { unlistedValues } from '../sync/unlisted-values.ts';
import { finishUpload } from './finish-upload.ts';
import { textGalleries } from './gallery.ts';
import { captionRecords, ITEM_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';
import { removeFile } from './remove-file.ts';
import { Uploader } from './uploader.ts';

const MAX_SIFTED = 500;
const RIGHTS_KEPT_MS = 600_000;

/**
 * The longest part of `text` that reaches the database unchanged. WordPress strips tags, escapes and runs of
 * spaces from a search, and in a search of posts reads a leading hyphen as "without" and splits unquoted words.
 */
export function searchTerm(text: string, ofPosts = true): string {
  const parts = text.split(/["<>%\\\t\r\n]| {2,}/).map((part) => /[^\s'-](?:.*[^\s'])?/s.exec(part)?.[0] ?? '');
  const longest = parts.reduce((best, part) => (part.length > best.length ? part : best));
  const term = startOf(longest, 200);
  return ofPosts && /[ ,+]/.test(term) ? `"${term}"` : term;
}

/** A deleted file's name is given out again, and a cache may still hold the old file under it. */
function uncachedAddress(id: RecordId, url: string): string {
  return url.includes('?') ? url : `${url}?id=${id}`;
}

export function createMediaStore(
  api: RestApi,
  catalogue: (maxAgeMs?: number) => Promise<Catalogue>,
  allowedHosts: () => string[],
): MediaStore {
  const uploader = new Uploader(api);

  async function itemQuery(): Promise<Query> {
    const library = (await catalogue(RIGHTS_KEPT_MS)).resources.find(({ route }) => route === MEDIA_ROUTE);
    // In the edit context an author would see only their own uploads.
    return { context: library?.ownOnly === false ? 'edit' : 'view', _fields: ITEM_FIELDS };
  }

  const readRows = async (ids: RecordId[]): Promise<JsonObject[]> => readByIds(api, MEDIA_LIST, await itemQuery(), ids);

  return {
    feed: fileFeed(api, itemQuery),
    read: async (ids) => (await readRows(ids)).map(toMediaItem),
    captionRecords: async () => captionRecords,
    textGalleries: textGalleries(async (ids) =>
      (await readRows(ids)).map(({ description: _description, ...row }) => toMediaItem(row)),
    ),

    async search({ text, extension, limit }) {
      const ending = extension ? `.${extension.replace(/^\./, '').toLowerCase()}` : '';
      const query = {
        ...(await itemQuery()),
        search: searchTerm(text || ending) || undefined,
        orderby: 'id',
        order: 'desc',
      };
      const { items } = await readList(api, MEDIA_LIST, query, { count: ending ? MAX_SIFTED : limit });
      return items
        .map(toMediaItem)
        .filter(({ name }) => name.toLowerCase().endsWith(ending))
        .slice(0, limit);
    },

    // The size on record for a scaled photo is that of the copy.
    sizeOf: async (item) => (item.url ? api.http.files.sizeOf(uncachedAddress(item.id, item.url), allowedHosts()) : 0),
    finishUpload: (item, _file, caption) => finishUpload(api, item.id, caption),

    async download(item, size) {
      const url = size === 'thumbnail' ? item.thumbnailUrl : item.url;
      if (!url) throw new Problem('no_preview', `WordPress has no picture of "${item.name}".`, { name: item.name });
      return api.http.files.download(uncachedAddress(item.id, url), allowedHosts());
    },

    async readSiteFields(id) {
      const item = await api.get(`${MEDIA_ROUTE}/${Number(id)}`, {
        context: 'edit',
        _fields: 'title,caption,description,alt_text',
      });
      return Object.fromEntries(
        Object.entries(item).map(([name, value]) => [name, asText(asObject(value).raw ?? value)]),
      );
    },

    unlistedValues: async (items) => unlistedValues(api, await catalogue(RIGHTS_KEPT_MS), items),
    upload: (file, caption, onProgress, guard) => uploader.upload(file, caption, onProgress, guard),
    remove: (id, guard) => removeFile(api, id, guard),
  };
}
