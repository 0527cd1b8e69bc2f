import { Alert, Box, Button, Group } from '@mantine/core';
import IconHelpCircle from '@tabler/icons-react/icons/IconHelpCircle';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../../server/writes/model/change.ts';
import { api } from '../../api/client.ts';
import { PlannedFields } from '../../changes/planned-fields.tsx';
import { ProblemText } from '../../components/states.tsx';
import { NewIdDialog } from './new-id-dialog.tsx';
import { useApprovalStrings } from '../strings.ts';

const VERDICTS = { applied: 'wasApplied', not_applied: 'wasNotApplied', send_again: 'sendAgain' } as const;

/** A change that left for the site, and whose end only a person can find out. */
export function UncertainChange({ change }: { change: Change }): ReactNode {
  const t = useApprovalStrings();
  const [asksId, setAsksId] = useState(false);
  const settling = useMutation(api.approvals.settle.mutationOptions({ meta: { showsOwnError: asksId } }));
  const settle = (verdict: keyof typeof VERDICTS, record = {}): void =>
    settling.mutate({ change: change.id, verdict, ...record, wait: false });
  const { problem } = change.result;
  const makesRecord = change.plan.placeholder !== undefined;
  const topic = change.status === 'uncertain' ? 'uncertain' : 'siteQueue';
  const verdicts = (['applied', 'not_applied', 'send_again'] as const).slice(0, topic === 'uncertain' ? 3 : 2);
  return (
    <>
      <Alert color="orange" role="note" icon={<IconHelpCircle />} title={t(`${topic}Title`)}>
        {t(`${topic}Advice`)}
        <Group gap="xs" mt="xs">
          {verdicts.map((verdict) => (
            <Button
              key={verdict}
              size="xs"
              variant="default"
              disabled={settling.isPending}
              onClick={() => (verdict === 'applied' && makesRecord ? setAsksId(true) : settle(verdict))}
            >
              {t(VERDICTS[verdict])}
            </Button>
          ))}
        </Group>
        {problem && (
          <Box component="details" mt="xs" fz="xs">
            <summary>{t('whatHappened')}</summary>
            <ProblemText error={problem} />
          </Box>
        )}
      </Alert>
      <PlannedFields siteId={change.siteId} plan={change.plan} />
      {asksId && (
        <NewIdDialog
          change={change.id}
          loading={settling.isPending}
          error={settling.error}
          onConfirm={(record) => settle('applied', record)}
          onClose={() => {
            setAsksId(false);
            settling.reset();
          }}
        />
      )}
    </>
  );
}
