import type { JsonObject } from '../../../common/json.ts';
import type { Feed } from '../../contract/feed.ts';
import type { MediaItem } from '../../contract/media-store.ts';
import { deferredFeed } from '../../sync/deferred-feed.ts';
import { MEDIA_ROUTE, toMediaItem } from '../media/media-item.ts';
import type { List } from '../rest/paging.ts';
import type { Query, RestApi } from '../rest/rest-api.ts';
import { listFeed } from './list-feed.ts';

export const MEDIA_LIST: List = { route: MEDIA_ROUTE, paging: 'offset', mark: { type: 'attachment' } };

export function fileFeed(api: RestApi, query: () => Promise<Query>): Feed<MediaItem> {
  const itemsOf = (rows: JsonObject[]): MediaItem[] => rows.map((row) => toMediaItem(row));
  return deferredFeed(async () =>
    listFeed(api, { list: MEDIA_LIST, query: await query(), isDated: true, itemsOf, unseen: [] }),
  );
}
