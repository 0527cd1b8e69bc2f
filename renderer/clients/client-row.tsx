import { Group, List, Loader, Stack, Switch, Text, ThemeIcon } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import IconBrandVscode from '@tabler/icons-react/icons/IconBrandVscode';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconMessageChatbot from '@tabler/icons-react/icons/IconMessageChatbot';
import IconPointer from '@tabler/icons-react/icons/IconPointer';
import IconTerminal from '@tabler/icons-react/icons/IconTerminal';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { client as server, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { ProblemAlert } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import classes from './clients.module.css';
import { useClientsStrings } from './strings.ts';

type ClientState = Outputs['clients']['list'][number];

const SYMBOLS = {
  'claude-desktop': IconMessageChatbot,
  'claude-code': IconTerminal,
  cursor: IconPointer,
  vscode: IconBrandVscode,
};

function RestartSteps({ state: { client, label: app } }: { state: ClientState }): ReactNode {
  const t = useClientsStrings();
  const system = useOs();
  const quitByMenu = system === 'macos' ? 'quitMac' : client === 'claude-desktop' ? 'quitTray' : 'quitMenu';
  return (
    <List type="ordered" size="sm" spacing={4} className={classes.steps}>
      <List.Item>{t(client === 'claude-code' ? 'quitTerminal' : quitByMenu, { app })}</List.Item>
      <List.Item>{t(client === 'vscode' ? 'reopenVsCode' : 'reopen', { app })}</List.Item>
    </List>
  );
}

function Status({ state: { connected, lastCallAt, label } }: { state: ClientState }): ReactNode {
  const t = useClientsStrings();
  if (!connected) return t('off');
  return lastCallAt === null ? (
    <>
      <Loader size={12} /> {t('waiting', { app: label })}
    </>
  ) : (
    <>
      <IconCircleCheck size={16} color="var(--mantine-color-teal-text)" aria-hidden />
      <span>
        <Text span inherit c="teal" fw={600}>
          {t('working')}
        </Text>{' '}
        {t('lastCall')} <Time at={lastCallAt} />
      </span>
    </>
  );
}

export function ClientRow({ site, state }: { site: string; state: ClientState }): ReactNode {
  const { client, label, connected, lastCallAt, problem } = state;
  const toggle = useMutation({
    mutationFn: (on: boolean) => server.clients[on ? 'connect' : 'disconnect'].mutate({ site, client }),
    onSettled: () => reload(['clients']),
    meta: { showsOwnError: true },
  });
  const Symbol = SYMBOLS[client];
  return (
    <Stack component="li" gap="sm">
      <Group wrap="nowrap" gap="sm">
        <ThemeIcon variant="light" color={connected ? undefined : 'gray'} size={42}>
          <Symbol size={24} stroke={1.5} aria-hidden />
        </ThemeIcon>
        <div style={{ flex: 1 }}>
          <Text fw={600}>{label}</Text>
          <Group component="output" gap={6} fz="sm" c="dimmed" wrap="nowrap">
            <Status state={state} />
          </Group>
        </div>
        <Switch
          size="md"
          aria-label={label}
          checked={toggle.isPending ? toggle.variables : connected}
          onChange={({ target }) => toggle.isPending || toggle.mutate(target.checked)}
        />
      </Group>
      <ProblemAlert error={problem ?? toggle.error} />
      {connected && lastCallAt === null && <RestartSteps state={state} />}
    </Stack>
  );
}
