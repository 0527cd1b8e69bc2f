import { ActionIcon, Group, Popover, Kbd, Stack, Text } from '@mantine/core';
import IconKeyboard from '@tabler/icons-react/icons/IconKeyboard';
import type { ReactNode } from 'react';
import { useApprovalStrings } from '../strings.ts';

export function ShortcutHelp(): ReactNode {
  const t = useApprovalStrings();
  const keys = {
    J: t('next'),
    K: t('previous'),
    A: t('approve', { count: 1 }),
    R: t('reject', { count: 1 }),
    E: t('correct'),
    U: t('takeBack'),
    X: t('toggleSelected'),
    Esc: t('clearSelection'),
  };
  return (
    <Popover shadow="md" position="bottom-end">
      <Popover.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t('shortcuts')}>
          <IconKeyboard size={19} stroke={1.6} />
        </ActionIcon>
      </Popover.Target>
      <Popover.Dropdown aria-label={t('shortcuts')}>
        <Stack gap={6}>
          {Object.entries(keys).map(([key, meaning]) => (
            <Group key={key} justify="space-between" gap="xl">
              <Text size="sm">{meaning}</Text>
              <Kbd size="xs">{key}</Kbd>
            </Group>
          ))}
        </Stack>
      </Popover.Dropdown>
    </Popover>
  );
}
