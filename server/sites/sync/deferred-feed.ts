import type { Feed } from '../contract/feed.ts';

/** For a feed that can only be made once the site has been asked something. */
export function deferredFeed<Item>(make: () => Promise<Feed<Item>>): Feed<Item> {
  return {
    readPage: async (copy, cursor) => (await make()).readPage(copy, cursor),
    catchUp: async (copy, mark) => (await make()).catchUp(copy, mark),
  };
}
