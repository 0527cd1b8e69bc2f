import { Badge, Box, Code, SimpleGrid, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import type { CallOutcome, LoggedCall } from '../../server/agents/activity.ts';
import { useToolName } from '../agents/tool-names.ts';
import { Facts } from '../components/facts.tsx';
import { Time } from '../components/time.tsx';
import { RowText } from '../components/two-panes.tsx';
import { isolated } from '../i18n/direction.ts';
import { useFormats } from '../i18n/format.ts';
import { useLanguage } from '../i18n/language.ts';
import classes from './activity.module.css';
import { causeOf } from './causes.ts';
import { useActivityStrings } from './strings.ts';

const MOST_VALUES = 12;

export const OUTCOME_COLORS: Record<CallOutcome, string> = {
  ok: 'teal',
  queued: 'indigo',
  dry_run: 'gray',
  error: 'red',
  refused: 'orange',
};

function Outcome({ outcome }: { outcome: CallOutcome }): ReactNode {
  const t = useActivityStrings();
  return <Badge color={OUTCOME_COLORS[outcome]}>{t(`outcome.${outcome}`)}</Badge>;
}

/** The log may have cut them short, and then they are no longer JSON. */
function argumentsOf(call: LoggedCall): unknown {
  try {
    return JSON.parse(call.arguments);
  } catch {
    return undefined;
  }
}

function valuesIn(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(valuesIn);
  return [typeof value === 'string' ? value : JSON.stringify(value)];
}

export function CallRow({ call, onOpen }: { call: LoggedCall; onOpen: () => void }): ReactNode {
  const toolName = useToolName();
  const values = valuesIn(argumentsOf(call) ?? call.arguments).slice(0, MOST_VALUES);
  const gist = causeOf(call, useLanguage()) ?? values.map((value) => isolated(value.slice(0, 150))).join(' · ');
  return (
    <UnstyledButton className={classes.call} onClick={onOpen}>
      <div>
        <RowText title={toolName(call.tool)} detail={gist.slice(0, 400)} />
      </div>
      <div>
        <RowText title={call.agent} detail={<bdi>{call.site}</bdi>} />
      </div>
      <Outcome outcome={call.outcome} />
      <Text size="xs" c="dimmed" ta="end">
        <Time at={call.at} />
      </Text>
    </UnstyledButton>
  );
}

export function CallDetails({ call }: { call: LoggedCall }): ReactNode {
  const t = useActivityStrings();
  const formats = useFormats();
  const cause = causeOf(call, useLanguage());
  return (
    <Stack gap="sm">
      <SimpleGrid cols={2}>
        <Facts
          facts={[
            [t('outcome'), <Outcome key="outcome" outcome={call.outcome} />],
            [t('time'), formats.dateTime(call.at)],
            [t('took'), t('milliseconds', { count: Math.ceil(call.milliseconds) })],
            [t('address'), call.address],
          ]}
        />
        <Facts
          facts={[
            [t('agent'), call.agent],
            [t('site'), call.site],
            [t('tool'), call.tool],
          ]}
        />
      </SimpleGrid>
      <Facts
        facts={[
          [t('cause'), cause !== call.error && cause],
          [
            t('error'),
            call.error && (
              <Box key="error" component="span" display="block" dir="ltr">
                {call.error}
              </Box>
            ),
          ],
          [
            t('arguments'),
            <Code key="arguments" block dir="ltr" mt={4} className={classes.arguments}>
              {JSON.stringify(argumentsOf(call), null, 2) ?? call.arguments}
            </Code>,
          ],
        ]}
      />
      <Text size="xs" c="dimmed">
        {t('argumentsNote')}
      </Text>
    </Stack>
  );
}
