import { Alert, Anchor, Button, Group, Loader, Stack, Text } from '@mantine/core';
import IconBrandWordpress from '@tabler/icons-react/icons/IconBrandWordpress';
import IconCircleCheck from '@tabler/icons-react/icons/IconCircleCheck';
import IconExternalLink from '@tabler/icons-react/icons/IconExternalLink';
import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent } from 'react';
import type { ProblemData } from '../../../server/common/problem.ts';
import { api } from '../../api/client.ts';
import { ProblemAlert } from '../../components/states.tsx';
import { abandonLogin } from './abandon-login.ts';
import { type Draft, isSaved, NO_LOGIN } from './draft.ts';
import { Field, type Form, SecretField } from './fields.tsx';
import { useFormStrings } from './strings.ts';
import classes from '../setup.module.css';

const ASK_EVERY_MS = 500;

function openInBrowser({ link }: { link: string }): void {
  window.open(link, '_blank', 'noopener,noreferrer');
}

const OPENS_BROWSER = { meta: { showsOwnError: true }, onSuccess: openInBrowser };

interface LoginProps {
  form: Form;
  /** What discovery found in the way. */
  obstacle?: ProblemData;
  onApproved: (login: Partial<Draft>) => void;
}

function PastedPassword({ form, obstacle, isOnlyWay }: LoginProps & { isOnlyWay: boolean }): ReactNode {
  const t = useFormStrings();
  const page = useMutation(api.setup.passwordPage.mutationOptions(OPENS_BROWSER));
  return (
    <>
      <ProblemAlert error={page.isIdle ? obstacle : page.error} />
      {isOnlyWay ? <Alert>{t('mustPaste')}</Alert> : <Text size="sm">{t('pasteAdvice')}</Text>}
      <Group>
        <Button
          variant="default"
          leftSection={<IconExternalLink size={16} />}
          loading={page.isPending}
          onClick={() => page.mutate({ url: form.draft.url })}
        >
          {t(isOnlyWay ? 'openAgain' : 'makePassword')}
        </Button>
      </Group>
      <div className={classes.pair}>
        <Field form={form} name="user" />
        <SecretField form={form} name="password" hint={t('passwordHint')} />
      </div>
    </>
  );
}

function BrowserLogin({ form: { draft, change }, obstacle, onApproved }: LoginProps): ReactNode {
  const t = useFormStrings();
  const begin = useMutation(
    api.setup.authorise.mutationOptions({
      ...OPENS_BROWSER,
      onSuccess({ id: begun, link }) {
        openInBrowser({ link });
        abandonLogin(draft);
        change({
          ...NO_LOGIN,
          ...(begun ? { attempt: { id: begun, link } } : { pastesPassword: true, mustPaste: true }),
        });
      },
    }),
  );
  const id = draft.attempt?.id;
  const { data: answer } = useQuery(
    api.setup.authorisation.queryOptions(id ? { id } : skipToken, {
      refetchInterval: ({ state }) => (state.data?.state ?? 'waiting') === 'waiting' && ASK_EVERY_MS,
      // The user is in the browser meanwhile.
      refetchIntervalInBackground: true,
    }),
  );
  const approvedUser = answer?.state === 'approved' && draft.authorisation !== id ? answer.user : undefined;
  const approve = useEffectEvent(onApproved);
  useEffect(() => {
    if (id && approvedUser) approve({ authorisation: id, user: approvedUser });
  }, [id, approvedUser]);

  const isLoggedIn = (draft.authorisation !== '' && answer?.state !== 'expired') || isSaved(draft, 'password');
  const ending = answer?.state === 'declined' || answer?.state === 'expired' ? answer.state : undefined;
  // A second link would leave the first tab's approval unheard.
  const underWay = answer?.state === 'waiting' && draft.attempt;
  const problem = begin.isIdle ? obstacle : begin.error;
  const { url, allowPlainHttp } = draft;
  return (
    <>
      <ProblemAlert error={problem} />
      {ending && <Alert color="yellow">{t(ending)}</Alert>}
      {!isLoggedIn && <Text size="sm">{t('browserAdvice')}</Text>}
      <Group justify="space-between">
        {isLoggedIn && (
          <Group gap="xs" component="output">
            <IconCircleCheck size={20} color="var(--mantine-color-teal-text)" aria-hidden />
            <Text size="sm">{t('loggedIn', { user: draft.user })}</Text>
          </Group>
        )}
        <Button
          variant={isLoggedIn || underWay ? 'default' : 'filled'}
          leftSection={<IconBrandWordpress size={18} />}
          loading={begin.isPending}
          disabled={draft.unencrypted && !allowPlainHttp}
          onClick={() =>
            underWay ? openInBrowser(underWay) : begin.mutate({ url, allowPlainHttp, port: Number(location.port) })
          }
        >
          {t(underWay ? 'openAgain' : draft.user ? 'logInAgain' : 'logIn')}
        </Button>
      </Group>
      {underWay && (
        <Group gap="xs" component="output" wrap="nowrap">
          <Loader size="xs" />
          <Text size="sm">{t('waiting')}</Text>
        </Group>
      )}
    </>
  );
}

export function WordPressLogin(props: LoginProps): ReactNode {
  const t = useFormStrings();
  const { draft, change } = props.form;
  const { mustPaste } = draft;
  const switchWay = (): void => {
    abandonLogin(draft);
    change({ ...NO_LOGIN, pastesPassword: !draft.pastesPassword });
  };
  return (
    <Stack gap="md">
      {draft.pastesPassword ? <PastedPassword {...props} isOnlyWay={mustPaste} /> : <BrowserLogin {...props} />}
      {!(mustPaste && draft.pastesPassword) && (
        <Anchor component="button" type="button" size="sm" w="fit-content" onClick={switchWay}>
          {t(draft.pastesPassword ? 'useBrowser' : 'usePaste')}
        </Anchor>
      )}
    </Stack>
  );
}
