import { Badge, Button, Card, Stack, Title } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { api } from '../api/client.ts';
import { useOverview } from '../api/overview.ts';
import { BackButton } from '../components/layout/back-button.tsx';
import { useOpenedId } from '../components/layout/opened-id.ts';
import { Page } from '../components/layout/page.tsx';
import { NoSite, useSiteChoice } from '../components/site-choice.tsx';
import { Loading, ProblemAlert } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { Time } from '../components/time.tsx';
import classes from '../components/layout/two-panes.module.css';
import { RowLink, RowText } from '../components/layout/two-panes.tsx';
import { isolated } from '../i18n/direction.ts';
import { DropArea } from './drop-area.tsx';
import { Preview } from './preview.tsx';
import { Run } from './run.tsx';
import { useImportStrings } from './strings.ts';

const LISTED_AT_FIRST = 10;
const LISTED_AT_MOST = 100;
const STATE_COLORS = {
  draft: 'gray',
  running: 'indigo',
  paused: 'yellow',
  finished: 'teal',
  cancelled: 'gray',
  undone: 'gray',
};

function StateBadge({ view: { state, counts, notPlaced, heldBack } }: { view: ImportView }): ReactNode {
  const t = useImportStrings();
  const isPartial = state === 'finished' && counts.failed + notPlaced + heldBack.damaged > 0;
  return (
    <Badge flex="none" color={isPartial ? 'orange' : STATE_COLORS[state]}>
      {t(isPartial ? 'state.partial' : `state.${state}`)}
    </Badge>
  );
}

function Particulars({ view }: { view: ImportView }): ReactNode {
  const t = useImportStrings();
  const site = useOverview()?.sites.find(({ id }) => id === view.siteId);
  return (
    <>
      <bdi>{site?.name}</bdi> · <bdi>{t('files', { count: view.counts.total })}</bdi> · <Time at={view.createdAt} />
    </>
  );
}

function RecentImports(): ReactNode {
  const t = useImportStrings();
  const common = useCommonStrings();
  const [limit, setLimit] = useState(LISTED_AT_FIRST);
  const query = useQuery(api.imports.list.queryOptions({ limit }, { placeholderData: keepPreviousData }));
  if (!query.data?.length) return <ProblemAlert error={query.error} onRetry={query.refetch} />;
  return (
    <Stack gap="xs">
      <Title order={2} fz="md">
        {t('earlier')}
      </Title>
      <Card padding={0}>
        <ul aria-label={t('earlier')} style={{ margin: '0 0 -1px', padding: 0 }}>
          {query.data.map((view) => (
            <li key={view.id} className={classes.row} style={{ height: 58 }}>
              <RowLink href={`/import/${view.id}`} isCurrent={false}>
                <RowText title={view.title || t('looseFiles')} detail={<Particulars view={view} />} />
              </RowLink>
              {view.counts.failed > 0 && <Badge color="red">{t('failures', { count: view.counts.failed })}</Badge>}
              <StateBadge view={view} />
            </li>
          ))}
        </ul>
      </Card>
      {query.data.length === limit && limit < LISTED_AT_MOST && (
        <Button variant="subtle" onClick={() => setLimit(LISTED_AT_MOST)}>
          {common('showMore')}
        </Button>
      )}
    </Stack>
  );
}

function OpenImport({ id }: { id: number }): ReactNode {
  const t = useImportStrings();
  const { data, error, refetch } = useQuery(api.imports.get.queryOptions({ id }, { gcTime: 0 }));
  // An untouched preview does not outlive a restart of Paneldesk.
  const isGone = error?.data?.problem.code === 'unknown_import';
  const view = isGone ? undefined : data;
  if (!view && !error) return <Loading />;
  return (
    <Page
      width="wide"
      title={view?.title ? isolated(view.title) : t('title')}
      description={view && <Particulars view={view} />}
      actions={<BackButton href="/import">{t('back')}</BackButton>}
    >
      {!view && <ProblemAlert error={error} onRetry={isGone ? undefined : refetch} />}
      {view &&
        (view.state === 'draft' ? <Preview view={view} /> : <Run view={view} badge={<StateBadge view={view} />} />)}
    </Page>
  );
}

export default function ImportScreen(): ReactNode {
  const t = useImportStrings();
  const { site, picker } = useSiteChoice();
  const id = useOpenedId('import');
  if (id) return <OpenImport key={id} id={id} />;
  return (
    <Page title={t('title')} description={t('description')} actions={picker}>
      {site ? <DropArea site={site} /> : <NoSite />}
      <RecentImports />
    </Page>
  );
}
