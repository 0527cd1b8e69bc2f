import { Alert, Stack } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import type { ReactNode } from 'react';
import type { PlannedChange } from '../../server/writes/change.ts';
import { shownField } from './shown-field.ts';
import { useChangeStrings } from './strings.ts';

export function Cautions({ plan }: { plan: PlannedChange }): ReactNode {
  const t = useChangeStrings();
  if (plan.cautions.length === 0) return null;
  return (
    <Alert color="yellow" role="note" icon={<IconAlertCircle />} py="xs">
      <Stack gap={4}>
        {plan.cautions.map(({ code, fields = [], detail }, index) => {
          const particulars = [...fields.map((name) => shownField(plan, name).label), detail].filter(Boolean);
          return (
            <div key={index}>
              {t(`caution.${code}`)} {particulars.length > 0 && <bdi>({particulars.join(', ')})</bdi>}
            </div>
          );
        })}
      </Stack>
    </Alert>
  );
}
