import { Alert, Button, Stack, Text } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Selection } from '../../server/writes/review/review.ts';
import type { UndoState } from '../../server/writes/undo/undo-state.ts';
import { api, type Outputs } from '../api/client.ts';
import { ChangeHeading } from '../changes/change-heading.tsx';
import { DecidedChange } from '../changes/decided-change.tsx';
import { LoadedReview } from '../changes/loaded-review.tsx';
import type { Review, ReviewedChange } from '../changes/review-query.ts';
import { StatusBadge } from '../changes/status-badge.tsx';
import { useChangeStrings } from '../changes/strings.ts';
import { WriteHeading } from '../changes/write-heading.tsx';
import { Loaded } from '../components/states.tsx';
import { Detail } from '../components/layout/two-panes.tsx';
import { useFormats } from '../i18n/format.ts';
import { WriteVisibility } from '../page/visibility.tsx';
import { useHeadline } from './headline.tsx';
import { UndoBadge } from './outcome-badge.tsx';
import { useHistoryStrings } from './strings.ts';
import { UndoDialog } from './undo-dialog.tsx';

type Past = NonNullable<Outputs['history']['row']>;

function isUndoable(state: UndoState | undefined): boolean {
  return state === undefined || state === 'restored' || state === 'not_undone';
}

interface PastChangeProps {
  change: ReviewedChange;
  undo?: UndoState;
  isAlone: boolean;
  onUndo: () => void;
}

function PastChange({ change, undo, isAlone, onUndo }: PastChangeProps): ReactNode {
  const t = useHistoryStrings();
  const formats = useFormats();
  const { decision, status } = change;
  return (
    <Stack component="article" aria-label={change.plan.title} gap="sm">
      <ChangeHeading change={change} isAlone={isAlone}>
        {undo ? <UndoBadge state={undo} /> : <StatusBadge status={status} />}
        {!isAlone && status === 'applied' && isUndoable(undo) && (
          <Button size="xs" variant="default" onClick={onUndo}>
            {t('undo')}
          </Button>
        )}
      </ChangeHeading>
      <DecidedChange change={change} />
      {decision && (
        <Text size="xs" c="dimmed">
          {t(`door.${decision.door}`)} · {formats.dateTime(decision.at)}
        </Text>
      )}
    </Stack>
  );
}

function UndoNote({ past: { undo, undone, gist } }: { past: Past }): ReactNode {
  const t = useHistoryStrings();
  if (!undo || undo === 'undone') return null;
  const told = undo === 'partly_undone' && undone === 0 ? 'undoneInPart' : undo;
  return (
    <Alert color="gray" role="note" py="xs">
      {t(`told.${told}`, { count: undone, total: gist?.applied })}
    </Alert>
  );
}

function PastWrite({ review, past, more }: { review: Review; past: Past; more: ReactNode }): ReactNode {
  const t = useHistoryStrings();
  const words = useChangeStrings();
  const headline = useHeadline(past);
  const [, navigate] = useLocation();
  const [asked, ask] = useState<Selection>();
  const write = review.writes[0]!;
  const undoable = review.index.filter(({ id, status }) => status === 'applied' && isUndoable(past.states[id])).length;
  const needsPerson = review.index.some(({ open, status }) => open && status !== 'sending');
  const { runId } = write;

  const footer = (
    <>
      {undoable > 0 && (
        <Button
          variant="default"
          leftSection={<IconArrowBackUp size={17} className="mirrored" />}
          onClick={() => ask({ writes: [write.id] })}
        >
          {t('undoAll', { count: undoable })}
        </Button>
      )}
      {undoable > 0 && runId !== null && (
        <Button variant="subtle" onClick={() => ask({ runs: [runId] })}>
          {t('undoRun')}
        </Button>
      )}
      {!needsPerson && Object.values(past.states).includes('blocked') && (
        <Button component={Link} href="/approvals" variant="default">
          {t('decide')}
        </Button>
      )}
      {needsPerson && (
        <Button component={Link} href={`/approvals/${write.id}`} variant="default">
          {t('decide')}
        </Button>
      )}
    </>
  );
  return (
    <Detail
      label={words('changes', { count: review.index.length })}
      head={<WriteHeading {...headline} write={write} />}
      footer={footer}
    >
      <UndoNote past={past} />
      {past.undo !== 'undone' && <WriteVisibility writeId={write.id} />}
      {review.changes.map((change) => (
        <PastChange
          key={change.id}
          change={change}
          undo={past.states[change.id]}
          isAlone={review.index.length === 1}
          onUndo={() => ask({ changes: [{ id: change.id }] })}
        />
      ))}
      {more}
      {asked && (
        <UndoDialog selection={asked} onClose={() => ask(undefined)} onStarted={(id) => navigate(`/history/${id}`)}>
          {asked.runs && <Text size="sm">{t('undoRunAdvice', { agent: write.agent })}</Text>}
        </UndoDialog>
      )}
    </Detail>
  );
}

export function WritePane({ writeId }: { writeId: number }): ReactNode {
  const query = useQuery(api.history.row.queryOptions({ write: writeId }));
  return (
    <LoadedReview writeIds={[writeId]}>
      {(review, more) => (
        <Loaded query={query}>{(past) => past && <PastWrite review={review} past={past} more={more} />}</Loaded>
      )}
    </LoadedReview>
  );
}
