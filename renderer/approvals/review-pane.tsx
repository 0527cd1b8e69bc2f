import { Alert, Anchor, Button } from '@mantine/core';
import IconRefreshAlert from '@tabler/icons-react/icons/IconRefreshAlert';
import { type ReactNode, useMemo, useState } from 'react';
import { LoadedReview } from '../changes/loaded-review.tsx';
import type { Review } from '../changes/review-query.ts';
import { useChangeStrings } from '../changes/strings.ts';
import { WriteHeading } from '../changes/write-heading.tsx';
import { Detail } from '../components/two-panes.tsx';
import { ChangeCard } from './change-card.tsx';
import { useCorrections } from './corrections.ts';
import { DecisionBar } from './decision-bar.tsx';
import { type Queue, writeIdsOf } from './queue.ts';
import { useApprovalStrings } from './strings.ts';

interface ReviewPaneProps {
  writeIds: number[];
  queue: Queue;
  isSelection: boolean;
  onSelect: (writeIds: number[]) => void;
  /** Called before a decision on everything here; its answer moves on to the next item. */
  prepareToAdvance: () => () => void;
}

function fingerprintsOf(review: Review): ReadonlyMap<number, string> {
  return new Map(review.index.map(({ id, fingerprint }) => [id, fingerprint]));
}

function Heading({
  review: { writes, changes },
  queue,
  isSelection,
  onSelect,
}: ReviewPaneProps & { review: Review }): ReactNode {
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const first = writes[0]!;
  const haveOneSource = writes.every(({ runId, reason }) => runId === first.runId && reason === first.reason);
  const run = useMemo(
    () => writeIdsOf(queue.groups.filter(({ runId }) => runId !== null && runId === first.runId)),
    [queue, first.runId],
  );
  const isSeveral = writes.length > 1;
  const isNamedAfterOne = !isSeveral && first.size > 1 && changes.some(({ plan }) => plan.title === first.title);
  return (
    <WriteHeading
      title={isSeveral ? t(isSelection ? 'selected' : 'folded', { count: writes.length }) : first.title}
      phrase={isNamedAfterOne ? (title) => words('andMore', { title, count: first.size - 1 }) : undefined}
      write={haveOneSource ? first : undefined}
    >
      {(isSelection || run.length > writes.length) && (
        <Anchor component="button" inherit onClick={() => onSelect(isSelection ? [] : run)}>
          {isSelection ? t('clearSelection') : t('wholeRun', { count: run.length })}
        </Anchor>
      )}
    </WriteHeading>
  );
}

function Reviewing(props: ReviewPaneProps & { review: Review; more: ReactNode }): ReactNode {
  const { review, more, prepareToAdvance } = props;
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const corrections = useCorrections();
  const [excluded, setExcluded] = useState<ReadonlySet<number>>(new Set());
  // What the reviewer has had before their eyes. Anything else holds the approval until they look again.
  const [seen, setSeen] = useState(() => fingerprintsOf(review));
  const hasChanged = review.index.some(
    ({ id, status, fingerprint }) => status === 'pending' && seen.get(id) !== fingerprint,
  );
  const writes = useMemo(() => new Map(review.writes.map((write) => [write.id, write])), [review]);
  const isAlone = review.index.length === 1;

  const changedNotice = (
    <Alert color="orange" icon={<IconRefreshAlert />} title={t('changedTitle')} py="xs" w="100%">
      {t('changedAdvice')}
      <Button size="xs" variant="default" display="block" mt={6} onClick={() => setSeen(fingerprintsOf(review))}>
        {t('changedSeen')}
      </Button>
    </Alert>
  );
  return (
    <Detail
      label={words('changes', { count: review.index.length })}
      head={<Heading {...props} />}
      footer={
        <>
          {hasChanged && changedNotice}
          <DecisionBar
            review={review}
            excluded={excluded}
            isHeld={hasChanged}
            corrections={corrections}
            onExclude={setExcluded}
            prepareToAdvance={prepareToAdvance}
          />
        </>
      }
    >
      {review.changes.map((change) => (
        <ChangeCard
          key={change.id}
          change={change}
          byMatch={writes.get(change.writeId)?.tool === 'replace_text'}
          corrections={corrections}
          isAlone={isAlone}
          isIncluded={!excluded.has(change.id)}
          onToggle={() => setExcluded(excluded.symmetricDifference(new Set([change.id])))}
        />
      ))}
      {more}
    </Detail>
  );
}

/** Some writes, with the buttons that decide them: one item, a folded card or a selection. */
export function ReviewPane(props: ReviewPaneProps): ReactNode {
  return (
    <LoadedReview writeIds={props.writeIds}>
      {(review, more) => <Reviewing {...props} review={review} more={more} />}
    </LoadedReview>
  );
}
