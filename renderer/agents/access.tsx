import { Button, Group, Stack, Tabs } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client.ts';
import { Loaded } from '../components/states.tsx';
import { Fold } from './fold.tsx';
import { Memories } from './memory.tsx';
import { Playbook } from './playbook.tsx';
import { expiryOf, type Lifetime, LifetimeChoice, ModeChoice } from './powers.tsx';
import { Runs } from './runs.tsx';
import { useAgentStrings } from './strings.ts';
import { ToolChoice } from './tool-choice.tsx';
import { type ListedAgent, usePowers } from './use-powers.tsx';

const TABS = ['permissions', 'playbook', 'memory', 'runs'] as const;

type Powers = Omit<ReturnType<typeof usePowers>, 'question'>;

function Permissions({ agent, change }: Powers): ReactNode {
  const t = useAgentStrings();
  const tools = useQuery(api.agents.tools.queryOptions({ site: agent.site }));
  const [days, setDays] = useState<Lifetime>();
  return (
    <Stack gap="md">
      <LifetimeChoice
        days={days}
        expiresAt={agent.expiresAt}
        onChange={(chosen) => {
          setDays(chosen || undefined);
          change({ expiresAt: expiryOf(chosen) });
        }}
      />
      <Fold label={t('singleTools')}>
        <Loaded query={tools}>{(known) => <ToolChoice tools={known} powers={agent} onChange={change} />}</Loaded>
      </Fold>
    </Stack>
  );
}

function Details({ agent, change }: Powers): ReactNode {
  const t = useAgentStrings();
  const query = useQuery(api.agents.details.queryOptions({ agent: agent.id }));
  return (
    <Loaded query={query}>
      {(details) => (
        <Tabs defaultValue="permissions">
          <Tabs.List mb="md">
            {TABS.map((tab) => (
              <Tabs.Tab key={tab} value={tab}>
                {t(tab)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value="permissions">
            <Permissions agent={agent} change={change} />
          </Tabs.Panel>
          <Tabs.Panel value="playbook">
            <Playbook agent={agent} stored={details.playbook} most={details.maxPlaybookLength} />
          </Tabs.Panel>
          <Tabs.Panel value="memory">
            <Stack gap="xl">
              <Memories agentId={agent.id} kind="feedback" memories={details.feedback} />
              <Memories agentId={agent.id} kind="work" memories={details.notes} />
            </Stack>
          </Tabs.Panel>
          <Tabs.Panel value="runs">
            <Runs runs={details.runs} />
            <Group mt="sm">
              <Button component={Link} href={`/activity/${agent.id}`} variant="default" size="xs">
                {t('activity')}
              </Button>
            </Group>
          </Tabs.Panel>
        </Tabs>
      )}
    </Loaded>
  );
}

/** What an app or a script may do. */
export function Access({ agent: stored }: { agent: ListedAgent }): ReactNode {
  const t = useAgentStrings();
  const { agent, change, question } = usePowers(stored);
  const limits = [
    agent.expiresAt !== null && t('hasEnd'),
    agent.allowedTools && t('hasSomeTools'),
    agent.sql && t('hasSql'),
  ];
  return (
    <Stack gap="xs">
      <ModeChoice mode={agent.mode} onChange={(mode) => change({ mode }, mode === 'read_only')} />
      <Fold label={t('more')} summary={limits.filter(Boolean).join(' · ')}>
        <Details agent={agent} change={change} />
      </Fold>
      {question}
    </Stack>
  );
}
