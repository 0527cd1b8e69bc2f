import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import PQueue from 'p-queue';
import type { RecordId } from '../../server/sites/contract/panel.ts';
import { client } from './client.ts';

const KEPT_MS = 30_000;

/** A browser has six connections to a server, and pictures from a slow site must not hold up a search or a decision. */
const fetching = new PQueue({ concurrency: 3 });

/** A file on a site, or one that was prepared here. */
export type PictureSource = { siteId: number; id: RecordId } | { sha256: string };

function fetchThumbnail(source: PictureSource): Promise<string | null> {
  return 'sha256' in source ? client.library.stagedThumbnail.query(source) : client.library.thumbnail.query(source);
}

/** A `data:` address, or null where there is no picture to be had. */
export function useThumbnail(source: PictureSource | undefined): UseQueryResult<string | null> {
  return useQuery({
    queryKey: ['thumbnail', source],
    // One that is scrolled out of sight leaves the queue, but one that has begun keeps its place until it ends.
    queryFn: source
      ? ({ signal }) => fetching.add(async () => (signal.aborted ? null : fetchThumbnail(source)))
      : skipToken,
    staleTime: ({ state }) => (state.data ? Infinity : 0),
    gcTime: KEPT_MS,
  });
}
