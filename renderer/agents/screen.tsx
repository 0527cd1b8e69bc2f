import { Badge, Button, Group, Stack, Text, Title } from '@mantine/core';
import IconPlus from '@tabler/icons-react/icons/IconPlus';
import IconRobot from '@tabler/icons-react/icons/IconRobot';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client.ts';
import { useOverview } from '../api/overview.ts';
import { useOpenedId, useOpensFirst } from '../components/opened-id.ts';
import { Page } from '../components/page.tsx';
import { NoSite } from '../components/site-choice.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import classes from '../components/two-panes.module.css';
import { RowLink, RowText } from '../components/two-panes.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { AddDialog } from './add-dialog.tsx';
import { AgentPane } from './agent-pane.tsx';
import { LastUse, type ListedAgent, standingOf } from './standing.tsx';
import { useAgentStrings } from './strings.ts';

function Row({ agent, isCurrent }: { agent: ListedAgent; isCurrent: boolean }): ReactNode {
  const t = useAgentStrings();
  const standing = standingOf(agent);
  return (
    <div className={classes.row} data-current={isCurrent || undefined}>
      <RowLink href={`/agents/${agent.id}`} isCurrent={isCurrent}>
        <RowText
          title={agent.name}
          detail={
            <>
              <bdi>{agent.site}</bdi> · <LastUse agent={agent} />
            </>
          }
        />
      </RowLink>
      {(standing || agent.mode !== 'approve_writes') && (
        <Badge flex="none" color={!standing && agent.mode === 'auto' ? 'orange' : 'gray'}>
          {t(standing ?? `mode.${agent.mode}`)}
        </Badge>
      )}
    </div>
  );
}

function OpenAgent({ agent }: { agent: ListedAgent }): ReactNode {
  const query = useQuery(api.agents.details.queryOptions({ agent: agent.id }));
  return <Loaded query={query}>{(details) => <AgentPane agent={agent} details={details} />}</Loaded>;
}

function Panes({ agents, onAdd }: { agents: ListedAgent[]; onAdd: () => void }): ReactNode {
  const t = useAgentStrings();
  const openedId = useOpenedId('agents');
  const sorted = agents.toSorted((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null));
  const opened = sorted.find(({ id }) => id === openedId) ?? sorted[0]!;
  useOpensFirst('agents', opened.id);
  return (
    <div className={classes.panes}>
      <div className={classes.list}>
        <Stack className={classes.listHead} gap={6}>
          <Group justify="space-between">
            <Title order={1} fz="lg">
              {t('title')}
            </Title>
            <Button size="xs" leftSection={<IconPlus size={14} />} onClick={onAdd}>
              {t('add')}
            </Button>
          </Group>
          <Text size="xs" c="dimmed">
            {t('description')}
          </Text>
        </Stack>
        <VirtualList
          label={t('title')}
          items={sorted.map((agent) => ({ key: String(agent.id), agent }))}
          current={String(opened.id)}
        >
          {({ agent }) => <Row agent={agent} isCurrent={agent === opened} />}
        </VirtualList>
      </div>
      <div className={classes.detail}>
        <OpenAgent key={opened.id} agent={opened} />
      </div>
    </div>
  );
}

export default function AgentsScreen(): ReactNode {
  const t = useAgentStrings();
  const query = useQuery(api.agents.list.queryOptions());
  const hasSites = Boolean(useOverview()?.sites.length);
  const [isAdding, setAdding] = useState(false);
  const empty = (
    <Page title={t('title')} description={t('description')}>
      {hasSites ? (
        <Empty icon={IconRobot} title={t('emptyTitle')} description={t('emptyAdvice')}>
          <Button component={Link} href="/clients">
            {t('connectApp')}
          </Button>
          <Button variant="default" onClick={() => setAdding(true)}>
            {t('add')}
          </Button>
        </Empty>
      ) : (
        <NoSite />
      )}
    </Page>
  );
  return (
    <>
      <Loaded query={query}>
        {(agents) => (agents.length > 0 ? <Panes agents={agents} onAdd={() => setAdding(true)} /> : empty)}
      </Loaded>
      <AddDialog opened={isAdding} onClose={() => setAdding(false)} />
    </>
  );
}
