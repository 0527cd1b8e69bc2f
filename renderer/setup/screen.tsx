import { Alert, Anchor, Button, Card, Group, Stepper, Text, ThemeIcon } from '@mantine/core';
import IconFlask from '@tabler/icons-react/icons/IconFlask';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { useOverview } from '../api/overview.ts';
import { ConnectClients } from '../clients/connect-clients.tsx';
import { focusOnArrival } from '../components/focus.ts';
import { useOpenedId } from '../components/layout/opened-id.ts';
import { Page } from '../components/layout/page.tsx';
import { abandonLogin } from './form/abandon-login.ts';
import { AddressStep, type Found } from './address-step.tsx';
import { blankDraft, type Draft } from './form/draft.ts';
import { LanguageStep } from './language-step.tsx';
import { SiteForm } from './form/site-form.tsx';
import { useSetupStrings } from './strings.ts';

const STEPS = ['stepAddress', 'stepLogin', 'stepClient'] as const;

function Steps({ active }: { active: number }): ReactNode {
  const t = useSetupStrings();
  return (
    <Stepper active={active} size="sm" iconSize={30} styles={{ content: { display: 'none' } }}>
      {STEPS.map((step, index) => (
        <Stepper.Step key={step} label={t(step)} aria-current={index === active ? 'step' : undefined} />
      ))}
    </Stepper>
  );
}

function DemoOffer({ onStarted }: { onStarted: (siteId: number) => void }): ReactNode {
  const t = useSetupStrings();
  const start = useMutation({
    async mutationFn() {
      const { site } = await client.demo.start.mutate();
      await reload(['sites']);
      return (await client.overview.query()).sites.find(({ name }) => name === site)!.id;
    },
  });
  return (
    <Card>
      <Group wrap="nowrap">
        <ThemeIcon variant="light" color="teal" size={42}>
          <IconFlask size={24} stroke={1.5} aria-hidden />
        </ThemeIcon>
        <div style={{ flex: 1 }}>
          <Text size="sm" fw={600}>
            {t('demoTitle')}
          </Text>
          <Text size="sm" c="dimmed">
            {t('demoAdvice')}
          </Text>
        </div>
        <Button
          variant="default"
          flex="none"
          loading={start.isPending}
          onClick={() => start.mutate(undefined, { onSuccess: onStarted })}
        >
          {t('demo')}
        </Button>
      </Group>
    </Card>
  );
}

interface Place {
  step: 'language' | 'address' | 'login';
  found?: Found;
  draft?: Draft;
}

/** Outlives a look at another screen. In memory only, since it holds passwords. */
let keptPlace: Place | undefined;

function AddSite({ onAdded }: { onAdded: (siteId: number) => void }): ReactNode {
  const t = useSetupStrings();
  const { sites = [], language } = useOverview() ?? {};
  const isFirst = sites.length === 0;
  const [{ step, found, draft }, setPlace] = useState((): Place => {
    // It may have been saved after the screen was left.
    const isDone = sites.some(({ name }) => name === keptPlace?.draft?.name);
    return (!isDone && keptPlace) || { step: isFirst && language === 'system' ? 'language' : 'address' };
  });
  const go = (changes: Partial<Place>): void => setPlace((keptPlace = { step, found, draft, ...changes }));

  function take(site: Found): void {
    const { kind, url, name, unencrypted } = site;
    const isSame = url === draft?.url && kind === draft.kind;
    if (draft && !isSame) abandonLogin(draft);
    go({ step: 'login', found: site, draft: isSame ? draft : blankDraft({ kind, url, name, unencrypted }) });
  }

  function startOver(): void {
    if (draft) abandonLogin(draft);
    go({ step: 'address', found: undefined, draft: undefined });
  }

  function finish(siteId: number): void {
    keptPlace = undefined;
    onAdded(siteId);
  }

  const actions = draft && (
    <Button variant="subtle" onClick={startOver}>
      {t('startOver')}
    </Button>
  );
  return (
    <Page title={t(isFirst ? 'welcome' : 'title')} description={t('description')} width="narrow" actions={actions}>
      {step === 'language' ? (
        <LanguageStep onChosen={() => go({ step: 'address' })} />
      ) : (
        <Steps active={Number(step === 'login')} />
      )}
      {step === 'login' && found?.twin && (
        <Alert color="yellow" title={t('twinTitle', { site: found.twin.name })}>
          {t('twinAdvice')}{' '}
          <Anchor
            component={Link}
            href={`/sites/${found.twin.id}/edit`}
            inherit
            underline="always"
            c="inherit"
            onClick={startOver}
          >
            {t('twinEdit')}
          </Anchor>
        </Alert>
      )}
      {step === 'login' && draft && (
        <SiteForm
          draft={draft}
          obstacle={found?.problem}
          onChange={(changed) => go({ draft: changed })}
          onChangeAddress={() => go({ step: 'address' })}
          onSaved={({ id }) => finish(id)}
        />
      )}
      {step === 'address' && (
        <>
          <AddressStep key={draft?.url} initial={draft?.url} onFound={take} />
          <DemoOffer onStarted={onAdded} />
        </>
      )}
    </Page>
  );
}

function ConnectStep({ site }: { site: string }): ReactNode {
  const t = useSetupStrings();
  return (
    <Page title={t('added', { site })} description={t('addedAdvice')} width="narrow">
      <div tabIndex={-1} ref={focusOnArrival} style={{ outline: 0 }}>
        <Steps active={2} />
      </div>
      <ConnectClients site={site} />
      <Group justify="flex-end">
        <Button component={Link} href="/approvals">
          {t('finish')}
        </Button>
      </Group>
    </Page>
  );
}

export default function SetupScreen(): ReactNode {
  const sites = useOverview()?.sites ?? [];
  const [, navigate] = useLocation();
  const openedId = useOpenedId('setup');
  const site = sites.find(({ id }) => id === openedId);
  return site ? <ConnectStep site={site.name} /> : <AddSite onAdded={(id) => navigate(`/setup/${id}`)} />;
}
