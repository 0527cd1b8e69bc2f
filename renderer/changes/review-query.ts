import { keepPreviousData, skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { api, type Outputs } from '../api/client.ts';

export type Review = Outputs['review']['open'];
export type ReviewedChange = Review['changes'][number];

const CHANGES_A_PAGE = 25;
/** Live updates renew only what is in use, so the rest is let go: a decision or a correction may have rebased it. */
const CACHING = { staleTime: Infinity, gcTime: 500 };

/** Keeps the review of some writes loaded and current, so that it opens at once. */
export function useReviewAhead(writeIds: number[] | undefined): void {
  const input = writeIds ? { writeIds, limit: CHANGES_A_PAGE } : skipToken;
  useQuery(api.review.open.queryOptions(input, { ...CACHING, notifyOnChangeProps: [] }));
}

/** The changes of some writes, a page at a time. */
export function useReview(writeIds: number[]): { query: UseQueryResult<Review, unknown>; showMore: () => void } {
  const [limit, setLimit] = useState(CHANGES_A_PAGE);
  const options = { ...CACHING, placeholderData: keepPreviousData };
  const query = useQuery(api.review.open.queryOptions({ writeIds, limit }, options));
  return { query, showMore: () => setLimit(limit + CHANGES_A_PAGE) };
}
