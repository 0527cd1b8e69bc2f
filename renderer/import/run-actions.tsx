import { Button, Group } from '@mantine/core';
import IconArrowBackUp from '@tabler/icons-react/icons/IconArrowBackUp';
import IconPlayerPause from '@tabler/icons-react/icons/IconPlayerPause';
import IconPlayerPlay from '@tabler/icons-react/icons/IconPlayerPlay';
import IconRefresh from '@tabler/icons-react/icons/IconRefresh';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { client } from '../api/client.ts';
import { reload } from '../api/live.ts';
import { Confirm } from '../components/confirm.tsx';
import { ReportButton } from './report-button.tsx';
import { useRunStrings } from './run-strings.ts';

type Action = 'start' | 'pause' | 'cancel' | 'retry' | 'undo';

export function RunActions({ view }: { view: ImportView }): ReactNode {
  const { id, state, counts, placed } = view;
  const t = useRunStrings();
  const [question, setQuestion] = useState<'stop' | 'undo'>();
  const act = useMutation({
    mutationFn: (action: Action): Promise<unknown> => client.imports[action].mutate({ id }),
    onSuccess: () => reload(['imports']),
    onSettled: () => setQuestion(undefined),
  });
  const isUnderWay = state === 'running' || state === 'paused';
  const isOver = state === 'finished' || state === 'cancelled';
  return (
    <Group gap="xs">
      {(isUnderWay || state === 'cancelled') && (
        <Button
          variant={state === 'running' ? 'default' : 'filled'}
          leftSection={state === 'running' ? <IconPlayerPause size={16} /> : <IconPlayerPlay size={16} />}
          onClick={() => act.mutate(state === 'running' ? 'pause' : state === 'paused' ? 'start' : 'retry')}
        >
          {t(state === 'running' ? 'pause' : 'resume')}
        </Button>
      )}
      {isUnderWay && (
        <Button variant="default" onClick={() => setQuestion('stop')}>
          {t('stop')}
        </Button>
      )}
      {state === 'finished' && counts.failed > 0 && (
        <Button variant="default" leftSection={<IconRefresh size={16} />} onClick={() => act.mutate('retry')}>
          {t('retry')}
        </Button>
      )}
      {!isUnderWay && <ReportButton view={view} />}
      {isOver && counts.imported + placed > 0 && (
        <Button
          variant="default"
          leftSection={<IconArrowBackUp size={16} className="mirrored" />}
          onClick={() => setQuestion('undo')}
        >
          {t('undo')}
        </Button>
      )}
      {(['stop', 'undo'] as const).map((each) => (
        <Confirm
          key={each}
          danger
          opened={question === each}
          title={t(`${each}Title`)}
          confirmLabel={t(`${each}Confirm`)}
          loading={act.isPending}
          onConfirm={() => act.mutate(each === 'stop' ? 'cancel' : 'undo')}
          onClose={() => setQuestion(undefined)}
        >
          {t(`${each}Advice`)}
        </Confirm>
      ))}
    </Group>
  );
}
