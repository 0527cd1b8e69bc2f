import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { notifyDone } from '../components/notify.tsx';
import { Loaded } from '../components/states.tsx';
import { abandonLogin } from '../setup/form/abandon-login.ts';
import { AddressStep } from '../setup/address-step.tsx';
import { blankDraft, type Draft, draftOf, movedTo } from '../setup/form/draft.ts';
import { SiteForm } from '../setup/form/site-form.tsx';
import type { Site } from './site-card.tsx';
import { useSitesStrings } from './strings.ts';

function Editor({ saved }: { saved: Draft }): ReactNode {
  const t = useSitesStrings();
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState(saved);
  const [asksAddress, setAsksAddress] = useState(false);
  const abandon = useEffectEvent(() => abandonLogin(draft));
  useEffect(() => () => abandon(), []);
  return asksAddress ? (
    <AddressStep
      initial={draft.url}
      kind={draft.kind}
      onCancel={() => setAsksAddress(false)}
      onFound={({ url, unencrypted }) => {
        if (url !== draft.url) abandonLogin(draft);
        setDraft(movedTo(draft, { url, unencrypted }));
        setAsksAddress(false);
      }}
    />
  ) : (
    <SiteForm
      draft={draft}
      replacing={saved.name}
      onChange={setDraft}
      onChangeAddress={() => setAsksAddress(true)}
      onSaved={({ name }) => {
        notifyDone(t('saved', { site: name }));
        navigate('/sites');
      }}
    />
  );
}

export function EditSite({ site }: { site: Site }): ReactNode {
  const t = useSitesStrings();
  // A new name arrives while the form is still saving, and must not start it afresh.
  const [{ name, kind, url, health, database }] = useState(site);
  const query = useQuery(api.sites.details.queryOptions({ site: name }));
  // The form starts from what it is first given, which must not be an answer kept from before the last change.
  const data = query.isFetchedAfterMount ? query.data : undefined;
  return (
    <Loaded query={{ ...query, data }}>
      {(file) => (
        <>
          {!file && (
            <Alert color="yellow">
              {t('keyLost')} {database !== null && t(database ? 'keyLostDatabase' : 'keyLostMaybeDatabase')}
            </Alert>
          )}
          <Editor
            saved={
              file ? draftOf(file, health.problem?.code) : blankDraft({ name, kind, url, hasDatabase: !!database })
            }
          />
        </>
      )}
    </Loaded>
  );
}
