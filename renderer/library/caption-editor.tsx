import { Alert, Button, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Decided } from '../../server/api/writes/approvals.ts';
import { onlyParts } from '../../server/media/captions/words.ts';
import type { MediaCaption } from '../../server/sites/contract/media-store.ts';
import type { RecordId } from '../../server/sites/contract/panel.ts';
import { api, client } from '../api/client.ts';
import { Loaded, ProblemAlert, ProblemText } from '../components/states.tsx';
import { CaptionForm } from './caption-form.tsx';
import { useLibraryStrings } from './strings.ts';

type File = { siteId: number; id: RecordId };

/** What came of saving a file's words, or of undoing that. */
export type Saved = Decided & { isUndo?: true };

interface EditorProps {
  file: File;
  onSaved: (saved: Saved) => Promise<void>;
  onCancel: () => void;
}

/** Begins from the site's own words, not from the library's copy. */
export function CaptionEditor({ file, onSaved, onCancel }: EditorProps): ReactNode {
  const t = useLibraryStrings();
  const query = useQuery(api.library.words.queryOptions(file, { gcTime: 0, staleTime: Infinity }));
  const saving = useMutation({
    meta: { showsOwnError: true },
    async mutationFn(words: MediaCaption) {
      const seen = onlyParts(query.data ?? {}, (part) => part in words);
      await onSaved(await client.library.saveWords.mutate({ ...file, seen, words }));
    },
  });
  return (
    <Loaded query={query}>
      {(words) => (
        <CaptionForm words={words} isSaving={saving.isPending} onSave={saving.mutate} onCancel={onCancel}>
          <Text size="xs" c="dimmed">
            {t('editHint')}
          </Text>
          <ProblemAlert error={saving.error} />
        </CaptionForm>
      )}
    </Loaded>
  );
}

export function SavedNotice({ saved, onSaved }: { saved: Saved } & Pick<EditorProps, 'onSaved'>): ReactNode {
  const t = useLibraryStrings();
  const [write] = saved.writes;
  const undoing = useMutation({
    mutationFn: async (id: number) =>
      onSaved({ ...(await client.history.undo.mutate({ writes: [id] })), isUndo: true }),
  });
  if (!write) return null;
  const isDone = write.counts.applied === write.size && !write.notAsAsked;
  const problem = write.problem ?? saved.obstacle;
  return (
    <Alert color={isDone ? 'teal' : 'yellow'} py={8} px="sm">
      <Group gap="xs">
        <Text fz={13} flex="1 1 200px">
          {t(isDone ? (saved.isUndo ? 'undone' : 'saved') : write.counts.approved ? 'waitsForSite' : 'notAllSaved')}{' '}
          {!isDone && problem && <ProblemText error={problem} />}
        </Text>
        {!isDone && (
          <Button
            component={Link}
            href={`/${write.appliedAt ? 'history' : 'approvals'}/${write.id}`}
            variant="default"
            size="compact-xs"
          >
            {t('seeChange')}
          </Button>
        )}
        {write.appliedAt && !saved.isUndo && (
          <Button
            variant="default"
            size="compact-xs"
            loading={undoing.isPending}
            onClick={() => undoing.mutate(write.id)}
          >
            {t('undo')}
          </Button>
        )}
      </Group>
    </Alert>
  );
}
