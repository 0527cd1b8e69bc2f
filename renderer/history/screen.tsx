import { Button, Group, SegmentedControl, Stack, Text, Title } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import IconHistory from '@tabler/icons-react/icons/IconHistory';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { PastWrite } from '../../server/writes/undo/past-writes.ts';
import { api } from '../api/client.ts';
import { useChangeStrings } from '../changes/strings.ts';
import { useOpenedId, useOpensFirst } from '../components/layout/opened-id.ts';
import { SearchField } from '../components/lists/search-field.tsx';
import { useShortcuts } from '../components/shortcuts.ts';
import { Empty, Loaded } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { Time } from '../components/time.tsx';
import classes from '../components/layout/two-panes.module.css';
import { RowLink } from '../components/layout/two-panes.tsx';
import { TYPING_PAUSE_MS } from '../components/lists/typing-pause.ts';
import { VirtualList } from '../components/lists/virtual-list.tsx';
import { HeadlineText } from './headline.tsx';
import { OutcomeBadge } from './outcome-badge.tsx';
import { useHistoryStrings } from './strings.ts';
import { WritePane } from './write-pane.tsx';

const ROWS_A_PAGE = 100;

function Row({ row, isCurrent }: { row: PastWrite; isCurrent: boolean }): ReactNode {
  const words = useChangeStrings();
  return (
    <div className={classes.row} data-current={isCurrent || undefined}>
      <RowLink href={`/history/${row.id}`} isCurrent={isCurrent}>
        <Text component="div" size="sm">
          <HeadlineText write={row} />
        </Text>
        <Group gap={6} wrap="nowrap" justify="space-between">
          <Text component="div" size="xs" c="dimmed" truncate>
            <bdi>{row.agent ?? words('you')}</bdi> · <Time at={row.at} />
          </Text>
          {(row.undo || row.differs > 0 || row.status !== 'applied') && <OutcomeBadge write={row} />}
        </Group>
      </RowLink>
    </div>
  );
}

export default function HistoryScreen(): ReactNode {
  const t = useHistoryStrings();
  const common = useCommonStrings();
  const [, navigate] = useLocation();
  const openedId = useOpenedId('history');
  const [filter, setFilter] = useState({ applied: true, text: '', limit: ROWS_A_PAGE });
  const [text] = useDebouncedValue(filter.text, TYPING_PAUSE_MS);
  const query = useQuery(api.history.rows.queryOptions({ ...filter, text }, { placeholderData: keepPreviousData }));
  const rows = query.data ?? [];

  useOpensFirst('history', query.isFetching ? undefined : rows[0]?.id);
  const step = (by: number): void => {
    const next = rows[rows.findIndex(({ id }) => id === openedId) + by];
    if (next) navigate(`/history/${next.id}`, { replace: true });
  };
  useShortcuts({ j: () => step(1), k: () => step(-1) }, true);

  const more = rows.length >= filter.limit && (
    <Button
      variant="subtle"
      fullWidth
      my="xs"
      onClick={() => setFilter({ ...filter, limit: filter.limit + ROWS_A_PAGE })}
    >
      {common('showMore')}
    </Button>
  );
  return (
    <div className={classes.panes}>
      <div className={classes.list}>
        <Stack className={classes.listHead} gap="xs">
          <Title order={1} fz="lg">
            {t('title')}
          </Title>
          <SearchField label={t('search')} value={filter.text} onChange={(text) => setFilter({ ...filter, text })} />
          <SegmentedControl
            size="xs"
            aria-label={t('which')}
            value={filter.applied ? 'applied' : 'notApplied'}
            onChange={(value) => setFilter({ ...filter, applied: value === 'applied' })}
            data={(['applied', 'notApplied'] as const).map((value) => ({ value, label: t(value) }))}
          />
        </Stack>
        <Loaded query={query}>
          {() =>
            rows.length === 0 && (filter.text || !filter.applied) ? (
              <Empty icon={IconSearch} title={t('noMatch')} />
            ) : (
              <VirtualList
                label={t('title')}
                items={rows.map((row) => ({ key: String(row.id), row }))}
                current={String(openedId)}
                footer={more}
              >
                {({ row }) => <Row row={row} isCurrent={row.id === openedId} />}
              </VirtualList>
            )
          }
        </Loaded>
      </div>
      <div className={classes.detail}>
        {openedId ? (
          <WritePane key={openedId} writeId={openedId} />
        ) : (
          query.data?.length === 0 && (
            <Empty icon={IconHistory} title={t('emptyTitle')} description={t('emptyAdvice')} />
          )
        )}
      </div>
    </div>
  );
}
