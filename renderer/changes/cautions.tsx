import { Alert, Stack, Text } from '@mantine/core';
import IconAlertCircle from '@tabler/icons-react/icons/IconAlertCircle';
import type { ReactNode } from 'react';
import type { Caution } from '../../server/sites/contract/operation.ts';
import type { PlannedChange } from '../../server/writes/model/change.ts';
import { UseList } from '../components/lists/use-list.tsx';
import { useFormats } from '../i18n/format.ts';
import { cautionKey } from './caution-key.ts';
import { shownField } from './shown-field.ts';
import { useChangeStrings } from './strings.ts';

function CautionLine({ plan, caution }: { plan: PlannedChange; caution: Caution }): ReactNode {
  const t = useChangeStrings();
  const formats = useFormats();
  const { code, fields = [], detail } = caution;
  const uses = (code === 'file_in_use' || code === 'record_in_use') && plan.uses;
  const particulars = [
    ...fields.map((name) => shownField(plan, name).label),
    detail && formats.siteDate(detail),
  ].filter(Boolean);
  return (
    <div>
      {t(cautionKey(plan, caution))}{' '}
      {uses ? (
        <UseList uses={uses} />
      ) : (
        particulars.length > 0 && (
          <Text component="bdi" inherit fw={600}>
            {particulars.join(', ')}
          </Text>
        )
      )}
      {code.startsWith('address_') && plan.uses && (
        <div>
          {t('linkedFrom')} <UseList uses={plan.uses} />
        </div>
      )}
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
