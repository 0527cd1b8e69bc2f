import { Button, CloseButton, Group, Paper, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Section } from '../components/layout/section.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { useSettingsStrings } from './strings.ts';

interface AllowanceProps {
  setting: 'sharedFolders' | 'allowedHosts';
  entries: string[];
  /** Takes the place of typing. */
  choose?: () => Promise<string | null>;
}

/** A list of places from which agents may take files. */
export function Allowance({ setting, entries, choose }: AllowanceProps): ReactNode {
  const t = useSettingsStrings();
  const [typed, setTyped] = useState('');
  // Pending until the list is reloaded, so that a second change cannot bring back what the first removed.
  const save = useMutation(
    api.settings.set.mutationOptions({ meta: { showsOwnError: true }, onSuccess: () => reload(['settings']) }),
  );
  const add = async (): Promise<void> => {
    const entry = choose ? await choose() : typed.trim();
    if (entry) save.mutate({ [setting]: [...entries, entry] }, { onSuccess: () => setTyped('') });
  };
  return (
    <Section title={t(setting)} hint={t(`${setting}Hint`)}>
      <Stack gap={6}>
        {entries.length === 0 && <Text size="sm">{t(`${setting}Empty`)}</Text>}
        {entries.map((entry) => (
          <Paper key={entry} bg="var(--canvas)" ps="sm" pe={4} py={4}>
            <Group wrap="nowrap" justify="space-between">
              <Text size="sm" dir="ltr" style={{ overflowWrap: 'anywhere' }}>
                {entry}
              </Text>
              <CloseButton
                aria-label={t('remove', { entry })}
                disabled={save.isPending}
                onClick={() => save.mutate({ [setting]: entries.filter((other) => other !== entry) })}
              />
            </Group>
          </Paper>
        ))}
      </Stack>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void add();
        }}
      >
        <Group gap="xs">
          {!choose && (
            <TextInput
              flex={1}
              dir={typed ? 'ltr' : undefined}
              spellCheck={false}
              aria-label={t(`${setting}Field`)}
              placeholder={t(`${setting}Field`)}
              value={typed}
              onChange={({ target }) => setTyped(target.value)}
            />
          )}
          <Button type="submit" variant="default" loading={save.isPending}>
            {t(`${setting}Add`)}
          </Button>
        </Group>
      </form>
      <ProblemAlert error={save.error} />
    </Section>
  );
}
