import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { directionOfText } from '../i18n/direction.ts';

/** Lines that someone wrote, each in its own direction. */
export function WrittenText({ children }: { children: string }): ReactNode {
  return (
    <Text component="div" size="sm" style={{ whiteSpace: 'pre-wrap', overflowWrap: 'anywhere' }}>
      {children.split(/(?<=\n)/).map((line, at) => (
        <div key={at} dir={directionOfText(line)}>
          {line}
        </div>
      ))}
    </Text>
  );
}
