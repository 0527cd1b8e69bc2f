import { Alert, Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { notifyDone } from '../components/notify.tsx';
import { useCommonStrings } from '../components/strings.ts';
import { WrittenText } from '../components/written-text.tsx';
import { useAgentStrings } from './strings.ts';
import type { ListedAgent } from './use-powers.tsx';

/** `base` is what was stored when the typing began. */
type Draft = { text: string; base: string } | null;

export function Playbook({ agent, stored, most }: { agent: ListedAgent; stored: string; most: number }): ReactNode {
  const t = useAgentStrings();
  const common = useCommonStrings();
  const field = useRef<HTMLTextAreaElement>(null);
  // Outlives a look at another screen, so that a half-written playbook is not lost.
  const [draft, setDraft] = useSessionStorage<Draft>({
    key: `paneldesk-playbook-${agent.id}-${agent.createdAt}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const { text, base } = draft ?? { text: stored, base: stored };
  const save = useMutation({
    async mutationFn(playbook: string) {
      field.current?.focus();
      await client.agents.setPlaybook.mutate({ agent: agent.id, playbook });
      await reload(['agents']);
      setDraft((now) => (!now || now.text === playbook ? null : { ...now, base: playbook }));
      notifyDone(t('saved'));
    },
  });
  const discard = (): void => {
    setDraft(null);
    field.current?.focus();
  };
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        {t('playbookHint')}
      </Text>
      <Textarea
        ref={field}
        rows={8}
        resize="vertical"
        aria-label={t('playbook')}
        placeholder={t('playbookExample')}
        styles={{ input: { unicodeBidi: text ? 'plaintext' : undefined, textAlign: 'start' } }}
        inputWrapperOrder={['input', 'description']}
        description={t('playbookLength', { length: text.length, most })}
        // Not maxLength, which would cut a pasted text without a word.
        error={text.length > most}
        value={text}
        onChange={({ target }) => setDraft({ text: target.value, base })}
      />
      {stored !== base && stored !== text && (
        <Alert color="yellow" title={t('playbookChanged')}>
          <WrittenText>{stored}</WrittenText>
        </Alert>
      )}
      {draft && (
        <Group gap="xs">
          <Button loading={save.isPending} disabled={text.length > most} onClick={() => save.mutate(text)}>
            {common('save')}
          </Button>
          <Button variant="default" onClick={discard}>
            {t('discard')}
          </Button>
          <Text size="sm" c="dimmed">
            {t('unsaved')}
          </Text>
        </Group>
      )}
    </Stack>
  );
}
