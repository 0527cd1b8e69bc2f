import { Anchor, Box, Group, Text } from '@mantine/core';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import type { ReactNode } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { isWebAddress } from '../components/web-address.ts';
import { labelled } from '../i18n/labels.ts';
import { RecordTitle } from './record-title.tsx';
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
        {!isAlone && <RecordTitle order={3} title={title} />}
        <Text size="xs" c="dimmed">
          {t(`kind.${operation.kind}`)}
          {panelTitle && (
            <>
              {' '}
              · <bdi>{labelled(panelTitle)}</bdi>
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
