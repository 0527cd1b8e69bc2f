import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { api, type Outputs, queryClient } from '../api/client.ts';

export type Review = Outputs['review']['open'];
export type ReviewedChange = Review['changes'][number];

const CHANGES_A_PAGE = 25;
/** Live updates say when an answer is dated. Articles are large, so those left behind are soon let go. */
const CACHING = { staleTime: Infinity, gcTime: 30_000 };

export function prefetchReview(writeIds: number[]): void {
  void queryClient.prefetchQuery(api.review.open.queryOptions({ writeIds, limit: CHANGES_A_PAGE }, CACHING));
}

/** The changes of some writes, a page at a time. */
export function useReview(writeIds: number[]): { query: UseQueryResult<Review, unknown>; showMore: () => void } {
  const [limit, setLimit] = useState(CHANGES_A_PAGE);
  const options = { ...CACHING, placeholderData: keepPreviousData };
  const query = useQuery(api.review.open.queryOptions({ writeIds, limit }, options));
  return { query, showMore: () => setLimit(limit + CHANGES_A_PAGE) };
}
