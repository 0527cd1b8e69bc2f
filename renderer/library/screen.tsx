import { Button, Chip, Group, SegmentedControl, Text } from '@mantine/core';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import IconUpload from '@tabler/icons-react/icons/IconUpload';
import { keepPreviousData, skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { LibraryItem } from '../../server/mirror/files/files.ts';
import { api } from '../api/client.ts';
import { ItemDialog } from '../components/item-dialog.tsx';
import { LoadMore } from '../components/lists/load-more.tsx';
import { Page } from '../components/layout/page.tsx';
import { SearchField } from '../components/lists/search-field.tsx';
import { NoSite, useSiteChoice } from '../components/site-choice.tsx';
import { Empty, Loaded, Loading, ProblemAlert } from '../components/states.tsx';
import { useContentStrings } from '../content/strings.ts';
import { titleOf } from './caption.ts';
import { CoverageLine } from './coverage.tsx';
import { Grid } from './grid.tsx';
import { ItemDetails } from './item-details.tsx';
import { useLibraryStrings } from './strings.ts';

const KINDS = ['all', 'image', 'video', 'audio', 'document'] as const;
const LACKS = ['unused_files', 'missing_alt'] as const;
/** Asking is what makes the index catch up with the site. */
const CATCH_UP_MS = 60_000;

function SiteLibrary({ siteId }: { siteId: number }): ReactNode {
  const t = useLibraryStrings();
  const [text, setText] = useState('');
  const [kind, setKind] = useState<(typeof KINDS)[number]>('all');
  const checks = useContentStrings();
  const [lack, setLack] = useState<(typeof LACKS)[number]>();
  const [opened, setOpened] = useState<LibraryItem>();
  // Once for each choice of the filter, so that a file does not slip away while its words are being put right.
  const lacking = useQuery(api.library.lacking.queryOptions(lack ? { siteId, check: lack } : skipToken, { gcTime: 0 }));
  const filter = { siteId, text, kind: kind === 'all' ? undefined : kind, among: lack && (lacking.data?.ids ?? []) };
  const isFiltered = text.trim() !== '' || kind !== 'all' || lack !== undefined;
  const { data: count } = useQuery(
    api.library.count.queryOptions(isFiltered ? filter : skipToken, { placeholderData: keepPreviousData, gcTime: 0 }),
  );
  const { data: coverage } = useQuery(api.library.coverage.queryOptions({ siteId }, { refetchInterval: CATCH_UP_MS }));
  const query = useInfiniteQuery(
    api.library.search.infiniteQueryOptions(filter, {
      getNextPageParam: ({ nextCursor }) => nextCursor,
      placeholderData: keepPreviousData,
      gcTime: 0,
    }),
  );
  const items = query.data?.pages.flatMap((page) => page.items) ?? [];
  const at = items.findIndex(({ id }) => id === opened?.id);
  const stepTo = (to: number): (() => void) | undefined =>
    at < 0 || !items[to]
      ? undefined
      : () => {
          setOpened(items[to]);
          if (to >= items.length - 2 && query.hasNextPage && !query.isFetching) void query.fetchNextPage();
        };
  const obstacle = lacking.data?.obstacle;
  const isChecked = !lack || (lacking.isSuccess && !obstacle);

  const results = (): ReactNode => {
    if (lacking.isError) return <ProblemAlert error={lacking.error} onRetry={lacking.refetch} />;
    if (obstacle) return <Empty icon={IconSearch} title={checks('notChecked')} description={checks(obstacle)} />;
    if (!isChecked || (items.length === 0 && query.isPlaceholderData)) return <Loading />;
    if (items.length > 0 || query.hasNextPage)
      return (
        <Grid
          key={`${kind} ${lack} ${text}`}
          siteId={siteId}
          items={items}
          footer={<LoadMore query={query} />}
          onOpen={setOpened}
        />
      );
    if (isFiltered) return <Empty icon={IconSearch} title={t('noMatch')} description={t('noMatchAdvice')} />;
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
      <Group gap="xs" mt={-8}>
        {LACKS.map((each) => (
          <Chip key={each} size="xs" checked={lack === each} onChange={(isOn) => setLack(isOn ? each : undefined)}>
            {t(`lack.${each}`)}
          </Chip>
        ))}
        <Text component="output" fz={13} fw={600}>
          {isFiltered && isChecked && count !== undefined && t('matches', { count })}
        </Text>
        {lack === 'unused_files' && (
          <Text fz={13} c="dimmed">
            {checks('unused_files.about')}
          </Text>
        )}
      </Group>
      {coverage && <CoverageLine siteId={siteId} coverage={coverage} />}
      <Loaded query={query}>{results}</Loaded>
      <ItemDialog item={opened} title={titleOf} onClose={() => setOpened(undefined)}>
        {(item) => (
          <ItemDetails
            siteId={siteId}
            item={item}
            neighbours={{ previous: stepTo(at - 1), next: stepTo(at + 1) }}
            onChange={(now) => setOpened((open) => (open?.id === now.id ? now : open))}
          />
        )}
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
