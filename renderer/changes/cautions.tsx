import { Alert, Stack } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import type { ReactNode } from 'react';
import type { Caution } from '../../server/sites/operation.ts';
import type { PlannedChange } from '../../server/writes/change.ts';
import { UseList } from '../components/use-list.tsx';
import { shownField } from './shown-field.ts';
import { useChangeStrings } from './strings.ts';

function CautionLine({
  plan,
  caution: { code, fields = [], detail },
}: {
  plan: PlannedChange;
  caution: Caution;
}): ReactNode {
  const t = useChangeStrings();
  const uses = (code === 'file_in_use' || code === 'record_in_use') && plan.uses;
  const particulars = [...fields.map((name) => shownField(plan, name).label), detail].filter(Boolean);
  const isAboutUses = code === 'unchecked' && plan.operation.kind === 'remove_file';
  return (
    <div>
      {t(isAboutUses ? 'usesUnchecked' : `caution.${code}`)}{' '}
      {uses ? <UseList uses={uses} /> : particulars.length > 0 && <bdi>({particulars.join(', ')})</bdi>}
    </div>
  );
}

export function Cautions({ plan }: { plan: PlannedChange }): ReactNode {
  if (plan.cautions.length === 0) return null;
  return (
    <Alert color="yellow" role="note" icon={<IconAlertCircle />} py="xs">
      <Stack gap={4}>
        {plan.cautions.map((caution, index) => (
          <CautionLine key={index} plan={plan} caution={caution} />
        ))}
      </Stack>
    </Alert>
  );
}
