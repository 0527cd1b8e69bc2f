import { Alert } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import type { ReactNode } from 'react';
import { ProblemAlert } from '../../components/states.tsx';
import { problemOf } from '../../i18n/problem-text.ts';
import { useFormStrings } from './strings.ts';

type Label = Parameters<ReturnType<typeof useFormStrings>>[0];

/** By the key in a site file, for what the form does not check itself. */
const FIELDS: Record<string, [label: Label, advice?: Label]> = {
  name: ['name'],
  user: ['user'],
  password: ['password'],
  token: ['token', 'tokenAdvice'],
  'admin.path': ['adminPath', 'adminPathAdvice'],
  'database.host': ['databaseHost'],
  'database.name': ['databaseName'],
  'database.user': ['databaseUser'],
  'database.tls': ['caFile'],
  'database.ssh.host': ['sshHost'],
  'database.ssh.user': ['sshUser'],
  'database.ssh.keyFile': ['keyFile'],
};

/** The server words a faulty value for someone who wrote a site file. Here it goes by its label, in the user's language. */
export function FormProblem({ error }: { error: unknown }): ReactNode {
  const t = useFormStrings();
  const problem = error ? problemOf(error) : undefined;
  const [fault = ''] = problem?.code === 'invalid_input' ? ((problem.extra?.faults ?? []) as string[]) : [];
  const field = FIELDS[fault.split(':')[0]!];
  if (!field) return <ProblemAlert error={error} />;
  const [label, advice = 'typeAgain'] = field;
  return (
    <Alert color="red" icon={<IconAlertTriangle />}>
      {t('notValid', { field: t(label) })} {t(advice)}
    </Alert>
  );
}
