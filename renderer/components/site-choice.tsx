import { Button, NativeSelect } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import IconWorld from '@tabler/icons-react/icons/IconWorld';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { type Overview, useOverview } from '../api/overview.ts';
import { defineStrings } from '../i18n/strings.ts';
import { Empty } from './states.tsx';

const useStrings = defineStrings(
  'siteChoice',
  {
    site: 'Site',
    noSite: 'No site yet',
    noSiteAdvice: 'This screen works with a site. Add yours first.',
    add: 'Add a site',
  },
  {
    site: 'אתר',
    noSite: 'עדיין אין אתר',
    noSiteAdvice: 'המסך הזה עובד מול אתר. הוסיפו תחילה את האתר שלכם.',
    add: 'הוספת אתר',
  },
);

export type ChosenSite = Overview['sites'][number];

/** The site that the user works with, remembered from screen to screen. With one site there is nothing to pick. */
export function useSiteChoice(): { site: ChosenSite | undefined; picker: ReactNode } {
  const t = useStrings();
  const sites = useOverview()?.sites ?? [];
  const [name, setName] = useSessionStorage({
    key: 'paneldesk-site',
    defaultValue: '',
    getInitialValueInEffect: false,
  });
  const site = sites.find((each) => each.name === name) ?? sites[0];
  const picker = sites.length > 1 && (
    <NativeSelect
      aria-label={t('site')}
      leftSection={<IconWorld size={16} />}
      value={site?.name}
      data={sites.map((each) => each.name)}
      onChange={({ target }) => setName(target.value)}
    />
  );
  return { site, picker };
}

export function NoSite(): ReactNode {
  const t = useStrings();
  return (
    <Empty icon={IconWorld} title={t('noSite')} description={t('noSiteAdvice')}>
      <Button component={Link} href="/setup">
        {t('add')}
      </Button>
    </Empty>
  );
}
