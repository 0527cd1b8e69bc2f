import { Alert, Button, Text, Title } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { api } from '../api/client.ts';
import { Cautions } from '../changes/cautions.tsx';
import { PlannedFields } from '../changes/planned-fields.tsx';
import { shownField } from '../changes/shown-field.ts';
import { Confirm } from '../components/confirm.tsx';
import { Loaded, ProblemText } from '../components/states.tsx';
import { FieldDiff } from '../diff/field-diff.tsx';
import { useApprovalStrings } from './strings.ts';

function OnPresent({ change, title, onClose }: { change: Change; title: string; onClose: () => void }): ReactNode {
  const t = useApprovalStrings();
  const preview = useQuery(api.approvals.previewOnPresent.queryOptions({ change: change.id }, { gcTime: 0 }));
  const applying = useMutation(
    api.approvals.applyOnPresent.mutationOptions({ onSuccess: onClose, onError: () => preview.refetch() }),
  );
  const fingerprint = preview.data?.fingerprint;
  return (
    <Confirm
      opened
      size="xl"
      title={title}
      confirmLabel={t('approve', { count: 1 })}
      disabled={!fingerprint}
      loading={applying.isPending}
      onConfirm={() => fingerprint && applying.mutate({ change: change.id, fingerprint, wait: false })}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {({ plan }) => (
          <>
            <Text size="sm">{t('applyOnTopHint')}</Text>
            <Cautions plan={plan} />
            <PlannedFields siteId={change.siteId} plan={plan} />
          </>
        )}
      </Loaded>
    </Confirm>
  );
}

/** A change that was not written: why, what is on the site now, and what was asked. */
export function StaleChange({ change }: { change: Change }): ReactNode {
  const t = useApprovalStrings();
  const [isPreviewing, setPreviewing] = useState(false);
  const { siteId, plan, result } = change;
  const isStale = change.status === 'stale';
  const present = Object.entries(result.present ?? {});
  const again = t(isStale ? 'applyOnTop' : 'tryAgain');
  const seen = { ...plan.lossyBefore, ...plan.before };
  return (
    <>
      <Alert
        color={isStale ? 'orange' : 'red'}
        role="note"
        icon={<IconAlertCircle />}
        title={present.length > 0 ? t('staleTitle') : isStale ? undefined : t('failedTitle')}
      >
        {present.length === 0 && result.problem && <ProblemText error={result.problem} />}
        <Button size="xs" variant="default" display="block" mt={6} onClick={() => setPreviewing(true)}>
          {again}
        </Button>
      </Alert>
      {present.length > 0 && (
        <Title order={3} mt={4}>
          {t('staleTheirs')}
        </Title>
      )}
      {present.map(([name, value]) => (
        <FieldDiff key={name} siteId={siteId} field={shownField(plan, name)} before={seen[name]} after={value} />
      ))}
      <Title order={3} mt={4}>
        {t('staleAsked')}
      </Title>
      <PlannedFields siteId={siteId} plan={plan} />
      {isPreviewing && <OnPresent change={change} title={again} onClose={() => setPreviewing(false)} />}
    </>
  );
}
