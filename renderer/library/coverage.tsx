import { Alert, Button, Group, Text } from '@mantine/core';
import IconCloudOff from '@tabler/icons-react/icons/IconCloudOff';
import IconRefresh from '@tabler/icons-react/icons/IconRefresh';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Coverage } from '../../server/media/library/library.ts';
import { api } from '../api/client.ts';
import { ProblemText } from '../components/states.tsx';
import { Time } from '../components/time.tsx';
import { useLibraryStrings } from './strings.ts';

/** How much of the site a search covers, and how lately that was so. */
export function CoverageLine({ siteId, coverage }: { siteId: number; coverage: Coverage }): ReactNode {
  const t = useLibraryStrings();
  const refresh = useMutation(api.library.refresh.mutationOptions());
  const { indexed, total, complete, partial, syncing, checkedAt, problem } = coverage;
  const extent = complete
    ? t('complete', { count: indexed })
    : t(total && total > indexed ? 'someOf' : 'some', { indexed, total });
  return (
    <>
      <Group gap="xs" my={-8}>
        <Text component="output" fz={13} c="dimmed">
          {extent}
          {partial && ` · ${t('partial')}`}
          {syncing
            ? ` · ${t('syncing')}`
            : checkedAt && (
                <>
                  {' '}
                  · {t('checked')} <Time at={checkedAt} />
                </>
              )}
        </Text>
        <Button
          variant="subtle"
          size="compact-xs"
          leftSection={<IconRefresh size={13} />}
          loading={refresh.isPending}
          onClick={() => refresh.mutate({ siteId })}
        >
          {t('refresh')}
        </Button>
      </Group>
      {problem && (
        <Alert color="yellow" icon={<IconCloudOff />} title={t('outOfDate')}>
          <ProblemText error={problem} />
        </Alert>
      )}
    </>
  );
}
