import { Alert, Button, List, SegmentedControl, Switch, Text } from '@mantine/core';
import IconKey from '@tabler/icons-react/icons/IconKey';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Outputs, queryClient } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Page } from '../components/layout/page.tsx';
import { Row, Section } from '../components/layout/section.tsx';
import { Loaded } from '../components/states.tsx';
import { Allowance } from './allowance.tsx';
import { CheckUp } from './check-up.tsx';
import { useSettingsStrings } from './strings.ts';

type Settings = Outputs['settings']['get'];

const desktop = window.paneldesk;

function StartAtLogin(): ReactNode {
  const t = useSettingsStrings();
  const queryKey = ['startsAtLogin'];
  const { data: isOn = false } = useQuery({ queryKey, queryFn: async () => (await desktop?.startsAtLogin()) ?? false });
  const set = useMutation({
    mutationFn: async (enabled: boolean) =>
      queryClient.setQueryData(queryKey, await desktop?.setStartsAtLogin(enabled)),
  });
  return (
    <Row label={t('startAtLogin')} hint={t(desktop ? 'startAtLoginHint' : 'desktopOnly')}>
      <Switch
        aria-label={t('startAtLogin')}
        disabled={!desktop}
        checked={isOn}
        onChange={({ target }) => set.mutate(target.checked)}
      />
    </Row>
  );
}

function General({ settings }: { settings: Settings }): ReactNode {
  const t = useSettingsStrings();
  const save = useMutation(api.settings.set.mutationOptions({ onSuccess: () => reload(['settings']) }));
  const shown = { ...settings, ...(save.isPending && save.variables) };
  return (
    <Section title={t('general')}>
      <Row label={t('language')}>
        <SegmentedControl<Settings['language']>
          w={300}
          aria-label={t('language')}
          value={shown.language}
          onChange={(language) => save.mutate({ language })}
          data={[
            { value: 'system', label: t('system') },
            { value: 'en', label: <span lang="en">English</span> },
            { value: 'he', label: <span lang="he">עברית</span> },
          ]}
        />
      </Row>
      <Row label={t('theme')}>
        <SegmentedControl<Settings['theme']>
          w={300}
          aria-label={t('theme')}
          value={shown.theme}
          onChange={(theme) => save.mutate({ theme })}
          data={(['system', 'light', 'dark'] as const).map((value) => ({ value, label: t(value) }))}
        />
      </Row>
      <Row label={t('notifications')} hint={`${t('notificationsHint')} ${desktop ? '' : t('desktopOnly')}`}>
        <Switch
          aria-label={t('notifications')}
          checked={shown.notifications}
          onChange={({ target }) => save.mutate({ notifications: target.checked })}
        />
      </Row>
      <StartAtLogin />
    </Section>
  );
}

function YourData({ settings: { home, keyPlace, retention } }: { settings: Settings }): ReactNode {
  const t = useSettingsStrings();
  const periods = (
    <List fz={13} spacing={2}>
      {(['keptHistory', 'keptCalls', 'keptCopies', 'keptReadings'] as const).map((key) => (
        <List.Item key={key}>{t(key, retention)}</List.Item>
      ))}
    </List>
  );
  return (
    <Section title={t('data')}>
      <Row label={t('home')} hint={<bdi dir="ltr">{home}</bdi>}>
        {desktop && (
          <Button variant="default" size="xs" onClick={() => void desktop.showInFolder(home)}>
            {t('showHome')}
          </Button>
        )}
      </Row>
      {keyPlace === 'file' ? (
        <Alert color="yellow" icon={<IconKey />} title={t('passwords')}>
          {t('key.file')}
        </Alert>
      ) : (
        <Row label={t('passwords')} hint={t(`key.${keyPlace}`)} />
      )}
      <Row label={t('retention')} hint={periods} />
    </Section>
  );
}

export default function SettingsScreen(): ReactNode {
  const t = useSettingsStrings();
  const query = useQuery(api.settings.get.queryOptions());
  return (
    <Page title={t('title')} width="narrow">
      <Loaded query={query}>
        {(settings) => (
          <>
            <General settings={settings} />
            <Allowance
              setting="sharedFolders"
              entries={settings.sharedFolders}
              choose={desktop && (() => desktop.chooseFolder(t('sharedFoldersAdd')))}
            />
            <Allowance setting="allowedHosts" entries={settings.allowedHosts} />
            <YourData settings={settings} />
            <CheckUp />
            <Text size="xs" c="dimmed" ta="center">
              {t('version', { version: settings.version })}
            </Text>
          </>
        )}
      </Loaded>
    </Page>
  );
}
