import { Button, CopyButton, Group, TextInput } from '@mantine/core';
import IconCheck from '@tabler/icons-react/icons/IconCheck';
import IconCopy from '@tabler/icons-react/icons/IconCopy';
import type { ReactNode } from 'react';
import { defineStrings } from '../i18n/strings.ts';

const useStrings = defineStrings('copy', { copy: 'Copy', copied: 'Copied' }, { copy: 'העתקה', copied: 'הועתק' });

/** Leaves out the direction marks that the screens put around names. */
export function CopyTextButton({ value, label, size }: { value: string; label?: string; size?: 'xs' }): ReactNode {
  const t = useStrings();
  return (
    <CopyButton value={value.replaceAll(/\p{Bidi_Control}/gu, '')}>
      {({ copied, copy }) => (
        <Button
          variant="default"
          size={size}
          flex="none"
          onClick={copy}
          leftSection={copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
        >
          {copied ? t('copied') : (label ?? t('copy'))}
        </Button>
      )}
    </CopyButton>
  );
}

export function CopyField({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <Group gap="xs" align="flex-end" wrap="nowrap">
      <TextInput
        flex={1}
        readOnly
        label={label}
        value={value}
        styles={{ input: { direction: 'ltr', fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
        onFocus={({ target }) => target.select()}
      />
      <CopyTextButton value={value} />
    </Group>
  );
}
