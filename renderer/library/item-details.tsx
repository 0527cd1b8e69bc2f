import { Button, Group, SimpleGrid, Stack, Text } from '@mantine/core';
import IconPencil from '@tabler/icons-react/icons/IconPencil';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import { api, client, type Outputs } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import { Facts } from '../components/facts.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { UseList } from '../components/lists/use-list.tsx';
import { isWebAddress } from '../components/web-address.ts';
import { useFormats } from '../i18n/format.ts';
import { CaptionEditor, type Saved, SavedNotice } from './caption-editor.tsx';
import { useCaptionFacts } from './caption.ts';
import { type Neighbours, Stepper } from './stepper.tsx';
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

interface ItemDetailsProps {
  siteId: number;
  item: LibraryItem;
  neighbours: Neighbours;
  onChange: (item: LibraryItem) => void;
}

export function ItemDetails({ siteId, item, neighbours, onChange }: ItemDetailsProps): ReactNode {
  const t = useLibraryStrings();
  const formats = useFormats();
  const { id, name, kind, bytes, width, height, keptHere } = item;
  const address = useQuery(api.library.address.queryOptions({ siteId, id }, { enabled: !item.url }));
  const url = item.url ?? address.data ?? undefined;
  const caption = useCaptionFacts({ ...item, ...keptHere }, Object.keys(keptHere));
  // Only when asked, since it searches the whole site.
  const uses = useQuery(api.library.uses.queryOptions({ siteId, id }, { enabled: false, gcTime: 0 }));
  const [editedId, setEditedId] = useState<LibraryItem['id']>();
  const [lastSaved, setLastSaved] = useState<Saved & Pick<LibraryItem, 'id'>>();
  async function onSaved(saved: Saved): Promise<void> {
    // If the site is gone by now, the library catches up when it is back.
    const now = await client.library.reread.mutate({ siteId, id }).catch(() => null);
    if (now) onChange(now);
    setLastSaved({ ...saved, id });
    setEditedId(undefined);
  }
  if (editedId === id) {
    return (
      <Stack gap="xs">
        <Thumbnail source={{ siteId, id }} kind={kind} size="small" />
        <CaptionEditor file={{ siteId, id }} onSaved={onSaved} onCancel={() => setEditedId(undefined)} />
      </Stack>
    );
  }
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
      <Stepper {...neighbours}>
        <Thumbnail source={{ siteId, id }} kind={kind} size="whole" />
      </Stepper>
      {lastSaved?.id === id && <SavedNotice saved={lastSaved} onSaved={onSaved} />}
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
        <Button size="xs" leftSection={<IconPencil size={14} />} onClick={() => setEditedId(id)}>
          {t('edit')}
        </Button>
        {url && isWebAddress(url) && <CopyTextButton size="xs" value={url} label={t('copyAddress')} />}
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
