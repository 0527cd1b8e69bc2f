import { Box, Group, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';

interface PageProps {
  title: string;
  description?: ReactNode;
  /** Buttons or filters beside the title. */
  actions?: ReactNode;
  /** `narrow` suits forms, `wide` tables and grids. */
  width?: 'narrow' | 'normal' | 'wide';
  children: ReactNode;
}

const WIDTHS = { narrow: 760, normal: 1040, wide: 1400 };

export function Page({ title, description, actions, width = 'normal', children }: PageProps): ReactNode {
  return (
    <Stack gap="lg" w="100%" maw={WIDTHS[width]} mx="auto" px="xl" py={28} flex="1 0 auto">
      <Group justify="space-between" align="flex-start">
        <Box flex="1 1 280px">
          <Title order={1}>{title}</Title>
          {description && (
            <Text c="dimmed" size="sm" mt={4}>
              {description}
            </Text>
          )}
        </Box>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}
