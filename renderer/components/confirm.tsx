import { Button, Group, Modal, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCommonStrings } from './strings.ts';

interface ConfirmProps {
  opened: boolean;
  title: string;
  confirmLabel: string;
  danger?: boolean;
  loading?: boolean;
  disabled?: boolean;
  size?: string;
  onConfirm: () => void;
  onClose: () => void;
  children: ReactNode;
}

/** A question or a small form in a dialog. Enter in a one-line field confirms, and a stray click loses nothing. */
export function Confirm(props: ConfirmProps): ReactNode {
  const { opened, title, confirmLabel, danger, loading, disabled, size, onConfirm, onClose, children } = props;
  const t = useCommonStrings();
  return (
    <Modal opened={opened} onClose={onClose} title={title} size={size} closeOnClickOutside={false}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onConfirm();
        }}
      >
        <Stack gap="md" fz="sm">
          {children}
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {t('cancel')}
            </Button>
            <Button type="submit" color={danger ? 'red' : undefined} loading={loading} disabled={disabled}>
              {confirmLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
