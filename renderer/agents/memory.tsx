import { ActionIcon, Card, Group, Stack, Text, Title } from '@mantine/core';
import IconTrash from '@tabler/icons-react/icons/IconTrash';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Memory } from '../../server/agents/memory.ts';
import { api } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { Time } from '../components/time.tsx';
import { WrittenText } from '../components/written-text.tsx';
import { useAgentStrings } from './strings.ts';

interface MemoriesProps {
  agentId: number;
  kind: 'work' | 'feedback';
  memories: Memory[];
}

export function Memories({ agentId, kind, memories }: MemoriesProps): ReactNode {
  const t = useAgentStrings();
  const [doomed, setDoomed] = useState<Memory>();
  const forget = useMutation(api.agents.forget.mutationOptions({ onSuccess: () => setDoomed(undefined) }));
  return (
    <Stack gap="xs" component="section" aria-label={t(kind)}>
      <div>
        <Title order={3}>{t(kind)}</Title>
        <Text size="sm" c="dimmed">
          {t(`${kind}Hint`)} {memories.length === 0 && t(`${kind}Empty`)}
        </Text>
      </div>
      {memories.map((memory) => (
        <Card key={memory.id} padding="sm">
          <Group wrap="nowrap" align="flex-start">
            <Stack gap={4} flex={1} miw={0}>
              <Text size="xs" c="dimmed" truncate>
                {kind === 'work' && (
                  <>
                    <bdi>{memory.key}</bdi> ·{' '}
                  </>
                )}
                <Time at={memory.updatedAt} />
              </Text>
              <WrittenText>{memory.value}</WrittenText>
            </Stack>
            <ActionIcon variant="subtle" color="gray" aria-label={t('forget')} onClick={() => setDoomed(memory)}>
              <IconTrash size={16} />
            </ActionIcon>
          </Group>
        </Card>
      ))}
      <Confirm
        danger
        opened={doomed !== undefined}
        title={t('forgetTitle')}
        confirmLabel={t('forget')}
        loading={forget.isPending}
        onConfirm={() => doomed && forget.mutate({ agent: agentId, kind, key: doomed.key })}
        onClose={() => setDoomed(undefined)}
      >
        <WrittenText>{doomed?.value ?? ''}</WrittenText>
      </Confirm>
    </Stack>
  );
}
