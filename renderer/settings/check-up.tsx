import { Button, Code, Modal, Stack } from '@mantine/core';
import IconStethoscope from '@tabler/icons-react/icons/IconStethoscope';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Diagnosis, Finding } from '../../server/doctor/report.ts';
import { api } from '../api/client.ts';
import { CopyTextButton } from '../components/copy-field.tsx';
import { Row, Section } from '../components/layout/section.tsx';
import { ProblemAlert, ProblemText } from '../components/states.tsx';
import { useLanguage } from '../i18n/language.ts';
import { CheckRow } from '../setup/check-list.tsx';
import { hebrewCheckTitle } from '../setup/check-strings.ts';
import { useSettingsStrings } from './strings.ts';

/** A site's check is named "site: check". The store's Hebrew sentences name their own subject. */
function hebrewTitle(finding: Finding): string {
  if (finding.area !== 'sites') return finding.area === 'store' ? '' : finding.name;
  return [finding.name.split(': ')[0], hebrewCheckTitle(finding)].filter(Boolean).join(': ');
}

const AREAS = ['store', 'sites', 'clients'] as const;

/** One line for each area that is well, and one for each trouble. */
function Findings({ diagnosis: { checks, report } }: { diagnosis: Diagnosis }): ReactNode {
  const t = useSettingsStrings();
  const isHebrew = useLanguage() === 'he';
  const [showsReport, setShowsReport] = useState(false);
  const rows = AREAS.flatMap((area) => {
    const found = checks.filter((finding) => finding.area === area);
    const troubles = found.filter(({ status }) => status !== 'passed');
    if (troubles.length === 0)
      return found.length > 0 ? [<CheckRow key={area} status="passed" title={t(`well.${area}`)} />] : [];
    return troubles.map((finding) => (
      <CheckRow
        key={finding.name + finding.id}
        status={finding.status}
        title={isHebrew ? hebrewTitle(finding) : finding.name}
      >
        <div>
          <ProblemText error={{ ...finding, error: finding.detail }} />
        </div>
      </CheckRow>
    ));
  });
  return (
    <>
      <Stack component="ul" gap="xs" p={0} m={0} aria-live="polite">
        {rows}
      </Stack>
      <Button me="auto" variant="subtle" size="compact-sm" onClick={() => setShowsReport(true)}>
        {t('showReport')}
      </Button>
      <Modal opened={showsReport} onClose={() => setShowsReport(false)} title={t('report')} size="lg">
        <Row label={t('reportHint')}>
          <CopyTextButton value={report} label={t('copyReport')} />
        </Row>
        <Code block dir="ltr" mt="md" style={{ whiteSpace: 'pre-wrap' }}>
          {report}
        </Code>
      </Modal>
    </>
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
