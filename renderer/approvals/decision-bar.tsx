import { Button, Checkbox, Text } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import IconCheck from '@tabler/icons-react/icons/IconCheck';
import { useMutation } from '@tanstack/react-query';
import { type MouseEvent, type ReactNode, useState } from 'react';
import type { Status } from '../../server/writes/model/change.ts';
import { client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import type { Review } from '../changes/review-query.ts';
import { useShortcuts } from '../components/shortcuts.ts';
import type { Corrections } from './corrections.ts';
import { RejectDialog } from './reject-dialog.tsx';
import { useApprovalStrings } from './strings.ts';
import { UnseenDialog } from './unseen-dialog.tsx';

type Entries = Review['index'];

interface DecisionBarProps {
  review: Review;
  excluded: ReadonlySet<number>;
  /** Nothing may be approved for now. */
  isHeld: boolean;
  corrections: Corrections;
  onExclude: (ids: ReadonlySet<number>) => void;
  prepareToAdvance: () => () => void;
}

function named(entries: Entries): { changes: { id: number; fingerprint: string }[] } {
  return { changes: entries.map(({ id, fingerprint }) => ({ id, fingerprint })) };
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
  const { review, excluded, isHeld, corrections, onExclude, prepareToAdvance } = props;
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
    async mutationFn({ entries, send }: { entries: Entries; send: () => Promise<unknown> }) {
      const advance = entries.length > 0 && entries.length === undecided.length ? prepareToAdvance() : undefined;
      await send();
      return advance;
    },
    async onSettled(advance) {
      setAsking(undefined);
      if (advance) advance();
      else await reload(['writes']);
    },
  });
  const decide = (entries: Entries, send: () => Promise<unknown>): void => {
    if (!deciding.isPending) deciding.mutate({ entries, send });
  };

  const approve = (): void =>
    decide(approvable, async () => {
      const asShown = approvable.filter((entry) => !corrections.of(entry));
      for (const entry of approvable) {
        const correction = corrections.of(entry);
        if (!correction) continue;
        await client.approvals.correct.mutate({
          wait: false,
          change: entry.id,
          fingerprint: entry.fingerprint,
          ...correction,
        });
        corrections.set(entry, undefined);
      }
      if (asShown.length > 0) await client.approvals.approve.mutate({ ...named(asShown), wait: false });
    });
  const shown = new Set(review.changes.map(({ id }) => id));
  const unseen = approvable.filter(({ id }) => !shown.has(id));
  const canApprove = approvable.length > 0 && !isHeld;
  const askToApprove = (): void => (unseen.length > 0 ? setAsking('approve') : approve());
  const takeBack = (): void => decide([], () => client.approvals.takeBack.mutate(named(waiting)));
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
          onClick={singleClick(() => decide(dismissible, () => client.approvals.dismiss.mutate(named(dismissible))))}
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
          onChange={() => onExclude(new Set(excluded.size > 0 ? [] : review.index.map(({ id }) => id)))}
        />
      )}
      {asking === 'approve' && (
        <UnseenDialog
          count={approvable.length}
          unseen={unseen}
          loading={deciding.isPending}
          disabled={!canApprove}
          onLeaveOut={(ids) => {
            onExclude(excluded.union(new Set(ids)));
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
            decide(rejectable, () => client.approvals.reject.mutate({ ...named(rejectable), reason }))
          }
          onClose={() => setAsking(undefined)}
        />
      )}
    </>
  );
}
