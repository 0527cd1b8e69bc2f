import { Button, Stack } from '@mantine/core';
import IconPlus from '@tabler/icons-react/icons/IconPlus';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect } from 'react';
import { Link, useRoute } from 'wouter';
import { api, client } from '../api/client.ts';
import { BackButton } from '../components/layout/back-button.tsx';
import { Page } from '../components/layout/page.tsx';
import { NoSite } from '../components/site-choice.tsx';
import { Loaded } from '../components/states.tsx';
import { Abilities, useAbilityStrings } from './abilities.tsx';
import { EditSite } from './edit-site.tsx';
import { SiteCard } from './site-card.tsx';
import { SiteTools } from './site-tools.tsx';
import { useSitesStrings } from './strings.ts';
import { Tables } from './tables.tsx';

export default function SitesScreen(): ReactNode {
  const t = useSitesStrings();
  const abilityWords = useAbilityStrings();
  const query = useQuery(api.sites.list.queryOptions());
  // What it learns comes with the next list, and a failure to ask shows as the server being gone.
  useEffect(() => void client.siteState.probe.mutate().catch(() => undefined), []);
  const [, route] = useRoute('/sites/:id/:part');
  const site = query.data?.find(({ id }) => String(id) === route?.id);

  if (site) {
    const part = route?.part === 'access' || route?.part === 'abilities' ? route.part : 'edit';
    return (
      <Page
        key={site.id}
        title={
          part === 'abilities' ? abilityWords('titleOf', { site: site.name }) : t(`${part}Title`, { site: site.name })
        }
        description={t(part === 'edit' ? 'editAdvice' : 'accessAdvice')}
        width="narrow"
        actions={<BackButton href="/sites">{t('title')}</BackButton>}
      >
        {part === 'edit' && <EditSite site={site} />}
        {part === 'abilities' && <Abilities site={site.name} />}
        {part === 'access' && site.tools.length > 0 && <SiteTools site={site} />}
        {part === 'access' && site.hasSql && <Tables site={site.name} />}
      </Page>
    );
  }

  const add = (
    <Button component={Link} href="/setup" leftSection={<IconPlus size={16} />}>
      {t('add')}
    </Button>
  );
  return (
    <Page title={t('title')} description={t('description')} width="narrow" actions={!!query.data?.length && add}>
      <Loaded query={query}>
        {(sites) =>
          sites.length === 0 ? (
            <NoSite />
          ) : (
            <Stack gap="md">
              {sites.map((each) => (
                <SiteCard key={each.id} site={each} />
              ))}
            </Stack>
          )
        }
      </Loaded>
    </Page>
  );
}
