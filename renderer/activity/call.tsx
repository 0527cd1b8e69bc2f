import { Anchor, Badge, Box, Code, Group, SimpleGrid, Stack, Text, UnstyledButton } from '@mantine/core';
import IconChevronRight from '@tabler/icons-react/icons/IconChevronRight';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { CallOutcome, LoggedCall } from '../../server/agents/activity.ts';
import { useToolName } from '../agents/tool-names.ts';
import { api, type Outputs } from '../api/client.ts';
import { Facts } from '../components/facts.tsx';
import { Folded } from '../components/layout/folded.tsx';
import { Time } from '../components/time.tsx';
import { RowText } from '../components/layout/two-panes.tsx';
import { WrittenText } from '../components/written-text.tsx';
import { OutcomeBadge } from '../history/outcome-badge.tsx';
import { useFormats } from '../i18n/format.ts';
import { useLanguage } from '../i18n/language.ts';
import classes from './activity.module.css';
import { causeOf } from './causes.ts';
import { useActivityStrings } from './strings.ts';
import { argumentsOf, Subject } from './subject.tsx';

type Write = Outputs['history']['row'] | undefined;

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

/** The write that the call made, as it stands now. */
function useWrite({ writeId }: LoggedCall): Write {
  return useQuery(api.history.row.queryOptions(writeId === null ? skipToken : { write: writeId })).data;
}

function placeOf({ id, open }: NonNullable<Write>): string {
  return `/${open ? 'approvals' : 'history'}/${id}`;
}

export function CallRow({ call, onOpen }: { call: LoggedCall; onOpen: () => void }): ReactNode {
  const toolName = useToolName();
  const write = useWrite(call);
  const cause = causeOf(call, useLanguage());
  return (
    <div className={classes.call}>
      <UnstyledButton className={classes.opener} onClick={onOpen}>
        <RowText title={toolName(call.tool)} detail={<Subject call={call} title={write?.title} cause={cause} />} />
      </UnstyledButton>
      <div>
        <RowText title={call.agent} detail={<bdi>{call.site}</bdi>} />
      </div>
      {write ? (
        <Link href={placeOf(write)} className={classes.decision}>
          <OutcomeBadge write={write} />
          <IconChevronRight size={14} className="mirrored" aria-hidden />
        </Link>
      ) : (
        <Outcome outcome={call.outcome} />
      )}
      <Text size="xs" c="dimmed" ta="end">
        <Time at={call.at} />
      </Text>
    </div>
  );
}

function ForDevelopers({ call }: { call: LoggedCall }): ReactNode {
  const t = useActivityStrings();
  return (
    <Stack gap="sm">
      <Facts
        facts={[
          [t('tool'), call.tool],
          [t('took'), t('milliseconds', { count: Math.ceil(call.milliseconds) })],
          [t('address'), call.address],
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

export function CallDetails({ call }: { call: LoggedCall }): ReactNode {
  const t = useActivityStrings();
  const formats = useFormats();
  const write = useWrite(call);
  const decision = write && (
    <Group gap="xs">
      <OutcomeBadge write={write} />
      <Anchor component={Link} href={placeOf(write)} size="sm" underline="always">
        {t('openDecision')}
      </Anchor>
    </Group>
  );
  return (
    <Stack gap="sm">
      <Text size="sm" fw={600}>
        <Subject call={call} title={write?.title} />
      </Text>
      <SimpleGrid cols={2}>
        <Facts
          facts={[
            [t('outcome'), <Outcome key="outcome" outcome={call.outcome} />],
            [t('decision'), decision],
            [t('time'), formats.dateTime(call.at)],
          ]}
        />
        <Facts
          facts={[
            [t('agent'), call.agent],
            [t('site'), call.site],
          ]}
        />
      </SimpleGrid>
      <Facts
        facts={[
          [t('cause'), causeOf(call, useLanguage())],
          [t('reason'), write?.reason && <WrittenText key="reason">{write.reason}</WrittenText>],
        ]}
      />
      <Folded label={t('technical')}>
        <ForDevelopers call={call} />
      </Folded>
    </Stack>
  );
}
