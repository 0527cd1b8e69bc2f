import { Button, Card, Group, Stack, Text, Title } from '@mantine/core';
import IconPlus from '@tabler/icons-react/icons/IconPlus';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { api } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { Time } from '../components/time.tsx';
import { useFormats } from '../i18n/format.ts';
import { Access } from './access.tsx';
import { AddDialog } from './add-dialog.tsx';
import { Fold } from './fold.tsx';
import { useAgentStrings } from './strings.ts';
import type { ListedAgent } from './use-powers.tsx';

function Standing({ agent }: { agent: ListedAgent }): ReactNode {
  const t = useAgentStrings();
  const formats = useFormats();
  if (agent.switchedOffAt !== null) return t('switchedOff');
  if (agent.isExpired) return t('expiredAdvice', { date: formats.dateTime(agent.expiresAt ?? 0) });
  if (agent.lastUsedAt === null) return t('neverUsed');
  return (
    <>
      {t('lastUsed')} <Time at={agent.lastUsedAt} />
    </>
  );
}

function ScriptAgent({ agent, onRemoved }: { agent: ListedAgent; onRemoved: () => void }): ReactNode {
  const t = useAgentStrings();
  const [isAsking, setAsking] = useState(false);
  const revoke = useMutation(api.agents.revoke.mutationOptions({ onSuccess: onRemoved }));
  return (
    <Card component="article" aria-label={agent.name}>
      <Group wrap="nowrap" align="flex-start" mb="sm">
        <Stack gap={2} flex={1} miw={0}>
          <Title order={2} fz="md" style={{ overflowWrap: 'anywhere' }}>
            <bdi>{agent.name}</bdi>
          </Title>
          <Text size="sm" c="dimmed">
            <Standing agent={agent} />
          </Text>
        </Stack>
        <Button variant="light" color="red" size="xs" onClick={() => setAsking(true)}>
          {t('revoke')}
        </Button>
      </Group>
      <Access agent={agent} />
      <Confirm
        danger
        opened={isAsking}
        title={t('revokeTitle', { name: agent.name })}
        confirmLabel={t('revoke')}
        loading={revoke.isPending}
        onConfirm={() => revoke.mutate({ agent: agent.id })}
        onClose={() => setAsking(false)}
      >
        {t('revokeAdvice')} {agent.unsentWrites > 0 && t('revokeUnsent', { count: agent.unsentWrites })}
      </Confirm>
    </Card>
  );
}

/** The agents of a site that no app's switch stands for. */
export function ScriptAgents({ site, agents }: { site: string; agents: ListedAgent[] }): ReactNode {
  const t = useAgentStrings();
  const [isAdding, setAdding] = useState(false);
  const addButton = useRef<HTMLButtonElement>(null);
  return (
    <Fold label={t('title')} summary={agents.length > 0 ? t('count', { count: agents.length }) : undefined}>
      <Stack gap="md">
        <Group wrap="nowrap" justify="space-between">
          <Text size="sm" c="dimmed">
            {t('description')}
          </Text>
          <Button
            ref={addButton}
            variant="default"
            flex="none"
            leftSection={<IconPlus size={16} />}
            onClick={() => setAdding(true)}
          >
            {t('add')}
          </Button>
        </Group>
        {agents.map((agent) => (
          <ScriptAgent key={agent.id} agent={agent} onRemoved={() => addButton.current?.focus()} />
        ))}
      </Stack>
      <AddDialog site={site} opened={isAdding} onClose={() => setAdding(false)} />
    </Fold>
  );
}
