import { unlessRefused } from '../../../../../common/problem.ts';
import type { RestApi } from '../../../rest/rest-api.ts';

/** Reads a few at a time. What a plugin refuses to give stays unread, and does not cost the rest of the record. */
export async function readEach<Item>(api: RestApi, items: Item[], read: (item: Item) => Promise<void>): Promise<void> {
  const waiting = items.values();
  // Not through `api.bulk`, in which the caller may be waiting for this.
  const lanes = Array.from({ length: api.bulk.concurrency }, async () => {
    for (const item of waiting) await read(item).catch(unlessRefused);
  });
  await Promise.all(lanes);
}
