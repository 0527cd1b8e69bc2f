import { Button, Group, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import IconRefresh from '@tabler/icons-react/icons/IconRefresh';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { CHECKS } from '../../server/mirror/audit/findings.ts';
import { api, client, type Outputs } from '../api/client.ts';
import { reloadQueries } from '../api/live.ts';
import { Page } from '../components/layout/page.tsx';
import { SearchField } from '../components/lists/search-field.tsx';
import { type ChosenSite, NoSite, useSiteChoice } from '../components/site-choice.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import { CheckCounts } from './check-counts.tsx';
import { FindingList } from './finding-list.tsx';
import { SearchResults } from './search-results.tsx';
import { useContentStrings } from './strings.ts';

const KEYSTROKE_MS = 80;
const REFRESH_MS = { unfinished: 5000, finished: 300_000 };

function Extent({ held, total, isWhole, isExact, asOf, problem }: Outputs['content']['status']): ReactNode {
  const t = useContentStrings();
  return (
    <Text component="output" fz={13} c="dimmed">
      {problem && <b>{t('offline')} · </b>}
      {isWhole ? t('whole', { count: held }) : t('partial', { held, total })}
      {!isExact && ` · ${t('listsOnly')}`}
      {asOf !== null && ` · ${t('checked')} `}
      {asOf !== null && <Time at={asOf} />}
    </Text>
  );
}

function SiteContent({ site }: { site: ChosenSite }): ReactNode {
  const t = useContentStrings();
  const siteId = site.id;
  const [address] = useLocation();
  const check = CHECKS.find((name) => address === `/content/${name}`);
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed.trim(), KEYSTROKE_MS);
  const [notBefore, setNotBefore] = useState<number>();
  const { data: status } = useQuery(api.content.status.queryOptions({ siteId }));
  // What is on the screen comes from the copy at once, and is read again when the site has answered.
  const refresh = useQuery({
    queryKey: ['content refresh', siteId, notBefore, site.online],
    async queryFn({ signal }) {
      const answer = await client.content.refresh.query({ siteId, notBefore }, { signal });
      await reloadQueries(api.content.pathFilter());
      return answer;
    },
    refetchInterval: ({ state }) => REFRESH_MS[state.data?.isUnfinished ? 'unfinished' : 'finished'],
  });

  const body = (): ReactNode => {
    if (text) return <SearchResults siteId={siteId} text={text} isWhole={status?.isWhole ?? true} />;
    if (check) return <FindingList key={check} site={site} check={check} />;
    return <CheckCounts siteId={siteId} isChecking={refresh.isFetching} />;
  };
  return (
    <>
      <Group>
        <SearchField label={t('search')} value={typed} onChange={setTyped} />
      </Group>
      <Group gap="xs" my={-8}>
        {status && <Extent {...status} />}
        <Button
          variant="subtle"
          size="compact-xs"
          leftSection={<IconRefresh size={13} />}
          loading={refresh.isFetching}
          onClick={() => setNotBefore(Date.now())}
        >
          {t('refresh')}
        </Button>
      </Group>
      {!status?.problem && <ProblemAlert error={refresh.error} />}
      {body()}
    </>
  );
}

export default function ContentScreen(): ReactNode {
  const t = useContentStrings();
  const { site, picker } = useSiteChoice();
  return (
    <Page title={t('title')} description={t('description')} actions={picker}>
      {site ? <SiteContent key={site.id} site={site} /> : <NoSite />}
    </Page>
  );
}
