import { ActionIcon, Box, Text } from '@mantine/core';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import type { ReactNode } from 'react';
import { Name } from '../components/name.tsx';
import { isWebAddress } from '../components/web-address.ts';
import { useContentStrings } from './strings.ts';

/** A record or a file in a list, with a line about it. */
export function ItemRow({ title, link, children }: { title: string; link?: string; children: ReactNode }): ReactNode {
  const t = useContentStrings();
  return (
    <li>
      <Box flex={1} miw={0}>
        <Text size="sm" fw={600}>
          <Name>{title || t('untitled')}</Name>
        </Text>
        <Text fz={13} c="dimmed">
          {children}
        </Text>
      </Box>
      {isWebAddress(link) && (
        <ActionIcon
          component="a"
          href={link}
          target="_blank"
          rel="noreferrer"
          variant="subtle"
          aria-label={t('open', { title })}
        >
          <IconExternalLink size={16} className="mirrored" />
        </ActionIcon>
      )}
    </li>
  );
}
