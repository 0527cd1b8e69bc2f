import { Box } from '@mantine/core';
import type { ReactNode } from 'react';
import { CopyTextButton } from '../components/copy-field.tsx';

/** Copies a translated sentence without the direction marks that the screens put around names. */
export function CopyText({ text }: { text: string }): ReactNode {
  return (
    <Box flex="none">
      <CopyTextButton value={text.replaceAll(/\p{Bidi_Control}/gu, '')} />
    </Box>
  );
}
