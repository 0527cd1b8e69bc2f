import { Box, Group, Text } from '@mantine/core';
import IconMessage from '@tabler/icons-react/icons/IconMessage';
import type { ReactNode } from 'react';
import { Name } from '../components/name.tsx';
import { Time } from '../components/time.tsx';
import { LayoutSwitch } from '../diff/layout.tsx';
import { RecordTitle, type RecordTitleProps } from './record-title.tsx';
import type { Review } from './review-query.ts';
import { useChangeStrings } from './strings.ts';

interface WriteHeadingProps extends RecordTitleProps {
  /** Left out when the writes on show have different sources. */
  write?: Review['writes'][number];
  children?: ReactNode;
}

export function WriteHeading({ write, children, ...title }: WriteHeadingProps): ReactNode {
  const t = useChangeStrings();
  return (
    <>
      <Group align="flex-start" wrap="nowrap">
        <Box flex={1} miw={0}>
          <RecordTitle order={2} {...title} />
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
            <Name>{write.reason}</Name>
          </Text>
        </Group>
      )}
    </>
  );
}
