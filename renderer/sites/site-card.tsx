import { ActionIcon, Badge, Button, Card, Group, Menu, Stack, Text } from '@mantine/core';
import IconDots from '@tabler/icons-react/icons/IconDots';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { api, type Outputs } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { ProblemAlert } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import { CheckList } from '../setup/check-list.tsx';
import { SiteHeading } from '../setup/site-heading.tsx';
import { useAbilityStrings } from './abilities.tsx';
import { RefreshPanels, RemoveSite } from './dialogs.tsx';
import { SiteFacts } from './site-facts.tsx';
import { useSitesStrings } from './strings.ts';

export type Site = Outputs['sites']['list'][number];

const HEALTH_COLORS = { online: 'teal', offline: 'red', unknown: 'gray' };

export function SiteCard({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  const abilityWords = useAbilityStrings();
  const { id, name, kind, url, health } = site;
  const [dialog, setDialog] = useState<'remove' | 'refresh'>();
  const check = useMutation(
    api.sites.check.mutationOptions({ meta: { showsOwnError: true }, onSettled: () => reload(['sites']) }),
  );
  const { data: icon } = useQuery(
    api.siteState.icon.queryOptions({ site: name }, { staleTime: Infinity, enabled: health.state === 'online' }),
  );
  const needsLogin = health.needs === 'login';
  const close = (): void => setDialog(undefined);
  // Results that the site's health has since overtaken would contradict the badge.
  const hasFailed = check.data?.some(({ status, optional }) => status === 'failed' && !optional);
  const checks = hasFailed === (health.state === 'offline') && check.data;

  return (
    <Card component="article" aria-label={name}>
      <Stack gap="md">
        <Group justify="space-between" align="flex-start" wrap="nowrap">
          <SiteHeading kind={kind} url={url} name={name} icon={icon} />
          <Stack gap={4} align="flex-end" flex="none">
            <Badge color={HEALTH_COLORS[health.state]}>{t(needsLogin ? 'loggedOut' : health.state)}</Badge>
            {health.checkedAt > 0 && (
              <Text size="xs" c="dimmed">
                {t('checked')} <Time at={health.checkedAt} />
              </Text>
            )}
          </Stack>
        </Group>
        <SiteFacts site={site} />
        <div aria-live="polite" style={{ display: 'contents' }}>
          {checks ? <CheckList checks={checks} /> : <ProblemAlert error={check.error ?? health.problem} />}
        </div>
        <Group gap="xs">
          <Button variant="default" size="xs" loading={check.isPending} onClick={() => check.mutate({ site: name })}>
            {t('check')}
          </Button>
          <Button variant={needsLogin ? 'filled' : 'default'} size="xs" component={Link} href={`/sites/${id}/edit`}>
            {t(needsLogin ? 'logInAgain' : 'edit')}
          </Button>
          {(site.hasSql || site.tools.length > 0) && (
            <Button variant="default" size="xs" component={Link} href={`/sites/${id}/access`}>
              {t('access')}
            </Button>
          )}
          {site.hasAbilities && (
            <Button variant="default" size="xs" component={Link} href={`/sites/${id}/abilities`}>
              {abilityWords('title')}
            </Button>
          )}
          <Menu position="bottom-end">
            <Menu.Target>
              <ActionIcon variant="subtle" color="gray" size={30} ms="auto" aria-label={t('more')}>
                <IconDots size={18} />
              </ActionIcon>
            </Menu.Target>
            <Menu.Dropdown>
              <Menu.Item component="a" href={url} target="_blank" rel="noreferrer">
                {t('open')}
              </Menu.Item>
              <Menu.Item onClick={() => setDialog('refresh')}>{t('refresh')}</Menu.Item>
              <Menu.Divider />
              <Menu.Item c="red" onClick={() => setDialog('remove')}>
                {t('remove')}
              </Menu.Item>
            </Menu.Dropdown>
          </Menu>
        </Group>
      </Stack>
      {dialog === 'remove' && <RemoveSite site={name} onClose={close} />}
      {dialog === 'refresh' && <RefreshPanels site={name} probes={!!site.capabilities?.probesForms} onClose={close} />}
    </Card>
  );
}
