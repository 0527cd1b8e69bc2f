import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Name } from './name.tsx';

/** Labelled values, one under another. Those that are empty are left out. */
export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <Stack component="dl" gap="sm" m={0}>
      {facts
        .filter(([, value]) => Boolean(value))
        .map(([label, value]) => (
          <div key={label}>
            <Text component="dt" size="xs" c="dimmed">
              {label}
            </Text>
            <Text component="dd" size="sm" style={{ overflowWrap: 'anywhere', whiteSpace: 'pre-wrap' }}>
              {typeof value === 'string' ? <Name>{value}</Name> : value}
            </Text>
          </div>
        ))}
    </Stack>
  );
}
