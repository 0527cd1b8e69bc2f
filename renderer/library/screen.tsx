import { Button, Group, SegmentedControl } from '@mantine/core';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import IconUpload from '@tabler/icons-react/icons/IconUpload';
import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import { api } from '../api/client.ts';
import { ItemDialog } from '../components/item-dialog.tsx';
import { LoadMore } from '../components/load-more.tsx';
import { Page } from '../components/page.tsx';
import { SearchField } from '../components/search-field.tsx';
import { NoSite, useSiteChoice } from '../components/site-choice.tsx';
import { Empty, Loaded, Loading } from '../components/states.tsx';
import { CoverageLine } from './coverage.tsx';
import { Grid } from './grid.tsx';
import { ItemDetails } from './item-details.tsx';
import { useLibraryStrings } from './strings.ts';

const KINDS = ['all', 'image', 'video', 'audio', 'document'] as const;
/** Asking is what makes the index catch up with the site. */
const CATCH_UP_MS = 60_000;

function SiteLibrary({ siteId }: { siteId: number }): ReactNode {
  const t = useLibraryStrings();
  const [text, setText] = useState('');
  const [kind, setKind] = useState<(typeof KINDS)[number]>('all');
  const [opened, setOpened] = useState<LibraryItem>();
  const { data: coverage } = useQuery(api.library.coverage.queryOptions({ siteId }, { refetchInterval: CATCH_UP_MS }));
  const query = useInfiniteQuery(
    api.library.search.infiniteQueryOptions(
      { siteId, text, kind: kind === 'all' ? undefined : kind },
      { getNextPageParam: ({ nextCursor }) => nextCursor, placeholderData: keepPreviousData, gcTime: 0 },
    ),
  );
  const items = query.data?.pages.flatMap((page) => page.items) ?? [];

  const results = (): ReactNode => {
    if (items.length > 0 || query.hasNextPage)
      return (
        <Grid
          key={`${kind} ${text}`}
          siteId={siteId}
          items={items}
          footer={<LoadMore query={query} />}
          onOpen={setOpened}
        />
      );
    if (text || kind !== 'all')
      return <Empty icon={IconSearch} title={t('noMatch')} description={t('noMatchAdvice')} />;
    if (!coverage || coverage.syncing) return <Loading />;
    return !coverage.problem && <Empty icon={IconPhoto} title={t('emptyTitle')} description={t('emptyAdvice')} />;
  };
  return (
    <>
      <Group gap="xs">
        <SearchField label={t('search')} value={text} onChange={setText} />
        <SegmentedControl
          aria-label={t('kind')}
          value={kind}
          onChange={setKind}
          data={KINDS.map((value) => ({ value, label: t(`kind.${value}`) }))}
        />
      </Group>
      {coverage && <CoverageLine siteId={siteId} coverage={coverage} />}
      <Loaded query={query}>{results}</Loaded>
      <ItemDialog item={opened} title={(item) => item.title || item.name} onClose={() => setOpened(undefined)}>
        {(item) => <ItemDetails siteId={siteId} item={item} />}
      </ItemDialog>
    </>
  );
}

export default function LibraryScreen(): ReactNode {
  const t = useLibraryStrings();
  const { site, picker } = useSiteChoice();
  const actions = site && (
    <>
      {picker}
      <Button component={Link} href="/import" variant="default" leftSection={<IconUpload size={16} />}>
        {t('import')}
      </Button>
    </>
  );
  return (
    <Page title={t('title')} description={t('description')} width="wide" actions={actions}>
      {site ? <SiteLibrary key={site.id} siteId={site.id} /> : <NoSite />}
    </Page>
  );
}
