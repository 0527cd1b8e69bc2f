import { Badge } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client.ts';
import type { Overview } from '../api/overview.ts';
import { useFormats } from '../i18n/format.ts';
import { type Screen, SCREENS } from '../screens.ts';
import classes from './shell.module.css';
import { useShellStrings } from './strings.ts';

const GROUPS = ['review', 'media', 'manage'] as const;

export function Navigation({ current, overview }: { current: Screen; overview: Overview }): ReactNode {
  const t = useShellStrings();
  const formats = useFormats();
  const { data: troubled = 0 } = useQuery(api.review.attention.queryOptions());
  const counts: Record<string, number> = { approvals: overview.pending + troubled, inbox: overview.unread };
  return (
    <nav className={classes.navigation} aria-label={t('navigation')}>
      <div className={classes.brand}>
        <img src="/logo.svg" alt="" width={28} height={28} />
        <span>Paneldesk</span>
      </div>
      {GROUPS.map((group) => (
        <div key={group} className={classes.group}>
          {SCREENS.filter((screen) => screen.group === group).map(({ name, icon: Symbol }) => (
            <Link
              key={name}
              href={`/${name}`}
              className={classes.link}
              aria-current={name === current.name ? 'page' : undefined}
            >
              <Symbol size={19} stroke={1.7} aria-hidden />
              <span>{t(name)}</span>
              {!!counts[name] && (
                <Badge
                  color={name === 'approvals' && troubled > 0 ? 'orange' : undefined}
                  variant="filled"
                  size="sm"
                  radius="xl"
                  px={6}
                  className={classes.count}
                >
                  {formats.number(counts[name])}
                </Badge>
              )}
            </Link>
          ))}
        </div>
      ))}
    </nav>
  );
}
