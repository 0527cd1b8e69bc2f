import { Alert, Button, Code, Stack } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconStethoscope from '@tabler/icons-react/icons/IconStethoscope';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Diagnosis, Finding } from '../../server/doctor/report.ts';
import { api } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import { Row, Section } from '../components/section.tsx';
import { ProblemAlert, ProblemText } from '../components/states.tsx';
import { useLanguage } from '../i18n/language.ts';
import { HEBREW_CHECKS } from '../setup/check-strings.ts';
import { useSettingsStrings } from './strings.ts';

/** A site's check is named "site: check". The store's Hebrew sentences name their own subject. */
function hebrewTitle({ area, id, name }: Finding): string | undefined {
  if (area === 'store') return undefined;
  return area === 'sites' ? [name.split(': ')[0], HEBREW_CHECKS[id]].filter(Boolean).join(': ') : name;
}

function Findings({ diagnosis: { checks, report } }: { diagnosis: Diagnosis }): ReactNode {
  const t = useSettingsStrings();
  const isHebrew = useLanguage() === 'he';
  const titleOf = (finding: Finding): string | undefined => (isHebrew ? hebrewTitle(finding) : finding.name);
  const troubles = checks.filter(({ status }) => status !== 'passed');
  return (
    <Stack gap="xs">
      {troubles.map((finding) => (
        <Alert
          key={finding.name + finding.id}
          title={titleOf(finding)}
          color={finding.status === 'failed' ? 'red' : 'yellow'}
          icon={<IconAlertTriangle />}
        >
          <ProblemText error={{ ...finding, error: finding.detail }} />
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
