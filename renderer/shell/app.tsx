import IconKey from '@tabler/icons-react/icons/IconKey';
import IconPlugOff from '@tabler/icons-react/icons/IconPlugOff';
import { useDocumentTitle } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { Activity, type ReactNode } from 'react';
import { Redirect, useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { useLiveUpdates } from '../api/live.ts';
import type { Overview } from '../api/overview.ts';
import { useOpenedId } from '../components/layout/opened-id.ts';
import { Empty, Loaded } from '../components/states.tsx';
import { PutBackNotices } from '../put-back/notice.tsx';
import { SCREENS } from '../screens.ts';
import { CrashGuard } from './crash-guard.tsx';
import { useKeptFocus } from './kept-focus.ts';
import { Navigation } from './navigation.tsx';
import { OfflineBanner } from './offline-banner.tsx';
import { ToKeyHolder, ToReview, useLinksFromOtherTabs } from './review-link.tsx';
import classes from './shell.module.css';
import { useShellStrings } from './strings.ts';

function Shell({ overview }: { overview: Overview }): ReactNode {
  const t = useShellStrings();
  const [path] = useLocation();
  const screen = SCREENS.find(({ name }) => name === path.split('/')[1]);
  useDocumentTitle(screen ? `${t(screen.name)} · Paneldesk` : 'Paneldesk');
  const linked = useOpenedId('review');
  useLinksFromOtherTabs();
  if (linked) return <ToReview writeId={linked} />;
  if (!screen) return <Redirect to={overview.sites.length > 0 ? '/approvals' : '/setup'} replace />;
  return (
    <div className={classes.shell}>
      <Navigation current={screen} overview={overview} />
      <main className={classes.main}>
        <OfflineBanner overview={overview} />
        {screen.group === 'review' && <PutBackNotices />}
        <div key={screen.name} className={classes.screen}>
          <CrashGuard>
            <screen.view />
          </CrashGuard>
        </div>
      </main>
    </div>
  );
}

function ConnectedShell(): ReactNode {
  const query = useQuery(api.overview.queryOptions());
  return <Loaded query={query}>{(overview) => <Shell overview={overview} />}</Loaded>;
}

export function App(): ReactNode {
  const t = useShellStrings();
  const server = useLiveUpdates();
  const linked = useOpenedId('review');
  useKeptFocus();
  // Nothing is loaded before the first revision is known, or a change in between would go unnoticed.
  if (server === 'connecting') return null;
  if (server === 'refused' && linked)
    return (
      <main className={classes.shell}>
        <ToKeyHolder writeId={linked} />
      </main>
    );
  return (
    <>
      {server !== 'connected' && (
        <main className={classes.shell}>
          <Empty
            icon={server === 'gone' ? IconPlugOff : IconKey}
            title={t(`${server}Title`)}
            description={t(`${server}Advice`)}
          />
        </main>
      )}
      {server !== 'refused' && (
        // Hidden rather than removed, so that a half-filled form outlives a restart of the server.
        <Activity mode={server === 'connected' ? 'visible' : 'hidden'}>
          <ConnectedShell />
        </Activity>
      )}
    </>
  );
}
