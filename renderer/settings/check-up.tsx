import { Alert, Button, Code, Stack } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconStethoscope from '@tabler/icons-react/icons/IconStethoscope';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Diagnosis } from '../../server/doctor/report.ts';
import { api } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import { ProblemAlert, ProblemText } from '../components/states.tsx';
import { Row, Section } from './section.tsx';
import { useSettingsStrings } from './strings.ts';

function Findings({ diagnosis: { checks, report } }: { diagnosis: Diagnosis }): ReactNode {
  const t = useSettingsStrings();
  const troubles = checks.filter(({ status }) => status !== 'passed');
  return (
    <Stack gap="xs">
      {troubles.map(({ area, id, name, status, detail, ...problem }) => (
        <Alert key={name + id} color={status === 'failed' ? 'red' : 'yellow'} icon={<IconAlertTriangle />}>
          {area !== 'store' && (
            <>
              <b>
                <bdi>{name}</bdi>
              </b>
              <br />
            </>
          )}
          <ProblemText error={{ ...problem, error: detail }} />
        </Alert>
      ))}
      <Alert color="teal" icon={<IconCircleCheck />}>
        {t('allWell', { count: checks.length - troubles.length })}
      </Alert>
      <Row label={t('report')} hint={t('reportHint')}>
        <CopyTextButton value={report} label={t('copyReport')} />
      </Row>
      <Code block dir="ltr" style={{ whiteSpace: 'pre-wrap' }}>
        {report}
      </Code>
    </Stack>
  );
}

export function CheckUp(): ReactNode {
  const t = useSettingsStrings();
  const doctor = useMutation(api.doctor.run.mutationOptions({ meta: { showsOwnError: true } }));
  return (
    <Section title={t('doctor')} hint={t('doctorHint')}>
      <Button
        me="auto"
        variant="default"
        leftSection={<IconStethoscope size={16} />}
        loading={doctor.isPending}
        onClick={() => doctor.mutate()}
      >
        {t('runDoctor')}
      </Button>
      <ProblemAlert error={doctor.error} />
      {doctor.data && <Findings diagnosis={doctor.data} />}
    </Section>
  );
}
