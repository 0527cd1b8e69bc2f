import { Button, Group, Stack, Textarea, TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { MediaCaption } from '../../server/sites/contract/media-store.ts';
import { useCommonStrings } from '../components/strings.ts';
import { CAPTION_PARTS, MAX_WORDS_LENGTH, wordsIn } from './caption.ts';
import { useLibraryStrings } from './strings.ts';

type Part = keyof MediaCaption;

interface CaptionFormProps {
  /** The parts to offer, with what they hold. */
  words: MediaCaption;
  isSaving?: boolean;
  /** With only the parts that were changed. */
  onSave: (changes: MediaCaption) => void;
  onCancel: () => void;
  children?: ReactNode;
}

const tagsOf = (text: string): string[] => text.split(',').flatMap((tag) => tag.trim() || []);

export function CaptionForm({ words, isSaving, onSave, onCancel, children }: CaptionFormProps): ReactNode {
  const t = useLibraryStrings();
  const common = useCommonStrings();
  const [typed, setTyped] = useState<Partial<Record<Part, string>>>({});
  const changes = Object.entries(typed)
    .filter(([part, text]) => text !== wordsIn(words, part as Part))
    .map(([part, text]) => [part, part === 'tags' ? tagsOf(text) : text]);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!isSaving) onSave(Object.fromEntries(changes));
      }}
    >
      <Stack gap="xs">
        {CAPTION_PARTS.filter((part) => part in words).map((part, at) => {
          const Input = part === 'description' ? Textarea : TextInput;
          return (
            <Input
              key={part}
              label={t(`part.${part}`)}
              // oxlint-disable-next-line jsx-a11y/no-autofocus -- the form appears only when it is asked for
              autoFocus={at === 0}
              data-autofocus={at === 0 || undefined}
              maxLength={MAX_WORDS_LENGTH}
              value={typed[part] ?? wordsIn(words, part)}
              onChange={({ target }: { target: { value: string } }) => setTyped({ ...typed, [part]: target.value })}
            />
          );
        })}
        {children}
        <Group justify="flex-end" gap="xs" mt={4}>
          <Button variant="default" onClick={onCancel}>
            {common('cancel')}
          </Button>
          <Button type="submit" loading={isSaving} disabled={changes.length === 0}>
            {common('save')}
          </Button>
        </Group>
      </Stack>
    </form>
  );
}
