import type { Icon } from '@tabler/icons-react';
import IconActivity from '@tabler/icons-react/icons/IconActivity';
import IconChecklist from '@tabler/icons-react/icons/IconChecklist';
import IconFileSearch from '@tabler/icons-react/icons/IconFileSearch';
import IconHistory from '@tabler/icons-react/icons/IconHistory';
import IconInbox from '@tabler/icons-react/icons/IconInbox';
import IconPhoto from '@tabler/icons-react/icons/IconPhoto';
import IconPlugConnected from '@tabler/icons-react/icons/IconPlugConnected';
import IconSettings from '@tabler/icons-react/icons/IconSettings';
import IconUpload from '@tabler/icons-react/icons/IconUpload';
import IconWorld from '@tabler/icons-react/icons/IconWorld';
import type { ComponentType } from 'react';
import { lazy } from './shell/lazy.tsx';
import type { useShellStrings } from './shell/strings.ts';

export interface Screen {
  /** The key of its label, and its address: it answers `#/<name>` and everything below that. */
  name: Parameters<ReturnType<typeof useShellStrings>>[0];
  /** Its part of the navigation. `hidden` has no entry there. */
  group: 'review' | 'media' | 'manage' | 'hidden';
  icon: Icon;
  view: ComponentType;
}

/** In the order of the navigation. */
export const SCREENS: Screen[] = [
  { name: 'approvals', group: 'review', icon: IconChecklist, view: lazy(() => import('./approvals/screen.tsx')) },
  { name: 'inbox', group: 'review', icon: IconInbox, view: lazy(() => import('./inbox/screen.tsx')) },
  { name: 'history', group: 'review', icon: IconHistory, view: lazy(() => import('./history/screen.tsx')) },
  { name: 'activity', group: 'review', icon: IconActivity, view: lazy(() => import('./activity/screen.tsx')) },
  { name: 'content', group: 'media', icon: IconFileSearch, view: lazy(() => import('./content/screen.tsx')) },
  { name: 'import', group: 'media', icon: IconUpload, view: lazy(() => import('./import/screen.tsx')) },
  { name: 'library', group: 'media', icon: IconPhoto, view: lazy(() => import('./library/screen.tsx')) },
  { name: 'sites', group: 'manage', icon: IconWorld, view: lazy(() => import('./sites/screen.tsx')) },
  { name: 'clients', group: 'manage', icon: IconPlugConnected, view: lazy(() => import('./clients/screen.tsx')) },
  { name: 'settings', group: 'manage', icon: IconSettings, view: lazy(() => import('./settings/screen.tsx')) },
  { name: 'setup', group: 'hidden', icon: IconWorld, view: lazy(() => import('./setup/screen.tsx')) },
];
