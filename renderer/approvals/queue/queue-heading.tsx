import { Group, Progress, Text, Title } from '@mantine/core';
import IconCloudCheck from '@tabler/icons-react/icons/IconCloudCheck';
import { type ReactNode, useMemo } from 'react';
import classes from '../../components/layout/two-panes.module.css';
import { SelectBox, type Selection } from './queue-list.tsx';
import { type Queue, writeIdsOf } from './queue.ts';
import { ShortcutHelp } from './shortcut-help.tsx';
import { useApprovalStrings } from '../strings.ts';

interface QueueHeadingProps {
  queue: Queue;
  /** How many writes were decided since the screen was opened. */
  decided: number;
  selection: Selection;
}

export function QueueHeading({ queue, decided, selection }: QueueHeadingProps): ReactNode {
  const t = useApprovalStrings();
  const pending = useMemo(() => writeIdsOf(queue.groups.filter(({ section }) => section === 'pending')), [queue]);
  const total = decided + pending.length;
  const progress = t('progress', { done: decided, total });
  return (
    <div className={classes.listHead}>
      <Group justify="space-between">
        <Title order={1} fz="lg">
          {t('title')}
        </Title>
        <ShortcutHelp />
      </Group>
      <Group gap={10} mt={6} wrap="nowrap">
        {pending.length > 0 && <SelectBox ids={pending} label={t('selectAll')} selection={selection} />}
        <Text size="sm" flex="none">
          {pending.length > 0 ? t('toReview', { count: pending.length }) : t('nothingToReview')}
        </Text>
        {decided > 0 && (
          <Progress flex={1} size="sm" value={(100 * decided) / total} aria-label={progress} title={progress} />
        )}
      </Group>
      <Group display={queue.pending > 0 ? undefined : 'none'} gap={10} mt={4} c="dimmed" fz="xs" wrap="nowrap">
        <IconCloudCheck size={16} aria-hidden />
        {queue.ready === queue.pending
          ? t('readyOffline')
          : t('partlyReady', { ready: queue.ready, total: queue.pending })}
      </Group>
    </div>
  );
}
