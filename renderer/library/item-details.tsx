import { Button, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import { api, type Outputs } from '../api/client.ts';
import { Facts } from '../components/facts.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { UseList } from '../components/use-list.tsx';
import { useFormats } from '../i18n/format.ts';
import { useCaptionFacts } from './caption.ts';
import { SiteLink } from './site-link.tsx';
import { useLibraryStrings } from './strings.ts';
import { Thumbnail } from './thumbnail.tsx';

function Uses({ found: { uses } }: { found: Outputs['library']['uses'] }): ReactNode {
  const t = useLibraryStrings();
  return (
    <Stack aria-live="polite" gap={4}>
      {uses.length > 0 && <UseList uses={uses} />}
      <Text size="sm" c="dimmed">
        {t(uses.length > 0 ? 'usesIncomplete' : 'noUseFound')}
      </Text>
    </Stack>
  );
}

export function ItemDetails({ siteId, item }: { siteId: number; item: LibraryItem }): ReactNode {
  const t = useLibraryStrings();
  const formats = useFormats();
  const { id, name, kind, bytes, width, height, url, keptHere } = item;
  const caption = useCaptionFacts({ ...item, ...keptHere }, Object.keys(keptHere));
  // Only when asked, since it searches the whole site.
  const uses = useQuery(api.library.uses.queryOptions({ siteId, id }, { enabled: false, gcTime: 0 }));
  const pixels = width && height ? <bdi dir="ltr">{`${width} × ${height}`}</bdi> : undefined;
  const size = bytes ? (
    <>
      <bdi>{formats.bytes(bytes)}</bdi>
      {pixels && <> · {pixels}</>}
    </>
  ) : (
    pixels
  );
  return (
    <Stack>
      <Thumbnail source={{ siteId, id }} kind={kind} size="whole" />
      <SimpleGrid cols={2}>
        <Facts
          facts={[
            [t('name'), name],
            [t('size'), size],
            [t('id'), String(id)],
          ]}
        />
        <Facts facts={caption} />
      </SimpleGrid>
      <Group gap="xs">
        <SiteLink href={url}>{t('open')}</SiteLink>
        <Button variant="default" size="xs" loading={uses.isFetching} onClick={() => void uses.refetch()}>
          {t('findUses')}
        </Button>
      </Group>
      <ProblemAlert error={uses.error} />
      {uses.data && <Uses found={uses.data} />}
    </Stack>
  );
}
