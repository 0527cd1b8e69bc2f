import { Button } from '@mantine/core';
import { useIntersection } from '@mantine/hooks';
import { type ReactNode, useEffect } from 'react';
import { useCommonStrings } from '../strings.ts';

interface PagedQuery {
  data: unknown;
  hasNextPage: boolean;
  isFetching: boolean;
  isFetchingNextPage: boolean;
  isError: boolean;
  fetchNextPage: () => unknown;
}

/** Stands at the end of a list, and fetches the next page when it comes into sight. */
export function LoadMore({ query }: { query: PagedQuery }): ReactNode {
  const t = useCommonStrings();
  const { ref, entry } = useIntersection();
  const { data, hasNextPage, isFetching, isFetchingNextPage, isError, fetchNextPage } = query;
  const isDue = entry?.isIntersecting && hasNextPage && !isFetching && !isError;
  useEffect(() => {
    // With `data`, a page that came back empty leads on to the next.
    if (isDue && data) void fetchNextPage();
  }, [isDue, data, fetchNextPage]);
  return (
    <div ref={ref}>
      {hasNextPage && (
        <Button variant="subtle" fullWidth my="xs" loading={isFetchingNextPage} onClick={() => void fetchNextPage()}>
          {t('showMore')}
        </Button>
      )}
    </div>
  );
}
