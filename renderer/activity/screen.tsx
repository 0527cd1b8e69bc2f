import { Button, Card, Group, NativeSelect } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import IconActivity from '@tabler/icons-react/icons/IconActivity';
import IconSearch from '@tabler/icons-react/icons/IconSearch';
import { keepPreviousData, useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { ActivityFilter, CallOutcome, LoggedCall } from '../../server/agents/activity.ts';
import { useToolName } from '../agents/tool-names.ts';
import { api } from '../api/client.ts';
import { ItemDialog } from '../components/item-dialog.tsx';
import { LoadMore } from '../components/lists/load-more.tsx';
import { useOpenedId } from '../components/layout/opened-id.ts';
import { Page } from '../components/layout/page.tsx';
import { SearchField } from '../components/lists/search-field.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { TYPING_PAUSE_MS } from '../components/lists/typing-pause.ts';
import { VirtualList } from '../components/lists/virtual-list.tsx';
import { CallDetails, CallRow, OUTCOME_COLORS } from './call.tsx';
import { ExportButton } from './export-button.tsx';
import { useActivityStrings } from './strings.ts';

function Filters({
  filter,
  onChange,
}: {
  filter: ActivityFilter;
  onChange: (filter: ActivityFilter) => void;
}): ReactNode {
  const t = useActivityStrings();
  const toolName = useToolName();
  const { data: agents = [] } = useQuery(api.agents.list.queryOptions());
  const { data: tools = [] } = useQuery(api.activity.tools.queryOptions());
  const outcomes = Object.keys(OUTCOME_COLORS) as CallOutcome[];
  return (
    <Group gap="xs">
      <SearchField
        label={t('search')}
        value={filter.text ?? ''}
        onChange={(text) => onChange({ ...filter, text: text || undefined })}
      />
      <NativeSelect
        w={170}
        aria-label={t('agent')}
        value={filter.agentId ?? ''}
        onChange={({ target }) => onChange({ ...filter, agentId: Number(target.value) || undefined })}
        data={[
          { value: '', label: t('allAgents') },
          ...agents.map(({ id, name, revokedAt }) => ({
            value: String(id),
            label: revokedAt ? t('revoked', { name }) : name,
          })),
        ]}
      />
      <NativeSelect
        w={210}
        aria-label={t('tool')}
        value={filter.tool ?? ''}
        onChange={({ target }) => onChange({ ...filter, tool: target.value || undefined })}
        data={[{ value: '', label: t('allTools') }, ...tools.map((value) => ({ value, label: toolName(value) }))]}
      />
      <NativeSelect
        w={170}
        aria-label={t('outcome')}
        value={filter.outcome ?? ''}
        onChange={({ target }) => onChange({ ...filter, outcome: outcomes.find((each) => each === target.value) })}
        data={[
          { value: '', label: t('allOutcomes') },
          ...outcomes.map((value) => ({ value, label: t(`outcome.${value}`) })),
        ]}
      />
    </Group>
  );
}

export default function ActivityScreen(): ReactNode {
  const t = useActivityStrings();
  const toolName = useToolName();
  const [, navigate] = useLocation();
  // The agent is in the address, so that its own screen can link here.
  const agentId = useOpenedId('activity');
  const [others, setOthers] = useState<ActivityFilter>({});
  const [text] = useDebouncedValue(others.text, TYPING_PAUSE_MS);
  const [opened, setOpened] = useState<LoggedCall>();
  const filter = { ...others, agentId };
  const setFilter = (changed: ActivityFilter): void => {
    setOthers(changed);
    if (changed.agentId !== agentId) navigate(`/activity/${changed.agentId ?? ''}`, { replace: true });
  };
  const query = useInfiniteQuery(
    api.activity.list.infiniteQueryOptions(
      { ...filter, text },
      { getNextPageParam: ({ next }) => next, placeholderData: keepPreviousData },
    ),
  );
  const rows = query.data?.pages.flatMap(({ calls }) => calls.map((call) => ({ key: String(call.id), call }))) ?? [];
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={IconSearch} title={t('noMatch')}>
      <Button variant="default" onClick={() => setFilter({})}>
        {t('clear')}
      </Button>
    </Empty>
  ) : (
    <Empty icon={IconActivity} title={t('emptyTitle')} description={t('emptyAdvice')} />
  );
  return (
    <Page title={t('title')} description={t('description')} width="wide" actions={<ExportButton filter={filter} />}>
      <Filters filter={filter} onChange={setFilter} />
      <Card padding={0} flex="1 1 0px" mih={300}>
        <Loaded query={query}>
          {() =>
            rows.length === 0 && !query.hasNextPage ? (
              empty
            ) : (
              <VirtualList
                key={JSON.stringify(filter)}
                label={t('title')}
                items={rows}
                footer={<LoadMore query={query} />}
              >
                {({ call }) => <CallRow call={call} onOpen={() => setOpened(call)} />}
              </VirtualList>
            )
          }
        </Loaded>
      </Card>
      <ItemDialog item={opened} title={(call) => toolName(call.tool)} onClose={() => setOpened(undefined)}>
        {(call) => <CallDetails call={call} />}
      </ItemDialog>
    </Page>
  );
}
