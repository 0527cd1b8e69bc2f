import { Badge, Stack, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RunSummary } from '../../server/agents/runs.ts';
import { Time } from '../components/time.tsx';
import { useFormats } from '../i18n/format.ts';
import { useAgentStrings } from './strings.ts';

const RUN_COLORS = { running: 'teal', waiting_approval: 'indigo', finished: 'gray' };

export function Runs({ runs }: { runs: RunSummary[] }): ReactNode {
  const t = useAgentStrings();
  const formats = useFormats();
  return (
    <Stack gap="xs">
      <Text size="sm" c="dimmed">
        {t('runsHint')} {runs.length === 0 && t('runsEmpty')}
      </Text>
      {runs.length > 0 && (
        <Table
          verticalSpacing="xs"
          layout="fixed"
          style={{ overflowWrap: 'anywhere' }}
          data={{
            head: [t('run'), t('started'), t('lastCall'), t('status')],
            body: runs.map(({ id, name, startedAt, lastCallAt, status }) => [
              <bdi key="name">{name || t('runNumber', { id })}</bdi>,
              formats.dateTime(startedAt),
              <Time key="last" at={lastCallAt} />,
              <Badge key="status" color={RUN_COLORS[status]}>
                {t(`run.${status}`)}
              </Badge>,
            ]),
          }}
        />
      )}
    </Stack>
  );
}
