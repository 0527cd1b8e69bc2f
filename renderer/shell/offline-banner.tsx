import { Button } from '@mantine/core';
import IconCloudOff from '@tabler/icons-react/icons/IconCloudOff';
import IconKey from '@tabler/icons-react/icons/IconKey';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import type { Overview } from '../api/overview.ts';
import { useFormats } from '../i18n/format.ts';
import classes from './shell.module.css';
import { useShellStrings } from './strings.ts';

/** Waiting will not bring this site back. */
function StoppedSite({ site: { id, name, health } }: { site: Overview['sites'][number] }): ReactNode {
  const t = useShellStrings();
  const [path] = useLocation();
  const needsLogin = health.needs === 'login';
  const remedy = needsLogin ? `/sites/${id}/edit` : '/sites';
  return (
    <output className={classes.offline}>
      <IconKey size={18} style={{ flex: 'none' }} aria-hidden />
      <span style={{ flex: 1 }}>
        <b>{t(needsLogin ? 'loggedOut' : 'stopped', { site: name })}</b>{' '}
        {t(needsLogin ? 'loggedOutAdvice' : 'stoppedAdvice')}
      </span>
      {path !== remedy && (
        <Button component={Link} href={remedy} variant="default" size="compact-sm">
          {t(needsLogin ? 'logInAgain' : 'seeWhy')}
        </Button>
      )}
    </output>
  );
}

export function OfflineBanner({ overview }: { overview: Overview }): ReactNode {
  const t = useShellStrings();
  const formats = useFormats();
  const stopped = overview.sites.filter(({ health }) => health.needs);
  const offline = overview.sites.filter((site) => !site.online && !stopped.includes(site)).map((site) => site.name);
  return (
    <>
      {stopped.map((site) => (
        <StoppedSite key={site.id} site={site} />
      ))}
      {offline.length > 0 && (
        <output className={classes.offline}>
          <IconCloudOff size={18} aria-hidden />
          <span>
            <b>{t('offline', { count: offline.length, sites: formats.list(offline) })}</b> {t('offlineAdvice')}{' '}
            {overview.waiting > 0 && t('waiting', { count: overview.waiting })}
          </span>
          <Link href="/sites">{t('seeWhy')}</Link>
        </output>
      )}
    </>
  );
}
