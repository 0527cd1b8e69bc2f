import { Anchor, Box, Group, Text, Title } from '@mantine/core';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import type { ReactNode } from 'react';
import type { Change } from '../../server/writes/change.ts';
import { isWebAddress } from '../components/web-address.ts';
import { Revealed } from '../diff/pieces.tsx';
import { useChangeStrings } from './strings.ts';

interface ChangeHeadingProps {
  change: Change;
  /** The only change on show, whose title is the page's already. */
  isAlone?: boolean;
  lead?: ReactNode;
  children?: ReactNode;
}

export function ChangeHeading({ change, isAlone, lead, children }: ChangeHeadingProps): ReactNode {
  const t = useChangeStrings();
  const { title, panelTitle, link, operation } = change.plan;
  return (
    <Group gap="sm" wrap="nowrap">
      {lead}
      <Box flex={1} miw={0}>
        {!isAlone && (
          <Title order={3} lineClamp={2}>
            <bdi>{title ? <Revealed text={title} /> : t('untitled')}</bdi>
          </Title>
        )}
        <Text size="xs" c="dimmed">
          {t(`kind.${operation.kind}`)}
          {panelTitle && (
            <>
              {' '}
              · <bdi>{panelTitle}</bdi>
            </>
          )}
          {change.corrected && ` · ${t('corrected')}`}
          {isWebAddress(link) && (
            <>
              {' · '}
              <Anchor inherit href={link} target="_blank" rel="noreferrer" underline="always">
                {t('openRecord')} <IconExternalLink size={12} className="mirrored" aria-hidden />
              </Anchor>
            </>
          )}
        </Text>
      </Box>
      {children}
    </Group>
  );
}
