import { randomUUID } from 'node:crypto';
import { gathering } from '../../../../../common/pacing/gather.ts';
import { asObject, asText } from '../../../../../common/json.ts';
import { readList } from '../../../rest/paging.ts';
import { errorCode, type RestApi } from '../../../rest/rest-api.ts';

export const NAMESPACE = 'elementor/v1';
/** The most recently changed records of each list, among which Elementor's pages are looked for. */
const LOOKED_THROUGH = { '/wp/v2/pages': 300, '/wp/v2/posts': 100 };

/** Elementor keeps each page as it was last drawn. From outside, that can be cleared only for the whole site. */
class Cache {
  readonly #api: RestApi;
  readonly #visits = new Set<Promise<unknown>>();
  #clearings = 0;

  constructor(api: RestApi) {
    this.#api = api;
  }

  /** Answers whether it was cleared. Writes that end together share one request. */
  readonly clear = gathering<void, boolean>({ lanes: 1, size: Infinity }, async (waiting) => {
    // A visit that began before the save may yet store the old page.
    await Promise.allSettled(this.#visits);
    // Without an envelope its answer is empty, like that of a request that died.
    const answer = await this.#api.writeJson(`/${NAMESPACE}/cache`, { _method: 'DELETE', _envelope: 1 }, {});
    const isCleared = errorCode(answer) === undefined;
    // Any visitor who gets past the page cache would do the same, so a failure is no news.
    if (isCleared) this.#redraw(++this.#clearings).catch(() => undefined);
    return waiting.map(() => isCleared);
  });

  /**
   * Clearing also deletes every page's style sheet, which copies in a page cache still name. A visit that passes that
   * cache by makes it again. They go one at a time, the front page first, until the next clearing starts them afresh.
   */
  async #redraw(clearing: number): Promise<void> {
    const api = this.#api;
    const visit = async (link: string): Promise<void> => {
      const url = new URL(link, api.home);
      url.searchParams.set('_fresh', randomUUID().slice(0, 8));
      if (url.origin !== new URL(api.home).origin) return;
      const visiting = api.http.request({ url, effect: 'read', anonymous: true, redirects: 'manual' });
      this.#visits.add(visiting);
      await visiting.finally(() => this.#visits.delete(visiting));
    };
    await visit(`${api.home}/`);
    for (const [route, count] of Object.entries(LOOKED_THROUGH)) {
      if (clearing !== this.#clearings) return;
      const query = { context: 'edit', orderby: 'modified', _fields: 'link,meta._elementor_edit_mode' };
      const { items } = await readList(api, { route, paging: 'offset' }, query, { count, lanes: 1 });
      for (const { link, meta } of items) {
        if (clearing !== this.#clearings) return;
        if (asObject(meta)._elementor_edit_mode === 'builder') await visit(asText(link));
      }
    }
  }
}

const caches = new WeakMap<RestApi, Cache>();

export function clearCache(api: RestApi): Promise<boolean> {
  if (!caches.has(api)) caches.set(api, new Cache(api));
  return caches.get(api)!.clear();
}
