import { Alert, Button, Group, Stack, Tabs, Text, Title } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { Agent } from '../../server/agents/agent.ts';
import { api, client, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Confirm } from '../components/confirm.tsx';
import { notifyDone } from '../components/notify.tsx';
import { Loaded } from '../components/states.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { Detail } from '../components/two-panes.tsx';
import { useFormats } from '../i18n/format.ts';
import { Memories } from './memory.tsx';
import { Playbook, type PlaybookDraft } from './playbook.tsx';
import { expiryOf, type Lifetime, LifetimeChoice, ModeChoice } from './powers.tsx';
import { Runs } from './runs.tsx';
import { LastUse, type ListedAgent, standingOf } from './standing.tsx';
import { useAgentStrings } from './strings.ts';
import { ToolChoice } from './tool-choice.tsx';

type Details = Outputs['agents']['details'];
/** Only what the person has touched, so that saving leaves the rest as it is by then. */
type Draft = Partial<Pick<Agent, 'mode' | 'allowedTools' | 'sql'>> & { days?: Lifetime; playbook?: PlaybookDraft };

const UNTOUCHED: Draft = {};
const TABS = ['permissions', 'playbook', 'memory', 'runs'] as const;

function RevokeButton({ agent, unsentWrites }: { agent: ListedAgent; unsentWrites: number }): ReactNode {
  const t = useAgentStrings();
  const [isAsking, setAsking] = useState(false);
  const revoke = useMutation(api.agents.revoke.mutationOptions({ onSuccess: () => setAsking(false) }));
  return (
    <>
      <Button variant="light" color="red" size="xs" onClick={() => setAsking(true)}>
        {t('revoke')}
      </Button>
      <Confirm
        danger
        opened={isAsking}
        title={t('revokeTitle', { name: agent.name })}
        confirmLabel={t('revoke')}
        loading={revoke.isPending}
        onConfirm={() => revoke.mutate({ agent: agent.id })}
        onClose={() => setAsking(false)}
      >
        {t('revokeAdvice')} {unsentWrites > 0 && t('revokeUnsent', { count: unsentWrites })}
      </Confirm>
    </>
  );
}

export function AgentPane({ agent, details }: { agent: ListedAgent; details: Details }): ReactNode {
  const t = useAgentStrings();
  const common = useCommonStrings();
  const formats = useFormats();
  const tools = useQuery(api.agents.tools.queryOptions({ site: agent.site }));
  // Outlives a look at another screen, so that a half-written playbook is not lost.
  const [draft, setDraft] = useSessionStorage({
    key: `paneldesk-agent-${agent.id}-${agent.createdAt}`,
    defaultValue: UNTOUCHED,
    getInitialValueInEffect: false,
  });
  const change = (changes: Draft): void => setDraft({ ...draft, ...changes });
  const { playbook, days, ...changedPowers } = draft;
  const powers = { mode: agent.mode, sql: agent.sql, allowedTools: details.allowedTools, ...changedPowers };
  const save = useMutation({
    async mutationFn() {
      await client.agents.update.mutate({ agent: agent.id, ...changedPowers, expiresAt: expiryOf(days) });
      if (playbook) await client.agents.setPlaybook.mutate({ agent: agent.id, playbook: playbook.text });
      await reload(['agents']);
      setDraft((now) => (JSON.stringify(now) === JSON.stringify(draft) ? UNTOUCHED : now));
      notifyDone(t('saved'));
    },
  });
  const standing = standingOf(agent);
  const isRevoked = standing === 'revoked';
  const mayReject = details.unsentWrites > 0 && (draft.mode === 'read_only' || Boolean(draft.allowedTools));

  const head = (
    <>
      <Group gap="xs" align="flex-start">
        <Stack gap={2} flex="1 1 200px">
          <Title order={2}>
            <bdi>{agent.name}</bdi>
          </Title>
          <Text size="sm" c="dimmed">
            <bdi>{agent.site}</bdi> · {agent.lastUsedAt && `${t('lastUsed')} `}
            <LastUse agent={agent} />
          </Text>
        </Stack>
        <Button component={Link} href={`/activity/${agent.id}`} variant="default" size="xs">
          {t('activity')}
        </Button>
        {!isRevoked && <RevokeButton agent={agent} unsentWrites={details.unsentWrites} />}
      </Group>
      <Tabs.List mt="sm" mb={-15}>
        {TABS.map((tab) => (
          <Tabs.Tab key={tab} value={tab}>
            {t(tab)}
          </Tabs.Tab>
        ))}
      </Tabs.List>
    </>
  );
  const footer = !isRevoked && Object.values(draft).some((value) => value !== undefined) && (
    <>
      <Button
        loading={save.isPending}
        disabled={playbook && playbook.text.length > details.maxPlaybookLength}
        onClick={() => save.mutate()}
      >
        {common('save')}
      </Button>
      <Button variant="default" onClick={() => setDraft(UNTOUCHED)}>
        {t('discard')}
      </Button>
      {mayReject && (
        <Text size="xs" c="dimmed" flex="1 1 200px">
          {t('narrowing')}
        </Text>
      )}
    </>
  );
  return (
    <Tabs defaultValue="permissions" display="contents" style={{ '--tab-border-color': 'transparent' }}>
      <Detail label={agent.name} head={head} footer={footer}>
        <Tabs.Panel value="permissions" maw={720}>
          <Stack gap="xl" pt={4}>
            {standing && (
              <Alert color={isRevoked ? 'gray' : 'orange'}>
                {t(`${standing}Advice`, { date: formats.dateTime(agent.revokedAt ?? agent.expiresAt ?? 0) })}
              </Alert>
            )}
            {!isRevoked && (
              <>
                <ModeChoice mode={powers.mode} onChange={(mode) => change({ mode })} />
                <LifetimeChoice
                  days={days}
                  expiresAt={agent.expiresAt}
                  onChange={(chosen) => change({ days: chosen })}
                />
                <Loaded query={tools}>
                  {(known) => <ToolChoice tools={known} powers={powers} onChange={change} />}
                </Loaded>
              </>
            )}
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="playbook" maw={720}>
          <Playbook
            stored={details.playbook}
            draft={playbook}
            most={details.maxPlaybookLength}
            readOnly={isRevoked}
            onChange={(typed) => change({ playbook: typed })}
          />
        </Tabs.Panel>
        <Tabs.Panel value="memory" maw={720}>
          <Stack gap="xl">
            <Memories agentId={agent.id} kind="feedback" memories={details.feedback} />
            <Memories agentId={agent.id} kind="work" memories={details.notes} />
          </Stack>
        </Tabs.Panel>
        <Tabs.Panel value="runs">
          <Runs runs={details.runs} />
        </Tabs.Panel>
      </Detail>
    </Tabs>
  );
}
