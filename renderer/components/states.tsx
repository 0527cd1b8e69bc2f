import { Alert, Button, Center, EmptyState, Loader } from '@mantine/core';
import IconAlertTriangle from '@tabler/icons-react/icons/IconAlertTriangle';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLanguage } from '../i18n/language.ts';
import { problemText } from '../i18n/problem-text.ts';
import { useCommonStrings } from './strings.ts';

export function Loading(): ReactNode {
  const t = useCommonStrings();
  return (
    <Center component="output" aria-label={t('loading')} className="appears-late" py={64} flex={1}>
      <Loader size="sm" />
    </Center>
  );
}

interface EmptyProps {
  icon: Icon;
  title: string;
  description?: ReactNode;
  /** Buttons for the next step. */
  children?: ReactNode;
}

export function Empty({ icon: Symbol, title, description, children }: EmptyProps): ReactNode {
  return (
    <Center py={64} px="md" flex={1}>
      <EmptyState variant="light" icon={<Symbol stroke={1.5} />} title={title} description={description} maw={440}>
        {children && <EmptyState.Actions>{children}</EmptyState.Actions>}
      </EmptyState>
    </Center>
  );
}

/** `error` is a failed call's error, or a problem that an answer holds. */
export function ProblemText({ error }: { error: unknown }): ReactNode {
  const { text, language } = problemText(error, useLanguage());
  // Not dir="auto": a sentence may begin with a name in the other language.
  return (
    <bdi lang={language} dir={language === 'he' ? 'rtl' : 'ltr'}>
      {text}
    </bdi>
  );
}

interface ProblemAlertProps {
  error: unknown;
  title?: string;
  onRetry?: () => unknown;
}

/** Draws nothing without an error. */
export function ProblemAlert({ error, title, onRetry }: ProblemAlertProps): ReactNode {
  const t = useCommonStrings();
  if (!error) return null;
  return (
    <Alert color="red" icon={<IconAlertTriangle />} title={title}>
      <ProblemText error={error} />
      {onRetry && (
        <Button variant="default" size="xs" mt="xs" display="block" onClick={() => void onRetry()}>
          {t('retry')}
        </Button>
      )}
    </Alert>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: unknown; refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** A query's loading and error states, around what is drawn from its answer. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  if (query.data !== undefined) return children(query.data);
  return query.error ? <ProblemAlert error={query.error} onRetry={query.refetch} /> : <Loading />;
}
