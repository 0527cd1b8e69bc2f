import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** Lines that someone wrote, each in its own direction. */
export function WrittenText({ children }: { children: string }): ReactNode {
  return (
    <Text size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere', unicodeBidi: 'plaintext' }}>
      {children}
    </Text>
  );
}
