import { NativeSelect, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../../api/client.ts';
import { type Draft, needsDatabase } from './draft.ts';
import { Choice, Field, FileField, type Form, SecretField, Toggle } from './fields.tsx';
import { useFormStrings } from './strings.ts';
import classes from '../setup.module.css';

const MAX_PORT = 65_535;
const TLS_CHOICES = ['auto', 'always', 'ca', 'off'] as const;
/** An accepted key belongs to one server. For the saved host, the server puts the saved key back. */
const ANOTHER_SERVER = { hostKey: '' };

function SshFields({ form }: { form: Form }): ReactNode {
  const t = useFormStrings();
  const { draft, change } = form;
  const { data: hasAgent } = useQuery(api.setup.hasSshAgent.queryOptions());
  return (
    <Stack gap="md" className={classes.nested}>
      <div className={classes.hostAndPort}>
        <Field form={form} name="sshHost" placeholder={new URL(draft.url).hostname} resets={ANOTHER_SERVER} />
        <Field form={form} name="sshPort" max={MAX_PORT} resets={ANOTHER_SERVER} />
      </div>
      <Field form={form} name="sshUser" />
      <Choice
        label={t('sshMethod')}
        hint={hasAgent ? t('agentFound') : draft.sshMethod === 'agent' ? t('agentHint') : undefined}
        value={draft.sshMethod}
        options={{ key: t('byKey'), password: t('byPassword'), agent: t('byAgent') }}
        onChange={(sshMethod) => change({ sshMethod })}
      />
      {draft.sshMethod === 'password' && <SecretField form={form} name="sshPassword" />}
      {draft.sshMethod === 'key' && (
        <>
          <FileField form={form} name="keyFile" kind="ssh-key" placeholder="~/.ssh/id_ed25519" hint={t('keyHint')} />
          <SecretField form={form} name="passphrase" hint={t('passphraseHint')} optional />
        </>
      )}
      {needsDatabase(draft) && <Toggle form={form} name="throughSsh" hint={t('throughSshHint')} />}
    </Stack>
  );
}

export function DatabaseFields({ form }: { form: Form }): ReactNode {
  const t = useFormStrings();
  const { draft, change } = form;
  return (
    <Stack gap="md">
      <Toggle form={form} name="hasSsh" hint={t('sshHint')} />
      {draft.hasSsh && <SshFields form={form} />}
      <div className={classes.hostAndPort}>
        <Field form={form} name="databaseHost" hint={draft.hasSsh ? t('hostBehindSsh') : undefined} />
        <Field form={form} name="databasePort" max={MAX_PORT} />
      </div>
      <div className={classes.pair}>
        <Field form={form} name="databaseName" />
        <Field form={form} name="prefix" placeholder={t('prefixPlaceholder')} optional />
        <Field form={form} name="databaseUser" />
        <SecretField form={form} name="databasePassword" optional />
      </div>
      <NativeSelect
        label={t('tls')}
        value={draft.tls}
        data={TLS_CHOICES.map((value) => ({ value, label: t(`tls.${value}`) }))}
        onChange={({ target }) => change({ tls: target.value as Draft['tls'] })}
      />
      {draft.tls === 'ca' && <FileField form={form} name="caFile" kind="any" />}
    </Stack>
  );
}
