import { Alert, Stack, Text, Textarea } from '@mantine/core';
import type { ReactNode } from 'react';
import { WrittenText } from '../components/written-text.tsx';
import { useAgentStrings } from './strings.ts';

/** `base` is what was stored when the typing began. */
export type PlaybookDraft = { text: string; base: string };

interface PlaybookProps {
  stored: string;
  draft: PlaybookDraft | undefined;
  most: number;
  readOnly: boolean;
  onChange: (draft: PlaybookDraft) => void;
}

export function Playbook({ stored, draft, most, readOnly, onChange }: PlaybookProps): ReactNode {
  const t = useAgentStrings();
  const { text, base } = draft ?? { text: stored, base: stored };
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        {t('playbookHint')}
      </Text>
      <Textarea
        rows={14}
        resize="vertical"
        readOnly={readOnly}
        aria-label={t('playbook')}
        placeholder={t('playbookExample')}
        styles={{ input: { unicodeBidi: text ? 'plaintext' : undefined, textAlign: 'start' } }}
        inputWrapperOrder={['input', 'description']}
        description={t('playbookLength', { length: text.length, most })}
        // Not maxLength, which would cut a pasted text without a word.
        error={text.length > most}
        value={text}
        onChange={({ target }) => onChange({ text: target.value, base })}
      />
      {stored !== base && stored !== text && (
        <Alert color="yellow" title={t('playbookChanged')}>
          <WrittenText>{stored}</WrittenText>
        </Alert>
      )}
    </Stack>
  );
}
