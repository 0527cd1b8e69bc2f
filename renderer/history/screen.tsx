import { Badge, Button, SegmentedControl, Stack, Title } from '@mantine/core';
import IconHistory from '@tabler/icons-react/icons/IconHistory';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api, type Outputs } from '../api/client.ts';
import { StatusBadge } from '../changes/status-badge.tsx';
import { useChangeStrings } from '../changes/strings.ts';
import { useOpenedId, useOpensFirst } from '../components/opened-id.ts';
import { SearchField } from '../components/search-field.tsx';
import { useShortcuts } from '../components/shortcuts.ts';
import { Empty, Loaded } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { Time } from '../components/time.tsx';
import classes from '../components/two-panes.module.css';
import { RowLink, RowText } from '../components/two-panes.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { useHistoryStrings } from './strings.ts';
import { WritePane } from './write-pane.tsx';

const ROWS_A_PAGE = 200;

function Row({ row, isCurrent }: { row: Outputs['review']['history'][number]; isCurrent: boolean }): ReactNode {
  const t = useHistoryStrings();
  const words = useChangeStrings();
  const title = row.title || words('untitled');
  return (
    <div className={classes.row} data-current={isCurrent || undefined}>
      <RowLink href={`/history/${row.id}`} isCurrent={isCurrent}>
        <RowText
          title={row.tool === 'undo' ? t('undoOf', { title }) : title}
          detail={
            <>
              <bdi>{row.agent ?? words('you')}</bdi> · {row.size > 1 && `${words('changes', { count: row.size })} · `}
              <Time at={row.at} />
            </>
          }
        />
      </RowLink>
      {row.undone ? (
        <Badge color="gray">{t('undone')}</Badge>
      ) : row.differs ? (
        <Badge color="orange">{t('differs')}</Badge>
      ) : (
        row.status !== 'applied' && <StatusBadge status={row.status} />
      )}
    </div>
  );
}

export default function HistoryScreen(): ReactNode {
  const t = useHistoryStrings();
  const common = useCommonStrings();
  const [, navigate] = useLocation();
  const openedId = useOpenedId('history');
  const [filter, setFilter] = useState({ applied: true, text: '', limit: ROWS_A_PAGE });
  const query = useQuery(api.review.history.queryOptions(filter, { placeholderData: keepPreviousData }));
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
