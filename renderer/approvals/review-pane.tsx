import { Alert, Anchor, Button } from '@mantine/core';
import IconRefreshAlert from '@tabler/icons-react/icons/IconRefreshAlert';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { LoadedReview } from '../changes/loaded-review.tsx';
import type { Review, ReviewedChange } from '../changes/review-query.ts';
import { versionOf } from '../changes/standing.ts';
import { useChangeStrings } from '../changes/strings.ts';
import { WriteHeading } from '../changes/write-heading.tsx';
import { useShortcuts } from '../components/shortcuts.ts';
import { Detail } from '../components/layout/two-panes.tsx';
import { useUnsavedEdits } from '../editor/unsaved-edits.ts';
import { ChangeCard } from './change-card.tsx';
import { BlockedNotice } from './conflicts/blocked-notice.tsx';
import { type Shown, useCorrections } from './corrections.ts';
import { DecisionBar } from './deciding/decision-bar.tsx';
import { useLeftOut } from './deciding/left-out.ts';
import { decidedOf, type PrepareDecision } from './deciding/outcome.tsx';
import { cardsOf, type Queue, writeIdsOf } from './queue/queue.ts';
import { SettleAll } from './uncertain/settle-all.tsx';
import { UnsavedCorrection } from './unsaved-correction.tsx';
import { useApprovalStrings } from './strings.ts';
import { ChangeTable, suitsTable } from './table/change-table.tsx';

interface ReviewPaneProps {
  writeIds: number[];
  queue: Queue;
  isSelection: boolean;
  onSelect: (writeIds: number[]) => void;
  /** It came up by itself, as the next item does after a decision. */
  isUnasked: boolean;
  prepare: PrepareDecision;
}

/** Longer than the two halves of a double press, and shorter than it takes to read anything. */
const GLANCE_MILLISECONDS = 700;

function keysOf(changes: Shown[]): Set<string> {
  return new Set(changes.map(versionOf));
}

/** True until the item has been on the screen for a glance, with no press of A in that time. */
function useIsNew(isUnasked: boolean): boolean {
  const [presses, setPresses] = useState(isUnasked ? 1 : 0);
  useEffect(() => {
    const timer = setTimeout(() => setPresses(0), GLANCE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [presses]);
  useShortcuts({ a: presses > 0 && (() => setPresses(presses + 1)) });
  return presses > 0;
}

function Heading({
  review: { writes, changes, index },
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
  const card = cardsOf(queue).find(({ ids }) => ids.includes(first.id));
  // Changes that were folded for want of an earlier one stay together once that is back, though they are not alike.
  const isFolded = !isSelection && card?.ids.length !== 1 && index.every(({ blockedBy }) => !blockedBy);
  const several =
    card?.blockedBy && !isSelection
      ? t('blockedTitle', { title: card.blockedBy.title })
      : t(isFolded ? 'folded' : 'selected', { count: writes.length });
  const isNamedAfterOne = !isSeveral && first.size > 1 && changes.some(({ plan }) => plan.title === first.title);
  return (
    <WriteHeading
      title={isSeveral ? several : first.title}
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
  const { review, more, isUnasked, prepare } = props;
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const leftOut = useLeftOut(review);
  const isNew = useIsNew(isUnasked);
  // What the reviewer has had before their eyes, or made. Anything else holds the approval until they look again.
  const [seen, setSeen] = useState(() => keysOf(review.index));
  const corrections = useCorrections((moved) => setSeen((known) => known.union(keysOf(moved))));
  const hasChanged =
    !corrections.isSaving && !keysOf(review.index.filter(({ status }) => status === 'pending')).isSubsetOf(seen);
  const notes = useMemo(() => new Map(review.index.map((entry) => [entry.id, entry])), [review]);
  const unsaved = useUnsavedEdits().filter(({ change, passage }) => passage === null && notes.has(change));
  const blockers = new Set(review.index.flatMap(({ open, blockedBy }) => (open && blockedBy) || []));
  const writes = useMemo(() => new Map(review.writes.map((write) => [write.id, write])), [review]);
  const isAlone = review.index.length === 1;
  const isTable = suitsTable(review);
  const [shownInTable, setShownInTable] = useState(new Set<number>());

  const draw = (change: ReviewedChange): ReactNode => (
    <ChangeCard
      key={change.id}
      change={change}
      byMatch={writes.get(change.writeId)?.tool === 'replace_text'}
      corrections={corrections}
      isAlone={isAlone}
      note={notes.get(change.id)}
      isIncluded={!leftOut.ids.has(change.id)}
      onToggle={() => leftOut.set([change.id], !leftOut.ids.has(change.id))}
      onAppliedOnTop={() => void prepare(false)(decidedOf('approved', review, [change]))}
    />
  );
  const changedNotice = (
    <Alert color="orange" icon={<IconRefreshAlert />} title={t('changedTitle')} py="xs" w="100%">
      {t('changedAdvice')}
      <Button size="xs" variant="default" display="block" mt={6} onClick={() => setSeen(keysOf(review.index))}>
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
          {unsaved.slice(0, 1).map((place) => (
            <UnsavedCorrection key={`${place.change} ${place.name}`} place={place} corrections={corrections} />
          ))}
          <DecisionBar
            review={review}
            leftOut={leftOut}
            shown={isTable ? shownInTable : new Set(review.changes.map(({ id }) => id))}
            isHeld={hasChanged || corrections.isSaving || unsaved.length > 0}
            isNew={isNew}
            prepare={prepare}
          />
        </>
      }
    >
      <SettleAll review={review} />
      {[...blockers].map((writeId) => (
        <BlockedNotice key={writeId} review={review} writeId={writeId} prepare={prepare} />
      ))}
      {isTable ? (
        <ChangeTable review={review} leftOut={leftOut} draw={draw} onShown={setShownInTable} />
      ) : (
        <>
          {review.changes.map(draw)}
          {more}
        </>
      )}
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
