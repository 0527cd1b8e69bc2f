import { Button, Card, Group, Stack, Title } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { focusOnArrival } from '../components/focus.ts';
import { useLanguage } from '../i18n/language.ts';

const LANGUAGES = [
  { language: 'en', name: 'English' },
  { language: 'he', name: 'עברית' },
] as const;

/** In both languages at once, since it is not yet known which one is read. */
export function LanguageStep({ onChosen }: { onChosen: () => void }): ReactNode {
  const shown = useLanguage();
  const save = useMutation(api.settings.set.mutationOptions({ onSuccess: () => reload(['settings']) }));
  return (
    <Card py={40}>
      <Stack align="center" gap="lg">
        <Title order={2}>
          <bdi lang="en">Choose a language</bdi> · <bdi lang="he">בחרו שפה</bdi>
        </Title>
        <Group>
          {LANGUAGES.map(({ language, name }) => (
            <Button
              key={language}
              lang={language}
              size="lg"
              w={160}
              variant={language === shown ? 'filled' : 'default'}
              ref={language === shown ? focusOnArrival : undefined}
              onClick={() => save.mutate({ language }, { onSuccess: onChosen })}
            >
              {name}
            </Button>
          ))}
        </Group>
      </Stack>
    </Card>
  );
}
