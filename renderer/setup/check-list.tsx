import { Anchor, Group, Stack, Text, VisuallyHidden } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconCircleX from '@tabler/icons-react/icons/IconCircleX';
import { type ReactNode, useState } from 'react';
import type { CheckResult } from '../../server/common/checklist.ts';
import { ProblemText } from '../components/states.tsx';
import { useLanguage } from '../i18n/language.ts';
import { hebrewCheckTitle, useCheckStrings } from './check-strings.ts';

const MARKS = {
  passed: { Symbol: IconCircleCheck, color: 'teal' },
  warning: { Symbol: IconAlertTriangle, color: 'orange' },
  failed: { Symbol: IconCircleX, color: 'red' },
};

/** More passed checks than this would bury the one that needs attention. */
const MAX_PASSED_SHOWN = 6;

export function CheckRow({
  status,
  title,
  children,
}: Pick<CheckResult, 'status' | 'title'> & { children?: ReactNode }): ReactNode {
  const t = useCheckStrings();
  const { Symbol, color } = MARKS[status];
  return (
    <Group component="li" gap="xs" align="flex-start" wrap="nowrap">
      <Symbol size={20} color={`var(--mantine-color-${color}-text)`} style={{ flex: 'none' }} aria-hidden />
      <Text component="div" size="sm" style={{ overflowWrap: 'anywhere' }}>
        <Text span inherit fw={status === 'passed' ? undefined : 600}>
          {status === 'passed' ? <VisuallyHidden>{t(status)}</VisuallyHidden> : t(status)} {title}
        </Text>
        {children}
      </Text>
    </Group>
  );
}

export function CheckList({ checks }: { checks: CheckResult[] }): ReactNode {
  const t = useCheckStrings();
  const isHebrew = useLanguage() === 'he';
  const [showsAll, setShowsAll] = useState(false);
  const passed = checks.filter(({ status }) => status === 'passed').length;
  const isFolded = !showsAll && passed > MAX_PASSED_SHOWN;
  return (
    <Stack component="ul" gap="xs" p={0} m={0} aria-label={t('checks')}>
      {isFolded && (
        <CheckRow status="passed" title={t('passedCount', { passed })}>
          {' '}
          <Anchor component="button" type="button" underline="always" inherit onClick={() => setShowsAll(true)}>
            {t('showAll')}
          </Anchor>
        </CheckRow>
      )}
      {checks
        .filter(({ status }) => !isFolded || status !== 'passed')
        .map(({ id, title, status, problem }, index) => (
          <CheckRow key={index} status={status} title={(isHebrew && hebrewCheckTitle({ id, status })) || title}>
            {problem && (
              <div>
                <ProblemText error={problem} />
              </div>
            )}
          </CheckRow>
        ))}
    </Stack>
  );
}
