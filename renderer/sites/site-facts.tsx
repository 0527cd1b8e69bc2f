import { Anchor, Progress, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client.ts';
import { ProblemText } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import { useFormats } from '../i18n/format.ts';
import type { Site } from './site-card.tsx';
import classes from './sites.module.css';
import { useSitesStrings } from './strings.ts';

function Login({ site: { name, health } }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  const { data: file } = useQuery(api.sites.details.queryOptions({ site: name }));
  if (health.needs === 'login') return t('nobody');
  if (!file) return null;
  if ('user' in file) return <bdi>{file.user}</bdi>;
  return file.token === undefined ? t('byAdmin', { id: file.admin?.id }) : t('byToken');
}

function Apps({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  const formats = useFormats();
  const { data: clients } = useQuery(api.clients.list.queryOptions({ site: site.name }));
  const { data: agents } = useQuery(api.agents.list.queryOptions());
  if (!clients || !agents) return null;
  const scripts = agents.filter(({ siteId, client, revokedAt }) => siteId === site.id && !client && revokedAt === null);
  const names = clients.flatMap(({ status, label }) => (status === 'off' ? [] : label));
  if (scripts.length > 0) names.push(t('scripts', { count: scripts.length }));
  return names.length > 0 ? formats.list(names) : t('noApps');
}

function Sync({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  const formats = useFormats();
  const { data: sync } = useQuery(api.siteState.sync.queryOptions({ site: site.name }));
  if (!sync) return null;
  const { state, held, total, asOf, bytes } = sync;
  if (state === 'syncing' && total === 0) return t('sync.starting');
  // A panel that has not been reached yet adds nothing to the total.
  const stage = state === 'syncing' && held >= total ? 'counting' : state;
  return (
    <>
      {t(`sync.${stage}`, { count: held, held, total })} · <bdi>{formats.bytes(bytes)}</bdi>
      {state !== 'syncing' && asOf !== null && (
        <>
          {' · '}
          <Time at={asOf} />
        </>
      )}
      {stage === 'syncing' && (
        <Progress value={(100 * held) / total} size="sm" mt={4} maw={280} aria-label={t('sync')} />
      )}
    </>
  );
}

function Database({ site: { database, health } }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  if (health.problem?.code === 'secrets_key_lost') return t('databaseLost');
  if (!database?.problem) return t(database?.state === 'online' ? 'databaseUp' : 'notAsked');
  return (
    <>
      <Text span inherit c="orange" fw={600}>
        {t(health.state === 'online' ? 'databaseDown' : 'databaseAlsoDown')}
      </Text>{' '}
      {database.problem.code !== health.problem?.code && <ProblemText error={database.problem} />}
    </>
  );
}

export function SiteFacts({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  return (
    <dl className={classes.facts}>
      <dt>{t('login')}</dt>
      <dd>
        <Login site={site} />
      </dd>
      <dt>{t('apps')}</dt>
      <dd>
        <Apps site={site} />
      </dd>
      <dt>{t('waits')}</dt>
      <dd>
        {site.openWrites === 0 ? (
          t('nothingWaits')
        ) : (
          <Anchor component={Link} href="/approvals" inherit underline="always">
            {t('openWrites', { count: site.openWrites })}
          </Anchor>
        )}
      </dd>
      <dt>{t('sync')}</dt>
      <dd>
        <Sync site={site} />
      </dd>
      {site.database && (
        <>
          <dt>{t('database')}</dt>
          <dd>
            <Database site={site} />
          </dd>
        </>
      )}
    </dl>
  );
}
