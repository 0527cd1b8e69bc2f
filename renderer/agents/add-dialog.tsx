import { Alert, Button, Modal, Stack, Text, TextInput } from '@mantine/core';
import IconKey from '@tabler/icons-react/icons/IconKey';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { Mode } from '../../server/agents/agent.ts';
import { api } from '../api/client.ts';
import { Confirm } from '../components/confirm.tsx';
import { CopyField } from '../components/copy-field.tsx';
import { ProblemAlert } from '../components/states.tsx';
import { expiryOf, type Lifetime, LifetimeChoice, ModeChoice } from './powers.tsx';
import { useAgentStrings } from './strings.ts';

const BLANK: { name: string; mode: Mode; days?: Lifetime } = { name: '', mode: 'approve_writes' };

export function AddDialog({
  site,
  opened,
  onClose,
}: {
  site: string;
  opened: boolean;
  onClose: () => void;
}): ReactNode {
  const t = useAgentStrings();
  const [form, setForm] = useState(BLANK);
  // Not kept in the cache: once the dialog closes, the token is gone from the page.
  const add = useMutation(api.agents.add.mutationOptions({ meta: { showsOwnError: true }, gcTime: 0 }));
  const close = (): void => {
    add.reset();
    setForm(BLANK);
    onClose();
  };
  return (
    <>
      <Confirm
        opened={opened && !add.data}
        title={t('add')}
        confirmLabel={t('addShort')}
        loading={add.isPending}
        disabled={!form.name.trim()}
        onConfirm={() => add.mutate({ name: form.name, mode: form.mode, site, expiresAt: expiryOf(form.days) })}
        onClose={() => add.isPending || close()}
      >
        <TextInput
          data-autofocus
          maxLength={100}
          label={t('name')}
          description={t('nameHint')}
          value={form.name}
          onChange={({ target }) => setForm({ ...form, name: target.value })}
        />
        <ModeChoice mode={form.mode} onChange={(mode) => setForm({ ...form, mode })} />
        <LifetimeChoice days={form.days} onChange={(days) => setForm({ ...form, days })} />
        <ProblemAlert error={add.error} />
      </Confirm>
      {add.data && (
        <Modal
          opened
          size={680}
          title={t('tokenTitle', { name: add.data.name })}
          closeOnClickOutside={false}
          closeOnEscape={false}
          onClose={close}
        >
          <Stack gap="md">
            <Text size="sm">{t('tokenAdvice')}</Text>
            <CopyField label={t('address')} value={`${location.origin}/system/mcp`} />
            <CopyField label={t('token')} value={add.data.token} />
            <Alert color="yellow" icon={<IconKey />}>
              {t('tokenOnce')}
            </Alert>
            <Button ms="auto" onClick={close}>
              {t('copiedIt')}
            </Button>
          </Stack>
        </Modal>
      )}
    </>
  );
}
