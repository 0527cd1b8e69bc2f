import { batches } from '../../../common/batches.ts';
import { asObject, asText } from '../../../common/json.ts';
import { Problem } from '../../../common/problem.ts';
import type { DriverNotes } from '../../contract/driver.ts';
import type { MediaItem, MediaStore } from '../../contract/media-store.ts';
import type { RecordId } from '../../contract/panel.ts';
import { searchTerm } from '../find.ts';
import { isNumericId, RECORDS_PER_READ } from '../rest/by-id.ts';
import { MAX_PER_PAGE, type Query, type RestApi, hasSiteCode } from '../rest/rest-api.ts';
import type { Catalogue } from '../schema/shape.ts';
import { fileFeed } from '../sync/file-feed.ts';
import { ContentIndex, uncachedAddress } from './content-index.ts';
import { usesFinder } from './file-uses.ts';
import { finishUpload } from './finish-upload.ts';
import { galleryMarkup } from './gallery.ts';
import type { KnownFile } from './known-files.ts';
import { ITEM_FIELDS, MEDIA_ROUTE, toMediaItem } from './media-item.ts';
import { removeFile } from './remove-file.ts';
import { Uploader } from './uploader.ts';

const MAX_SEARCHED_PAGES = 10;
const RIGHTS_KEPT_MS = 600_000;

export function createMediaStore(
  api: RestApi,
  catalogue: (maxAgeMs?: number) => Promise<Catalogue>,
  notes: DriverNotes,
): MediaStore {
  const index = new ContentIndex(api, notes);
  const uploader = new Uploader(api);

  async function itemQuery(): Promise<Query> {
    const library = (await catalogue(RIGHTS_KEPT_MS)).resources.find(({ route }) => route === MEDIA_ROUTE);
    // In the edit context an author would see only their own uploads.
    return { context: library?.ownOnly === false ? 'edit' : 'view', _fields: ITEM_FIELDS };
  }

  async function page(query: Query): Promise<{ items: MediaItem[]; total: number; pages: number }> {
    const listed = await api.page(MEDIA_ROUTE, { ...(await itemQuery()), per_page: MAX_PER_PAGE, ...query });
    return { ...listed, items: listed.items.map(toMediaItem) };
  }

  async function read(ids: RecordId[]): Promise<MediaItem[]> {
    const wanted = [...new Set(ids.filter(isNumericId).map(Number))];
    const pages = batches(wanted, RECORDS_PER_READ).map((group) => page({ include: group.join(), orderby: 'include' }));
    return (await Promise.all(pages)).flatMap(({ items }) => items);
  }

  /** Those that are still the file that was compared. */
  async function present(compared: KnownFile[]): Promise<MediaItem[]> {
    const urls = new Map(compared.map(({ id, url }) => [id, url]));
    return (await read([...urls.keys()])).filter(({ id, url }) => urls.get(Number(id)) === url);
  }

  async function firstPresent(matches: KnownFile[][]): Promise<(MediaItem | undefined)[]> {
    const items = new Map((await present(matches.flat())).map((item) => [item.id, item]));
    return matches.map((copies) => copies.map(({ id }) => items.get(id)).find(Boolean));
  }

  return {
    feed: fileFeed(api, itemQuery),
    read,
    galleryMarkup,

    async search({ text, extension, limit }) {
      const ending = extension ? `.${extension.replace(/^\./, '').toLowerCase()}` : '';
      const query = {
        search: searchTerm(text || ending) || undefined,
        per_page: ending ? MAX_PER_PAGE : Math.min(limit, MAX_PER_PAGE),
      };
      const found: MediaItem[] = [];
      for (let number = 1, last = 1; number <= last && found.length < limit; number++) {
        const { items, pages } = await page({ ...query, page: number });
        found.push(...items.filter(({ name }) => name.toLowerCase().endsWith(ending)));
        last = Math.min(pages, MAX_SEARCHED_PAGES);
      }
      return found.slice(0, limit);
    },

    async list(cursor = '1', order) {
      const number = Number(cursor);
      const orderby = order === 'change' ? 'modified' : 'id';
      try {
        const { items, total, pages } = await page({ orderby, order: 'desc', page: number });
        return { items, total, next: number < pages ? String(number + 1) : undefined, partial: false };
      } catch (error) {
        if (hasSiteCode(error, 'rest_post_invalid_page_number')) return { items: [], partial: false };
        throw error;
      }
    },

    findByContent: async (files, signal) => firstPresent(await index.matches(files, signal)),
    glanceByContent: async (files) => firstPresent(await index.likelyMatches(files)),
    finishUpload: (item, _file, caption) => finishUpload(api, item.id, caption),

    async download(item, size) {
      const url = size === 'thumbnail' ? item.thumbnailUrl : item.url;
      if (!url) throw new Problem('no_preview', `WordPress has no picture of "${item.name}".`, { name: item.name });
      return api.http.files.download(uncachedAddress({ id: item.id, url }));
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

    findsUsesTogether: true,
    findUses: usesFinder(api, () => catalogue(RIGHTS_KEPT_MS), read),

    async upload(file, caption, onProgress, guard) {
      const outcome = await uploader.upload(file, caption, onProgress, guard);
      if (outcome.state === 'done') index.add(outcome.data as MediaItem, file);
      return outcome;
    },

    remove: (id, guard) => removeFile(api, id, guard),
  };
}
