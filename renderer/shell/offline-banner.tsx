import IconCloudOff from '@tabler/icons-react/icons/IconCloudOff';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Overview } from '../api/overview.ts';
import { useFormats } from '../i18n/format.ts';
import classes from './shell.module.css';
import { useShellStrings } from './strings.ts';

export function OfflineBanner({ overview }: { overview: Overview }): ReactNode {
  const t = useShellStrings();
  const formats = useFormats();
  const offline = overview.sites.filter((site) => !site.online).map((site) => site.name);
  if (offline.length === 0) return null;
  return (
    <output className={classes.offline}>
      <IconCloudOff size={18} aria-hidden />
      <span>
        <b>{t('offline', { count: offline.length, sites: formats.list(offline) })}</b> {t('offlineAdvice')}{' '}
        {overview.waiting > 0 && t('waiting', { count: overview.waiting })}
      </span>
      <Link href="/sites">{t('seeWhy')}</Link>
    </output>
  );
}
