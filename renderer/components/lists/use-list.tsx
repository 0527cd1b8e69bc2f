import { Anchor, Box, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FileUse } from '../../../server/sites/contract/media-store.ts';
import { labelOfKey } from '../../i18n/labels.ts';
import { defineStrings } from '../../i18n/strings.ts';
import { Name } from '../name.tsx';
import { isWebAddress } from '../web-address.ts';

const useStrings = defineStrings('uses', { possible: 'possibly' }, { possible: 'שימוש אפשרי' });

/** The records that use a file or a term, one a line, since their titles may run in either direction. */
export function UseList({ uses }: { uses: FileUse[] }): ReactNode {
  const t = useStrings();
  return (
    <Box component="ul" m={0} ps="md" fz="sm">
      {uses.map(({ panel, id, title, field, link, possible }) => (
        <li key={`${panel} ${id} ${field}`}>
          {isWebAddress(link) ? (
            <Anchor href={link} target="_blank" rel="noreferrer" inherit underline="always">
              <Name>{title || String(id)}</Name>
            </Anchor>
          ) : (
            <Name>{title}</Name>
          )}{' '}
          <Text span size="xs" c="dimmed">
            <bdi>{`${labelOfKey(panel)} · ${field.split(', ').map(labelOfKey).join(', ')}`}</bdi>
            {possible && ` · ${t('possible')}`}
          </Text>
        </li>
      ))}
    </Box>
  );
}
