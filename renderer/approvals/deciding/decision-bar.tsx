import { Button, Checkbox, Text } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import IconCheck from '@tabler/icons-react/icons/IconCheck';
import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Status } from '../../../server/writes/model/change.ts';
import { client } from '../../api/client.ts';
import { reload } from '../../api/live.ts';
import type { Review } from '../../changes/review-query.ts';
import { useShortcuts } from '../../components/shortcuts.ts';
import type { LeftOut } from './left-out.ts';
import { type Decided, decidedOf, named, type PrepareDecision } from './outcome.tsx';
import { RejectDialog } from './reject-dialog.tsx';
import { useApprovalStrings } from '../strings.ts';
import { UnseenDialog } from './unseen-dialog.tsx';

type Entries = Review['index'];

interface DecisionBarProps {
  review: Review;
  leftOut: LeftOut;
  /** The changes that are on the screen in full. */
  shown: Set<number>;
  /** Nothing may be approved for now. */
  isHeld: boolean;
  /** It has only just come up by itself, so a key or a click was meant for the item before. */
  isNew: boolean;
  prepare: PrepareDecision;
}

/** The second half of a double click would land on the next item's button. */
function singleClick(action: () => void): (event: MouseEvent) => void {
  return (event) => {
    if (event.detail <= 1) action();
  };
}

function Key({ children }: { children: string }): ReactNode {
  return (
    <Text
      component="kbd"
      ff="inherit"
      fz={11}
      fw={600}
      px={5}
      bd="1px solid color-mix(in srgb, currentcolor 35%, transparent)"
      bdrs={4}
      aria-hidden
    >
      {children}
    </Text>
  );
}

export function DecisionBar(props: DecisionBarProps): ReactNode {
  const { review, leftOut, shown, isHeld, isNew, prepare } = props;
  const excluded = leftOut.ids;
  const t = useApprovalStrings();
  const [asking, setAsking] = useState<'reject' | 'approve'>();
  const having = (...statuses: Status[]): Entries =>
    review.index.filter(({ id, status, open }) => open && statuses.includes(status) && !excluded.has(id));
  const approvable = having('pending').filter(({ unread }) => !unread);
  const rejectable = having('pending', 'stale', 'failed');
  const waiting = having('approved');
  const dismissible = having('stale', 'failed', 'queued_on_site');
  const undecided = review.index.filter(({ status, open }) => open && status !== 'approved' && status !== 'sending');

  const deciding = useMutation({
    async mutationFn({
      verb,
      entries,
      send,
    }: {
      verb?: Decided['verb'];
      entries: Entries;
      send: () => Promise<unknown>;
    }) {
      const finish = prepare(verb !== undefined && entries.length === undecided.length);
      await send();
      setAsking(undefined);
      await finish(verb && decidedOf(verb, review, entries));
    },
    async onError() {
      setAsking(undefined);
      await reload(['writes']);
    },
  });
  const decide = (verb: Decided['verb'] | undefined, entries: Entries, send: () => Promise<unknown>): void => {
    if (!deciding.isPending) deciding.mutate({ verb, entries, send });
  };

  const approve = (): void =>
    decide('approved', approvable, () => client.approvals.approve.mutate({ ...named(approvable), wait: false }));
  const unseen = approvable.filter(({ id }) => !shown.has(id));
  const canApprove = approvable.length > 0 && !isHeld && !isNew;
  const askToApprove = (): void => (unseen.length > 0 ? setAsking('approve') : approve());
  const takeBack = (): void => decide(undefined, waiting, () => client.approvals.takeBack.mutate(named(waiting)));
  useShortcuts({
    a: canApprove && askToApprove,
    r: rejectable.length > 0 && (() => setAsking('reject')),
    u: waiting.length > 0 && takeBack,
  });

  const hasPending = review.index.some(({ status }) => status === 'pending');
  return (
    <>
      {hasPending && (
        <Button
          leftSection={<IconCheck size={17} />}
          rightSection={<Key>A</Key>}
          disabled={!canApprove}
          loading={deciding.isPending}
          onClick={singleClick(askToApprove)}
        >
          {t('approve', { count: approvable.length || 1 })}
        </Button>
      )}
      {rejectable.length > 0 && (
        <Button variant="default" rightSection={<Key>R</Key>} onClick={() => setAsking('reject')}>
          {t('reject', { count: rejectable.length })}
        </Button>
      )}
      {dismissible.length > 0 && (
        <Button
          variant="default"
          disabled={isNew}
          onClick={singleClick(() =>
            decide('dismissed', dismissible, () => client.approvals.dismiss.mutate(named(dismissible))),
          )}
        >
          {t('dismiss')}
        </Button>
      )}
      {waiting.length > 0 && (
        <Button
          variant="default"
          leftSection={<IconArrowBackUp size={17} className="mirrored" />}
          rightSection={<Key>U</Key>}
          onClick={singleClick(takeBack)}
        >
          {t('takeBack')}
        </Button>
      )}
      {review.index.length > 1 && undecided.length > 0 && (
        <Checkbox
          ms="auto"
          radius="sm"
          label={t('includeAll')}
          checked={excluded.size === 0}
          indeterminate={excluded.size > 0 && excluded.size < review.index.length}
          onChange={() =>
            leftOut.set(
              review.index.map(({ id }) => id),
              excluded.size === 0,
            )
          }
        />
      )}
      {asking === 'approve' && (
        <UnseenDialog
          count={approvable.length}
          unseen={unseen}
          loading={deciding.isPending}
          disabled={!canApprove}
          onLeaveOut={(ids) => {
            leftOut.set(ids, true);
            if (ids.length === unseen.length) setAsking(undefined);
          }}
          onConfirm={approve}
          onClose={() => setAsking(undefined)}
        />
      )}
      {asking === 'reject' && (
        <RejectDialog
          count={rejectable.length}
          loading={deciding.isPending}
          onReject={(reason) =>
            decide('rejected', rejectable, () => client.approvals.reject.mutate({ ...named(rejectable), reason }))
          }
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
