import { Button } from '@mantine/core';
import IconSearchOff from '@tabler/icons-react/icons/IconSearchOff';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../components/states.tsx';
import { type Review, useReview } from './review-query.ts';
import { useChangeStrings } from './strings.ts';

interface LoadedReviewProps {
  writeIds: number[];
  /** `more` is the button that shows the next page of changes, while there is one. */
  children: (review: Review, more: ReactNode) => ReactNode;
}

export function LoadedReview({ writeIds, children }: LoadedReviewProps): ReactNode {
  const t = useChangeStrings();
  const { query, showMore } = useReview(writeIds);
  return (
    <Loaded query={query}>
      {(review) => {
        if (review.writes.length === 0) return <Empty icon={IconSearchOff} title={t('gone')} />;
        const count = review.index.length - review.changes.length;
        const more = count > 0 && (
          <Button variant="default" onClick={showMore}>
            {t('showMore', { count })}
          </Button>
        );
        return children(review, more);
      }}
    </Loaded>
  );
}
