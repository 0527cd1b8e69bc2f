import { Anchor, Button, Card, Group, Stack, Text } from '@mantine/core';
import IconApps from '@tabler/icons-react/icons/IconApps';
import IconTerminal2 from '@tabler/icons-react/icons/IconTerminal2';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ScriptAgents } from '../agents/script-agents.tsx';
import { api } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import { Section } from '../components/layout/section.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { ClientRow } from './client-row.tsx';
import classes from './clients.module.css';
import { useClientsStrings } from './strings.ts';

function FirstPrompt({ site }: { site: string }): ReactNode {
  const t = useClientsStrings();
  const prompt = t('prompt', { site });
  return (
    <Section title={t('promptTitle')} hint={t('promptAdvice')}>
      <Group wrap="nowrap" justify="space-between" className={classes.prompt}>
        <Text size="sm">{prompt}</Text>
        <CopyTextButton value={prompt} />
      </Group>
    </Section>
  );
}

/** The installed AI apps, each with its switch for one site and what it may do there. */
export function ConnectClients({ site, showsScripts }: { site: string; showsScripts?: boolean }): ReactNode {
  const t = useClientsStrings();
  // An app may have been installed, or its settings mended, in another window.
  const query = useQuery(api.clients.list.queryOptions({ site }, { refetchOnWindowFocus: true }));
  const { data: allAgents = [] } = useQuery(api.agents.list.queryOptions());
  const agents = allAgents.filter((agent) => agent.site === site && agent.revokedAt === null);
  const lookAgain = (): void => void query.refetch();
  return (
    <Loaded query={query}>
      {(clients) => {
        const shown = clients.filter(({ installed, agentId }) => installed || agentId !== null);
        const absent = clients.filter((client) => !shown.includes(client)).map(({ label }) => label);
        return (
          <Stack gap="md">
            <Card padding={0}>
              {shown.length === 0 ? (
                <Empty icon={IconApps} title={t('noneTitle')} description={t('noneAdvice')}>
                  <Button component="a" href="https://claude.ai/download" target="_blank" rel="noreferrer">
                    {t('getClaude')}
                  </Button>
                  <Button variant="default" onClick={lookAgain}>
                    {t('lookAgain')}
                  </Button>
                </Empty>
              ) : (
                <ul className={classes.list}>
                  {shown.map((client) => (
                    <ClientRow
                      key={client.client}
                      site={site}
                      state={client}
                      agent={agents.find(({ id }) => id === client.agentId)}
                    />
                  ))}
                </ul>
              )}
              {shown.length > 0 && absent.length > 0 && (
                <Text size="xs" c="dimmed" className={classes.absent}>
                  {t('absent', { apps: absent.join(', ') })}{' '}
                  <Anchor component="button" type="button" underline="always" inherit onClick={lookAgain}>
                    {t('lookAgain')}
                  </Anchor>
                </Text>
              )}
            </Card>
            {clients.some(({ connected }) => connected) && <FirstPrompt site={site} />}
            {showsScripts && (
              <ScriptAgents
                site={site}
                agents={agents.filter(({ id }) => !clients.some(({ agentId }) => agentId === id))}
              />
            )}
            <Group gap="xs" wrap="nowrap" align="flex-start" c="dimmed" px={4}>
              <IconTerminal2 size={18} style={{ flex: 'none' }} aria-hidden />
              <Text size="xs">{t('shellNote')}</Text>
            </Group>
          </Stack>
        );
      }}
    </Loaded>
  );
}
