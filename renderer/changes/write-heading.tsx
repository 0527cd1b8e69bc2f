import { Box, Group, Text, Title } from '@mantine/core';
import IconMessage from '@tabler/icons-react/icons/IconMessage';
import type { ReactNode } from 'react';
import { Time } from '../components/time.tsx';
import { LayoutSwitch } from '../diff/layout.tsx';
import { Revealed } from '../diff/pieces.tsx';
import type { Review } from './review-query.ts';
import { useChangeStrings } from './strings.ts';

interface WriteHeadingProps {
  title: string;
  /** Left out when the writes on show have different sources. */
  write?: Review['writes'][number];
  children?: ReactNode;
}

export function WriteHeading({ title, write, children }: WriteHeadingProps): ReactNode {
  const t = useChangeStrings();
  return (
    <>
      <Group align="flex-start" wrap="nowrap">
        <Box flex={1} miw={0}>
          <Title order={2} lineClamp={2}>
            <bdi>{title ? <Revealed text={title} /> : t('untitled')}</bdi>
          </Title>
          <Group gap={10} mt={2} fz="xs" c="dimmed">
            {write && (
              <span>
                <bdi>{write.agent ?? t('you')}</bdi> · <bdi>{write.site}</bdi> · <Time at={write.createdAt} />
              </span>
            )}
            {children}
          </Group>
        </Box>
        <LayoutSwitch />
      </Group>
      {write?.reason && (
        <Group gap={8} mt={10} wrap="nowrap" align="flex-start">
          <Box c="dimmed" mt={2} lh={1}>
            <IconMessage size={16} aria-label={t('reason')} />
          </Box>
          <Text size="sm" lineClamp={3}>
            <bdi>{write.reason}</bdi>
          </Text>
        </Group>
      )}
    </>
  );
}
