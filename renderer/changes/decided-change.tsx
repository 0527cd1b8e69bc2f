import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { ProblemAlert } from '../components/states.tsx';
import { AppliedFields } from './applied-fields.tsx';
import { Cautions } from './cautions.tsx';
import { PlannedFields } from './planned-fields.tsx';
import { useChangeStrings } from './strings.ts';

/** A change that asks nothing more of the reviewer. */
export function DecidedChange({ change }: { change: Change }): ReactNode {
  const t = useChangeStrings();
  const { siteId, status, plan, result, decision } = change;
  if (status === 'applied') return <AppliedFields siteId={siteId} change={change} />;
  return (
    <>
      <ProblemAlert error={result.problem} />
      {decision?.reason && <Text size="sm">{t('rejectedBecause', { reason: decision.reason })}</Text>}
      {status === 'approved' && <Cautions plan={plan} />}
      <PlannedFields siteId={siteId} plan={plan} />
    </>
  );
}
