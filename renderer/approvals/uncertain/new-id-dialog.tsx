import { Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { skipToken, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { api } from '../../api/client.ts';
import { Confirm } from '../../components/confirm.tsx';
import { ProblemAlert } from '../../components/states.tsx';
import { TYPING_PAUSE_MS } from '../../components/lists/typing-pause.ts';
import { useApprovalStrings } from '../strings.ts';

interface NewIdDialogProps {
  change: number;
  loading: boolean;
  error: unknown;
  onConfirm: (record: { recordId?: string; recordTitle?: string }) => void;
  onClose: () => void;
}

/** An id is taken only once its title is on the screen: undo would delete whatever a mistyped one names. */
export function NewIdDialog({ change, error, onConfirm, ...dialog }: NewIdDialogProps): ReactNode {
  const t = useApprovalStrings();
  const [typed, setTyped] = useState('');
  const id = typed.trim();
  const [recordId] = useDebouncedValue(id, TYPING_PAUSE_MS);
  const query = useQuery(api.review.titleAt.queryOptions(recordId ? { change, recordId } : skipToken, { gcTime: 0 }));
  const title = recordId === id ? query.data : undefined;
  const isFound = typeof title === 'string';
  return (
    <Confirm
      opened
      title={t('wasApplied')}
      confirmLabel={t(id ? 'withId' : 'withoutId')}
      disabled={id !== '' && !isFound}
      onConfirm={() => onConfirm(id && isFound ? { recordId: id, recordTitle: title } : {})}
      {...dialog}
    >
      <TextInput
        data-autofocus
        dir={typed ? 'ltr' : undefined}
        label={t('newId')}
        description={t('newIdHint')}
        maxLength={200}
        value={typed}
        error={title === null && t('noSuchId')}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Text component="output" size="sm" fw={600}>
        {isFound && t('idIs', { title })}
      </Text>
      <ProblemAlert error={query.error} onRetry={query.refetch} />
      <ProblemAlert error={error} />
    </Confirm>
  );
}
