import { Anchor, Box, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Selection } from '../../server/writes/review/review.ts';
import type { UndoStep } from '../../server/writes/undo/undo-selection.ts';
import { api } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { Name } from '../components/name.tsx';
import { Loaded } from '../components/states.tsx';
import { labelled } from '../i18n/labels.ts';
import { useHistoryStrings } from './strings.ts';

/** What is lost comes first. */
const DEEDS = ['delete', 'remove_file', 'trash', 'ask', 'revert', 'remake', 'upload'] as const;
const NAMED_AT_FIRST = 4;

interface StepsProps {
  deed: UndoStep['deed'] | 'skipped';
  steps: { title: string; fields?: string[] }[];
}

function removes(deed: StepsProps['deed']): boolean {
  return deed === 'delete' || deed === 'remove_file' || deed === 'trash';
}

function Steps({ deed, steps }: StepsProps): ReactNode {
  const t = useHistoryStrings();
  const [showsAll, setShowsAll] = useState(steps.length <= NAMED_AT_FIRST + 1);
  if (steps.length === 0) return null;
  return (
    <div>
      <Text size="sm" fw={600} c={removes(deed) ? 'var(--mantine-color-error)' : undefined}>
        {t(`step.${deed}`, { count: steps.length })}
      </Text>
      <Box component="ul" m={0} ps="lg">
        {(showsAll ? steps : steps.slice(0, NAMED_AT_FIRST)).map(({ title, fields = [] }, index) => (
          <li key={index}>
            <Name>{title}</Name>{' '}
            <Text component="bdi" size="xs" c="dimmed">
              {fields.map(labelled).join(', ')}
            </Text>
          </li>
        ))}
      </Box>
      {!showsAll && (
        <Anchor component="button" type="button" size="xs" ms="lg" onClick={() => setShowsAll(true)}>
          {t('showAll', { count: steps.length })}
        </Anchor>
      )}
    </div>
  );
}

interface UndoDialogProps {
  selection: Selection;
  onClose: () => void;
  /** With the id of the undo's own write. */
  onStarted?: (writeId: number) => void;
  children?: ReactNode;
}

/** Says what an undo will do, and does just that. */
export function UndoDialog({ selection, onClose, onStarted, children }: UndoDialogProps): ReactNode {
  const t = useHistoryStrings();
  const preview = useQuery(api.history.previewUndo.queryOptions(selection, { gcTime: 0 }));
  const undoing = useMutation(
    api.history.undo.mutationOptions({ onSettled: onClose, onSuccess: ({ writes }) => onStarted?.(writes[0]!.id) }),
  );
  return (
    <Confirm
      opened
      title={t('undoTitle')}
      confirmLabel={selection.runs ? t('undoRun') : t('undo')}
      danger={preview.data?.steps.some(({ deed }) => removes(deed))}
      disabled={!preview.data}
      loading={undoing.isPending}
      onConfirm={() => undoing.mutate({ changes: preview.data?.changes, wait: false })}
      onClose={onClose}
    >
      {children}
      <Loaded query={preview}>
        {({ steps, skipped }) => (
          <>
            {DEEDS.map((deed) => (
              <Steps key={deed} deed={deed} steps={steps.filter((step) => step.deed === deed)} />
            ))}
            <Steps deed="skipped" steps={skipped} />
            {steps.some(({ deed }) => deed === 'revert') && (
              <Text size="xs" c="dimmed">
                {t('undoAdvice')}
              </Text>
            )}
          </>
        )}
      </Loaded>
    </Confirm>
  );
}
