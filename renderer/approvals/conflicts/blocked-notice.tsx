import { Alert, Button, Group } from '@mantine/core';
import IconLink from '@tabler/icons-react/icons/IconLink';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, client } from '../../api/client.ts';
import { reload } from '../../api/live.ts';
import type { Review } from '../../changes/review-query.ts';
import { decidedOf, named, type PrepareDecision } from '../deciding/outcome.tsx';
import { WriteLink } from '../write-link.tsx';
import { useConflictStrings } from './strings.ts';

interface BlockedNoticeProps {
  review: Review;
  /** The write for want of which some of the changes are stale. */
  writeId: number;
  prepare: PrepareDecision;
}

/** One notice for all that cannot go without an earlier write, with the two ways on. */
export function BlockedNotice({ review, writeId, prepare }: BlockedNoticeProps): ReactNode {
  const t = useConflictStrings();
  const [cause] = useQuery(api.review.open.queryOptions({ writeIds: [writeId], limit: 0 })).data?.writes ?? [];
  const blocked = review.index.filter(({ open, blockedBy }) => open && blockedBy === writeId);
  const count = blocked.length;
  const rejecting = useMutation({
    async mutationFn() {
      const finish = prepare(count === review.index.filter(({ open }) => open).length);
      await client.approvals.reject.mutate(named(blocked));
      await finish(decidedOf('rejected', review, blocked));
    },
  });
  const reopening = useMutation(api.approvals.reopen.mutationOptions({ onSuccess: () => reload(['writes']) }));
  const isRejected = cause?.status === 'rejected';
  return (
    <Alert
      color="orange"
      role="note"
      icon={<IconLink />}
      title={t(isRejected ? 'needRejected' : 'needUnapplied', { count })}
    >
      {cause && <WriteLink {...cause} />}
      <Group gap="xs" mt="xs">
        <Button size="xs" variant="default" loading={rejecting.isPending} onClick={() => rejecting.mutate()}>
          {t(isRejected ? 'rejectToo' : 'rejectThese', { count })}
        </Button>
        {isRejected && (
          <Button
            size="xs"
            variant="default"
            loading={reopening.isPending}
            onClick={() => reopening.mutate({ writes: [writeId] })}
          >
            {t('bringBack')}
          </Button>
        )}
      </Group>
    </Alert>
  );
}
