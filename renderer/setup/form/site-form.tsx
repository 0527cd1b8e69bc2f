import { Alert, Button, Card, Checkbox, Group, Stack, Text, Title } from '@mantine/core';
import IconInfoCircle from '@tabler/icons-react/icons/IconInfoCircle';
import IconLockOpen from '@tabler/icons-react/icons/IconLockOpen';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { ProblemData } from '../../../server/common/problem.ts';
import { api, type Inputs, type Outputs } from '../../api/client.ts';
import { reload } from '../../api/live.ts';
import { focusOnArrival } from '../../components/focus.ts';
import { CheckList } from '../check-list.tsx';
import { DatabaseFields } from './database-fields.tsx';
import { type Draft, fileOf, isSaved, needsDatabase } from './draft.ts';
import { Field, type Form, Toggle } from './fields.tsx';
import { FormProblem } from './form-problem.tsx';
import { useFormStrings } from './strings.ts';
import { HostKey, isAboutHostKey } from './host-key.tsx';
import classes from '../setup.module.css';
import { SiteHeading } from '../site-heading.tsx';
import { WizzoLogin } from './wizzo-login.tsx';
import { WordPressLogin } from './wordpress-login.tsx';

const MAX_NAME_LENGTH = 60;

interface SiteFormProps {
  draft: Draft;
  obstacle?: ProblemData;
  /** The name of the saved site that is being changed. */
  replacing?: string;
  onChange: (draft: Draft) => void;
  onChangeAddress: () => void;
  onSaved: (site: Outputs['sites']['add']) => void;
}

function PlainHttpChoice({ form: { draft, change, showsFaults } }: { form: Form }): ReactNode {
  const t = useFormStrings();
  return (
    <Alert
      color="orange"
      icon={<IconLockOpen />}
      title={t('unencrypted')}
      classNames={{ message: classes.holdsControls }}
    >
      {t('unencryptedAdvice')}
      <Checkbox
        mt="sm"
        label={t('allowPlainHttp')}
        checked={draft.allowPlainHttp}
        data-faulty={!draft.allowPlainHttp || undefined}
        error={showsFaults && !draft.allowPlainHttp && t('mustChoose')}
        onChange={({ target }) => change({ allowPlainHttp: target.checked })}
      />
    </Alert>
  );
}

/** Asks for what this kind of site needs, checks it, and only then offers to save. */
export function SiteForm({ draft, obstacle, replacing, onChange, onChangeAddress, onSaved }: SiteFormProps): ReactNode {
  const t = useFormStrings();
  const element = useRef<HTMLFormElement>(null);
  const submitButton = useRef<HTMLButtonElement>(null);
  const [showsFaults, setShowsFaults] = useState(false);
  const check = useMutation(api.sites.checkFile.mutationOptions({ meta: { showsOwnError: true } }));
  const save = useMutation(
    api.sites.add.mutationOptions({ meta: { showsOwnError: true }, onSuccess: () => reload(['sites']) }),
  );

  const failures = check.data?.filter(({ status }) => status === 'failed') ?? [];
  const failure = failures.find(({ optional }) => !optional);
  const hostKeyProblem = failures.map(({ problem }) => problem).find(isAboutHostKey);
  const hasPassed = check.isSuccess && !failure;
  const hasLogin =
    draft.kind !== 'wordpress' || draft.pastesPassword || !!draft.authorisation || isSaved(draft, 'password');

  const answeredAt = check.isPending ? 0 : check.submittedAt;
  useEffect(() => {
    if (!answeredAt) return;
    // The results are at the foot of a form that may be long, and a button loses the focus while it is busy.
    element.current?.scrollIntoView({ block: 'end' });
    submitButton.current?.focus();
  }, [answeredAt]);

  function inputOf(details: Draft): Inputs['sites']['add'] {
    return { file: fileOf(details), replacing, authorisation: details.authorisation || undefined };
  }

  function change(changes: Partial<Draft>): void {
    onChange({ ...draft, ...changes });
    // The name alone has no bearing on the checks.
    if (!changes.name) check.reset();
    if (save.isError) save.reset();
  }

  function isComplete(): boolean {
    const faulty = element.current?.querySelector<HTMLElement>('[data-faulty]');
    setShowsFaults(!!faulty);
    faulty?.focus();
    return !faulty;
  }

  function changeAndCheck(changes: Partial<Draft>): void {
    change(changes);
    if (isComplete()) check.mutate(inputOf({ ...draft, ...changes }));
  }

  function submit(): void {
    if (!hasLogin || save.isPending || !isComplete()) return;
    if (hasPassed) save.mutate(inputOf(draft), { onSuccess: onSaved });
    else check.mutate(inputOf(draft));
  }

  const form = { draft, change, showsFaults };
  return (
    <form
      ref={element}
      style={{ scrollMargin: 28 }}
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
    >
      <Stack gap="md" inert={save.isPending}>
        <Card>
          <Stack gap="lg">
            <Group justify="space-between" wrap="nowrap" tabIndex={-1} ref={focusOnArrival} style={{ outline: 0 }}>
              <SiteHeading kind={draft.kind} url={draft.url} />
              <Button variant="subtle" size="xs" flex="none" onClick={onChangeAddress}>
                {t('changeAddress')}
              </Button>
            </Group>
            {draft.unencrypted && <PlainHttpChoice form={form} />}
            {draft.kind === 'wordpress' ? (
              <WordPressLogin form={form} obstacle={obstacle} onApproved={changeAndCheck} />
            ) : (
              <WizzoLogin form={form} />
            )}
            {hasLogin && <Field form={form} name="name" hint={t('nameHint')} maxLength={MAX_NAME_LENGTH} isProse />}
          </Stack>
        </Card>
        {hasLogin && (
          <Card>
            <Stack gap="md">
              {needsDatabase(draft) ? (
                <div>
                  <Title order={2}>{t('database')}</Title>
                  <Text size="sm" c="dimmed">
                    {t('databaseSource')}
                  </Text>
                </div>
              ) : (
                <Toggle form={form} name="hasDatabase" hint={t('databaseHint')} />
              )}
              {(draft.hasDatabase || needsDatabase(draft)) && <DatabaseFields form={form} />}
            </Stack>
          </Card>
        )}
        <div aria-live="polite" style={{ display: 'contents' }}>
          {hostKeyProblem && <HostKey problem={hostKeyProblem} onAccept={(hostKey) => changeAndCheck({ hostKey })} />}
          {check.data && (!hostKeyProblem || failure?.problem !== hostKeyProblem) && (
            <Card>
              <Title order={2} mb="sm">
                {t(failure ? 'checksFailed' : failures.length > 0 ? 'databaseDown' : 'checksPassed')}
              </Title>
              <CheckList checks={check.data} />
            </Card>
          )}
        </div>
        {hasPassed && draft.kind === 'wizzo' && (
          <Alert color="indigo" icon={<IconInfoCircle />} role="note">
            {t('probeNote')}
          </Alert>
        )}
      </Stack>
      <Stack gap="md" mt="md">
        <FormProblem error={check.error ?? save.error} />
        {hasLogin && (hasPassed || !hostKeyProblem) && (
          <Group justify="flex-end">
            <Text component="output" size="sm" c="dimmed">
              {save.isPending ? t('saving') : check.isPending && t('checking')}
            </Text>
            <Button
              type="submit"
              ref={submitButton}
              variant={hostKeyProblem && 'default'}
              loading={check.isPending || save.isPending}
            >
              {t(hasPassed ? (replacing ? 'saveChanges' : 'addSite') : failure ? 'checkAgain' : 'check')}
            </Button>
          </Group>
        )}
      </Stack>
    </form>
  );
}
