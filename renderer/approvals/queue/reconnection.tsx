import { Alert } from '@mantine/core';
import { useLocalStorage } from '@mantine/hooks';
import IconCloudCheck from '@tabler/icons-react/icons/IconCloudCheck';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { api } from '../../api/client.ts';
import { useOverview } from '../../api/overview.ts';
import { TROUBLED } from '../../changes/standing.ts';
import { useCommonStrings } from '../../components/strings.ts';
import { type Queue, writeIdsOf } from './queue.ts';
import { useApprovalStrings } from '../strings.ts';
import { WriteLink } from '../write-link.tsx';

const MOST_LISTED = 5;

/** Remembers the decisions that waited for a site, and tells once what became of them. */
export function Reconnection({ queue }: { queue: Queue }): ReactNode {
  const t = useApprovalStrings();
  const common = useCommonStrings();
  const isOffline = useOverview()?.sites.some((site) => !site.online);
  const [writeIds, setWriteIds] = useLocalStorage<number[]>({ key: 'decided-offline', defaultValue: [] });

  useEffect(() => {
    const waiting = writeIdsOf(queue.groups.filter(({ section }) => section === 'waiting'));
    if (isOffline && waiting.length > 0) setWriteIds((known) => [...new Set([...known, ...waiting])]);
  }, [queue, isOffline, setWriteIds]);

  const { data } = useQuery(api.review.open.queryOptions({ writeIds, limit: 0 }, { enabled: writeIds.length > 0 }));
  const having = (...statuses: string[]): NonNullable<typeof data>['writes'] =>
    data?.writes.filter(({ status }) => statuses.includes(status)) ?? [];
  const conflicts = having(...TROUBLED);
  const applied = having('applied');
  if (having('approved', 'sending').length > 0 || conflicts.length + applied.length === 0) return null;
  return (
    <Alert
      color={conflicts.length > 0 ? 'orange' : 'teal'}
      radius={0}
      flex="none"
      py="sm"
      icon={<IconCloudCheck />}
      title={t('backTitle')}
      withCloseButton
      closeButtonLabel={common('close')}
      onClose={() => setWriteIds([])}
    >
      {conflicts.length > 0 && <div>{t('backConflicts', { count: conflicts.length })}</div>}
      {conflicts.slice(0, MOST_LISTED).map((write) => (
        <WriteLink key={write.id} {...write} />
      ))}
      {applied.length > 0 && <div>{t('backApplied', { count: applied.length })}</div>}
    </Alert>
  );
}
