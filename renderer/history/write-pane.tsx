import { Badge, Button, Stack, Text } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import type { Selection } from '../../server/writes/review/review.ts';
import { api } from '../api/client.ts';
import { ChangeHeading } from '../changes/change-heading.tsx';
import { DecidedChange } from '../changes/decided-change.tsx';
import { LoadedReview } from '../changes/loaded-review.tsx';
import type { Review, ReviewedChange } from '../changes/review-query.ts';
import { StatusBadge } from '../changes/status-badge.tsx';
import { useChangeStrings } from '../changes/strings.ts';
import { WriteHeading } from '../changes/write-heading.tsx';
import { Confirm } from '../components/confirm.tsx';
import { notifyCaution } from '../components/notify.tsx';
import { Detail } from '../components/two-panes.tsx';
import { useFormats } from '../i18n/format.ts';
import { useHistoryStrings } from './strings.ts';

const MOST_NAMED = 5;

function PastChange(props: { change: ReviewedChange; isAlone: boolean; onUndo: () => void }): ReactNode {
  const { change, isAlone, onUndo } = props;
  const t = useHistoryStrings();
  const formats = useFormats();
  const { decision, isUndone, status } = change;
  return (
    <Stack component="article" aria-label={change.plan.title} gap="sm">
      <ChangeHeading change={change} isAlone={isAlone}>
        {isUndone ? <Badge color="gray">{t('undone')}</Badge> : <StatusBadge status={status} />}
        {!isAlone && status === 'applied' && !isUndone && (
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

function PastWrite({ review, more }: { review: Review; more: ReactNode }): ReactNode {
  const t = useHistoryStrings();
  const words = useChangeStrings();
  const formats = useFormats();
  const [, navigate] = useLocation();
  const [asked, ask] = useState<Selection>();
  const write = review.writes[0]!;
  const undoing = useMutation(
    api.history.undo.mutationOptions({
      onSettled: () => ask(undefined),
      onSuccess({ writes, skipped }) {
        const titles = formats.list(skipped.slice(0, MOST_NAMED).map(({ title }) => title));
        if (skipped.length > 0) notifyCaution(t('skipped', { count: skipped.length, titles }));
        navigate(`/history/${writes[0]?.id ?? ''}`);
      },
    }),
  );
  const undone = review.changes.filter((change) => change.isUndone).length;
  const undoable = review.index.filter(({ status }) => status === 'applied').length - undone;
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
      head={
        <WriteHeading
          title={write.title}
          phrase={write.tool === 'undo' ? (title) => t('undoOf', { title }) : undefined}
          write={write}
        />
      }
      footer={footer}
    >
      {review.changes.map((change) => (
        <PastChange
          key={change.id}
          change={change}
          isAlone={review.index.length === 1}
          onUndo={() => ask({ changes: [{ id: change.id }] })}
        />
      ))}
      {more}
      {asked && (
        <Confirm
          opened
          title={t('undoTitle')}
          confirmLabel={asked.runs ? t('undoRun') : t('undo')}
          loading={undoing.isPending}
          onConfirm={() => undoing.mutate({ ...asked, wait: false })}
          onClose={() => ask(undefined)}
        >
          {asked.runs && <Text size="sm">{t('undoRunAdvice', { agent: write.agent })}</Text>}
          <Text size="sm">{t('undoAdvice')}</Text>
        </Confirm>
      )}
    </Detail>
  );
}

export function WritePane({ writeId }: { writeId: number }): ReactNode {
  return (
    <LoadedReview writeIds={[writeId]}>{(review, more) => <PastWrite review={review} more={more} />}</LoadedReview>
  );
}
