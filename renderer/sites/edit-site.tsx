import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { notifyDone } from '../components/notify.tsx';
import { Loaded } from '../components/states.tsx';
import { AddressStep } from '../setup/address-step.tsx';
import { blankDraft, type Draft, draftOf, movedTo } from '../setup/draft.ts';
import { SiteForm } from '../setup/site-form.tsx';
import type { Site } from './site-card.tsx';
import { useSitesStrings } from './strings.ts';

function Editor({ saved }: { saved: Draft }): ReactNode {
  const t = useSitesStrings();
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState(saved);
  const [asksAddress, setAsksAddress] = useState(false);
  return asksAddress ? (
    <AddressStep
      initial={draft.url}
      kind={draft.kind}
      onCancel={() => setAsksAddress(false)}
      onFound={({ url, unencrypted }) => {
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
  // A new name arrives while the form is still saving, and must not start it afresh.
  const [{ name, kind, url }] = useState(site);
  const query = useQuery(api.sites.details.queryOptions({ site: name }, { gcTime: 0 }));
  return (
    <Loaded query={query}>{(file) => <Editor saved={file ? draftOf(file) : blankDraft({ name, kind, url })} />}</Loaded>
  );
}
