import { Alert, Button } from '@mantine/core';
import IconPencil from '@tabler/icons-react/icons/IconPencil';
import type { ReactNode } from 'react';
import { useEditorStrings } from './strings.ts';

/** Leads back to words that were typed, and neither saved nor discarded. The children say where they belong. */
export function UnsavedNotice({ onContinue, children }: { onContinue: () => void; children?: ReactNode }): ReactNode {
  const t = useEditorStrings();
  return (
    <Alert color="orange" icon={<IconPencil />} title={t('unsaved')} py="xs" w="100%">
      {children}
      <Button size="xs" variant="default" display="block" mt={6} onClick={onContinue}>
        {t('keepEditing')}
      </Button>
    </Alert>
  );
}
