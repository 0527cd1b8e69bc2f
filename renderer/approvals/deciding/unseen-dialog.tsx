import { Alert, Button, List, Text } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Review } from '../../changes/review-query.ts';
import { useChangeStrings } from '../../changes/strings.ts';
import { Confirm } from '../../components/confirm.tsx';
import { Name } from '../../components/name.tsx';
import { Loaded } from '../../components/states.tsx';
import { byGravity } from '../../diff/comparing/find.ts';
import { useDiffStrings } from '../../diff/strings.ts';
import { readPlans } from '../read-plans.ts';
import { useApprovalStrings } from '../strings.ts';
import type { Surveyed } from './survey.ts';

const startWorker = (): Worker => new Worker(new URL('./survey.worker.ts', import.meta.url), { type: 'module' });

function Holdings({ surveyed, onLeaveOut }: { surveyed: Surveyed[]; onLeaveOut: (ids: number[]) => void }): ReactNode {
  const t = useApprovalStrings();
  const words = useChangeStrings();
  const diffWords = useDiffStrings();
  const notes = [
    ...surveyed
      .flatMap((change) => change.findings.map((finding) => ({ ...finding, change })))
      .toSorted(byGravity)
      .map(({ fate, kind, change }) => ({ label: diffWords(`${fate}.${kind}`), change })),
    ...surveyed.filter(({ deletes }) => deletes).map((change) => ({ label: words('kind.delete'), change })),
    ...surveyed.flatMap((change) => change.cautions.map((key) => ({ label: words(key), change }))),
  ];
  if (notes.length === 0) return <Text size="sm">{t('unseenPlain')}</Text>;
  const ids = [...new Set(notes.map(({ change }) => change.id))];
  return (
    <Alert color="orange" icon={<IconAlertTriangle />} title={t('unseenHolds')}>
      <List size="sm" spacing={6} listStyleType="none" p={0}>
        {[...Map.groupBy(notes, ({ label }) => label)].map(([label, group]) => {
          const count = new Set(group.map(({ change }) => change)).size - 1;
          const title = group[0]!.change.title || words('untitled');
          return (
            <List.Item key={label}>
              <Text inherit fw={600}>
                {label}
              </Text>
              {count > 0 ? words('andMore', { title, count }) : <Name>{title}</Name>}
            </List.Item>
          );
        })}
      </List>
      <Button size="xs" variant="default" mt="sm" onClick={() => onLeaveOut(ids)}>
        {t('leaveWaiting', { count: ids.length })}
      </Button>
    </Alert>
  );
}

interface UnseenDialogProps {
  /** How many changes the approval covers, of which `unseen` are not on the screen. */
  count: number;
  unseen: Review['index'];
  loading: boolean;
  disabled: boolean;
  onLeaveOut: (ids: number[]) => void;
  onConfirm: () => void;
  onClose: () => void;
}

/** Asks before changes are approved unseen, and says what the screen would have called out in them. */
export function UnseenDialog({ count, unseen, disabled, onLeaveOut, ...dialog }: UnseenDialogProps): ReactNode {
  const t = useApprovalStrings();
  const query = useQuery({
    queryKey: ['survey', unseen],
    queryFn: ({ signal }) => Array.fromAsync(readPlans<Surveyed>(unseen, startWorker, signal)),
    gcTime: 0,
  });
  return (
    <Confirm
      opened
      title={t('approveUnseenTitle')}
      confirmLabel={t('approve', { count })}
      disabled={disabled || !query.data}
      {...dialog}
    >
      {t('approveUnseen', { shown: count - unseen.length, count })}
      <Loaded query={query}>{(surveyed) => <Holdings surveyed={surveyed} onLeaveOut={onLeaveOut} />}</Loaded>
    </Confirm>
  );
}
