import type { ReactNode } from 'react';
import { Page } from '../components/layout/page.tsx';
import { NoSite, useSiteChoice } from '../components/site-choice.tsx';
import { ConnectClients } from './connect-clients.tsx';
import { useClientsStrings } from './strings.ts';

export default function ClientsScreen(): ReactNode {
  const t = useClientsStrings();
  const { site, picker } = useSiteChoice();
  return (
    <Page
      title={t('title')}
      description={site && t('description', { site: site.name })}
      width="narrow"
      actions={picker}
    >
      {site ? <ConnectClients key={site.id} site={site.name} showsScripts /> : <NoSite />}
    </Page>
  );
}
