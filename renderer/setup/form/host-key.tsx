import { Alert, Button, Checkbox, Code, Stack, Text } from '@mantine/core';
import IconFingerprint from '@tabler/icons-react/icons/IconFingerprint';
import { type ReactNode, useState } from 'react';
import type { ProblemData } from '../../../server/common/problem.ts';
import { useCheckStrings } from '../check-strings.ts';
import classes from '../setup.module.css';

export function isAboutHostKey(problem: ProblemData | undefined): problem is ProblemData {
  return problem?.code === 'host_key_unknown' || problem?.code === 'host_key_changed';
}

function Fingerprint({ label, value }: { label: string; value: string }): ReactNode {
  return (
    <div>
      <Text size="xs">{label}</Text>
      <Code dir="ltr" fz="sm" bg="var(--surface)" display="inline-block">
        {value}
      </Code>
    </div>
  );
}

export function HostKey({ problem, onAccept }: { problem: ProblemData; onAccept: (key: string) => void }): ReactNode {
  const t = useCheckStrings();
  const [isConfirmed, setConfirmed] = useState(false);
  const { host, fingerprint, pinned } = problem.extra as { host: string; fingerprint: string; pinned?: string };
  const kind = pinned ? 'changed' : 'new';
  return (
    <Alert
      color={pinned ? 'red' : 'indigo'}
      icon={<IconFingerprint />}
      title={t(`${kind}Key`)}
      classNames={{ message: classes.holdsControls }}
    >
      <Stack gap="sm" align="flex-start">
        {t(`${kind}KeyAdvice`, { host })}
        {pinned && <Fingerprint label={t('pinnedFingerprint')} value={pinned} />}
        <Fingerprint label={t('fingerprint')} value={fingerprint} />
        {pinned && (
          <Checkbox label={t('keyConfirmed')} checked={isConfirmed} onChange={() => setConfirmed(!isConfirmed)} />
        )}
        <Button color={pinned && 'red'} disabled={!!pinned && !isConfirmed} onClick={() => onAccept(fingerprint)}>
          {t(`${kind}KeyAccept`)}
        </Button>
      </Stack>
    </Alert>
  );
}
