import { Group, NativeSelect, Radio } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Mode } from '../../server/agents/agent.ts';
import { DAY_MS, useFormats } from '../i18n/format.ts';
import { useAgentStrings } from './strings.ts';

const MODES: Mode[] = ['read_only', 'approve_writes', 'auto'];
const DAYS_OFFERED = [1, 7, 30, 90, 365];

export function ModeChoice({ mode, onChange }: { mode: Mode; onChange: (mode: Mode) => void }): ReactNode {
  const t = useAgentStrings();
  return (
    <Radio.Group
      label={t('mode')}
      description={t(`modeHint.${mode}`)}
      inputWrapperOrder={['label', 'input', 'description']}
      value={mode}
      onChange={(value) => onChange(value as Mode)}
    >
      <Group gap="lg" my={6}>
        {MODES.map((value) => (
          <Radio key={value} value={value} label={t(`mode.${value}`)} />
        ))}
      </Group>
    </Radio.Group>
  );
}

/** A number of days from now, with 0 for never. Undefined leaves the agent's end as it is. */
export type Lifetime = number | undefined;

export function expiryOf(days: Lifetime): number | null | undefined {
  if (days === undefined) return undefined;
  return days === 0 ? null : Date.now() + days * DAY_MS;
}

interface LifetimeProps {
  days: Lifetime;
  expiresAt?: number | null;
  onChange: (days: Lifetime) => void;
}

export function LifetimeChoice({ days, expiresAt, onChange }: LifetimeProps): ReactNode {
  const t = useAgentStrings();
  const formats = useFormats();
  return (
    <NativeSelect
      maw={280}
      label={t('expiry')}
      labelProps={{ mb: 4 }}
      value={days ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? undefined : Number(target.value))}
      data={[
        { value: '', label: expiresAt ? formats.dateTime(expiresAt) : t('never') },
        ...DAYS_OFFERED.map((count) => ({ value: String(count), label: t('inDays', { count }) })),
        ...(expiresAt ? [{ value: '0', label: t('never') }] : []),
      ]}
    />
  );
}
