import { Card, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

export function Section({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  return (
    <Card component="section" aria-label={title}>
      <Stack gap="md">
        <div>
          <Title order={2} fz="md">
            {title}
          </Title>
          {hint && (
            <Text size="sm" c="dimmed" mt={2}>
              {hint}
            </Text>
          )}
        </div>
        {children}
      </Stack>
    </Card>
  );
}

export function Row({ label, hint, children }: { label: string; hint?: ReactNode; children?: ReactNode }): ReactNode {
  return (
    <Group wrap="nowrap">
      <Stack gap={2} flex={1} miw={0}>
        <Text size="sm" fw={500}>
          {label}
        </Text>
        {hint && (
          <Text component="div" fz={13} c="dimmed" style={{ overflowWrap: 'anywhere' }}>
            {hint}
          </Text>
        )}
      </Stack>
      {children}
    </Group>
  );
}
