import { Box, Group, Spoiler } from '@mantine/core';
import IconMessage from '@tabler/icons-react/icons/IconMessage';
import type { ReactNode } from 'react';
import { Time } from '../components/time.tsx';
import { WrittenText } from '../components/written-text.tsx';
import { LayoutSwitch } from '../diff/layout.tsx';
import { RecordTitle, type RecordTitleProps } from './record-title.tsx';
import type { Review } from './review-query.ts';
import { useChangeStrings } from './strings.ts';

/** A reason that may have to be scrolled, also by keyboard. */
const LONG_REASON = 200;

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
          <Spoiler
            maxHeight={44}
            miw={0}
            showLabel={t('wholeReason')}
            hideLabel={t('lessReason')}
            styles={{ control: { fontSize: 'var(--mantine-font-size-xs)' } }}
          >
            <Box mah="30vh" style={{ overflowY: 'auto' }} tabIndex={write.reason.length > LONG_REASON ? 0 : undefined}>
              <WrittenText>{write.reason}</WrittenText>
            </Box>
          </Spoiler>
        </Group>
      )}
    </>
  );
}
