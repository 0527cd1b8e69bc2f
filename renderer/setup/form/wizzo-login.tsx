import { Anchor, Button, Code, Group, Modal, Stack, Text } from '@mantine/core';
import IconMail from '@tabler/icons-react/icons/IconMail';
import { type ReactNode, useState } from 'react';
import { CopyTextButton } from '../../components/copy-field.tsx';
import { Choice, Field, type Form, SecretField } from './fields.tsx';
import { useFormStrings } from './strings.ts';
import classes from '../setup.module.css';

/** The statement from WIZZO's documentation. No list of tools allows them all. */
const INSERT = `INSERT INTO CRM_adminPanel_mcp_tokens
  (admin_id, name, token, expires_at, allowed_tools)
VALUES
  (<admin id>, 'Paneldesk', '<64 random hex characters>',
   DATE_ADD(NOW(), INTERVAL 1 YEAR), NULL);`;

function DeveloperMessage({ url }: { url: string }): ReactNode {
  const t = useFormStrings();
  const [opening, closing] = [t('messageOpening', { url }), t('messageClosing')];
  const text = [opening, INSERT, closing].join('\n\n');
  const mail = `mailto:?subject=${encodeURIComponent(t('messageSubject'))}&body=${encodeURIComponent(text)}`;
  return (
    <Stack gap="md">
      <Stack gap="sm" className={classes.message}>
        <div>{opening}</div>
        <Code block dir="ltr" bg="var(--surface)" style={{ whiteSpace: 'pre-wrap' }}>
          {INSERT}
        </Code>
        <div>{closing}</div>
      </Stack>
      <Group justify="flex-end" gap="xs">
        <CopyTextButton value={text} />
        <Button component="a" href={mail} target="_blank" leftSection={<IconMail size={16} />}>
          {t('sendByMail')}
        </Button>
      </Group>
    </Stack>
  );
}

export function WizzoLogin({ form }: { form: Form }): ReactNode {
  const t = useFormStrings();
  const { draft, change } = form;
  const [showsMessage, setShowsMessage] = useState(false);
  return (
    <Stack gap="md">
      <Choice
        label={t('way')}
        hint={t(draft.byPanels ? 'byPanelsHint' : 'byTokenHint')}
        value={draft.byPanels ? 'panels' : 'token'}
        options={{ token: t('byToken'), panels: t('byPanels') }}
        onChange={(way) => change({ byPanels: way === 'panels' })}
      />
      {draft.byPanels ? (
        <div className={classes.pair}>
          <Field form={form} name="adminId" hint={t('adminIdHint')} max={Number.MAX_SAFE_INTEGER} />
          <Field form={form} name="adminPath" hint={t('adminPathHint')} />
        </div>
      ) : (
        <>
          <SecretField form={form} name="token" />
          <Text size="sm">
            {t('noToken')}{' '}
            <Anchor component="button" type="button" underline="always" inherit onClick={() => setShowsMessage(true)}>
              {t('showMessage')}
            </Anchor>
          </Text>
        </>
      )}
      <Modal opened={showsMessage} onClose={() => setShowsMessage(false)} title={t('messageTitle')} size="lg">
        <DeveloperMessage url={draft.url} />
      </Modal>
    </Stack>
  );
}
