import { ActionIcon, Box, Group } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import IconChevronLeft from '@tabler/icons-react/icons/IconChevronLeft';
import IconChevronRight from '@tabler/icons-react/icons/IconChevronRight';
import type { ReactNode } from 'react';
import { useLibraryStrings } from './strings.ts';

/** Each is there only if there is such a file. */
export type Neighbours = { previous?: () => void; next?: () => void };

/** Leads from a file to those beside it, by its buttons or the arrow keys. */
export function Stepper({ children, ...neighbours }: Neighbours & { children: ReactNode }): ReactNode {
  const t = useLibraryStrings();
  useWindowEvent('keydown', ({ key, altKey, shiftKey }) => {
    if (altKey || shiftKey || (key !== 'ArrowLeft' && key !== 'ArrowRight')) return;
    neighbours[(key === 'ArrowRight') === (document.dir === 'rtl') ? 'previous' : 'next']?.();
  });
  // Not `disabled`, which would drop the focus out of the dialog at the last file.
  const button = (way: keyof Neighbours, Icon: typeof IconChevronLeft): ReactNode => (
    <ActionIcon
      variant="default"
      size="lg"
      radius="xl"
      aria-label={t(way)}
      aria-disabled={!neighbours[way]}
      data-disabled={!neighbours[way] || undefined}
      onClick={neighbours[way]}
    >
      <Icon size={18} className="mirrored" />
    </ActionIcon>
  );
  return (
    <Group gap="xs" wrap="nowrap">
      {button('previous', IconChevronLeft)}
      <Box flex={1} miw={0}>
        {children}
      </Box>
      {button('next', IconChevronRight)}
    </Group>
  );
}
