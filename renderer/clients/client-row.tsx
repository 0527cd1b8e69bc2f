import { Button, Group, List, Loader, Stack, Switch, Text, ThemeIcon } from '@mantine/core';
import { useOs } from '@mantine/hooks';
import IconBrandVscode from '@tabler/icons-react/icons/IconBrandVscode';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconMessageChatbot from '@tabler/icons-react/icons/IconMessageChatbot';
import IconPointer from '@tabler/icons-react/icons/IconPointer';
import IconTerminal from '@tabler/icons-react/icons/IconTerminal';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { Access } from '../agents/access.tsx';
import type { ListedAgent } from '../agents/use-powers.tsx';
import { client as server, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { ProblemAlert } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import classes from './clients.module.css';
import { Extension } from './extension.tsx';
import { useClientsStrings } from './strings.ts';

type ClientState = Outputs['clients']['list'][number];

const SYMBOLS = {
  'claude-desktop': IconMessageChatbot,
  'claude-code': IconTerminal,
  cursor: IconPointer,
  vscode: IconBrandVscode,
};

function RestartSteps({ state: { client, label: app, byExtension } }: { state: ClientState }): ReactNode {
  const t = useClientsStrings();
  const system = useOs();
  const quitByMenu = system === 'macos' ? 'quitMac' : client === 'claude-desktop' ? 'quitTray' : 'quitMenu';
  return (
    <List type="ordered" size="sm" spacing={4} className={classes.steps}>
      {byExtension && <List.Item>{t('installBundle')}</List.Item>}
      <List.Item>{t(client === 'claude-code' ? 'quitTerminal' : quitByMenu, { app })}</List.Item>
      <List.Item>{t(client === 'vscode' ? 'reopenVsCode' : 'reopen', { app })}</List.Item>
    </List>
  );
}

function Status({ state: { status, lastCallAt, label } }: { state: ClientState }): ReactNode {
  const t = useClientsStrings();
  if (status === 'off') return t('off');
  if (status !== 'waiting' && status !== 'working') {
    return (
      <Text span inherit c="orange" fw={600}>
        {t(status, { app: label })}
      </Text>
    );
  }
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

interface ClientRowProps {
  site: string;
  state: ClientState;
  agent: ListedAgent | undefined;
}

export function ClientRow({ site, state, agent }: ClientRowProps): ReactNode {
  const t = useClientsStrings();
  const { client, label, status, connected, byExtension, problem } = state;
  const control = useRef<HTMLInputElement>(null);
  const switchOn = byExtension ? server.clients.connectExtension : server.clients.connect;
  const toggle = useMutation({
    mutationFn: (on: boolean) => (on ? switchOn : server.clients.disconnect).mutate({ site, client }),
    // A press that follows at once waits its turn.
    scope: { id: `${site} ${client}` },
    onSettled: () => reload(['agents']),
    meta: { showsOwnError: true },
  });
  const mend = (): void => {
    control.current?.focus();
    toggle.mutate(true);
  };
  const Symbol = SYMBOLS[client];
  return (
    <Stack component="li" gap="sm" aria-label={label}>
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
        {(status === 'vanished' || status === 'moved') && (
          <Button size="xs" flex="none" onClick={mend}>
            {t('mend')}
          </Button>
        )}
        <Switch
          ref={control}
          size="md"
          aria-label={label}
          checked={toggle.isPending ? toggle.variables : status !== 'off'}
          onChange={({ target }) => toggle.mutate(target.checked)}
        />
      </Group>
      <ProblemAlert error={problem ?? toggle.error} />
      {agent && (
        <Stack gap="xs" className={classes.access}>
          {status === 'waiting' && <RestartSteps state={state} />}
          <Access agent={agent} />
          {client === 'claude-desktop' && status !== 'off' && <Extension site={site} isUsed={byExtension} />}
        </Stack>
      )}
    </Stack>
  );
}
