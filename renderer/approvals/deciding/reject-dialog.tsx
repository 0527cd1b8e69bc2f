import { TextInput } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { Confirm } from '../../components/confirm.tsx';
import { useApprovalStrings } from '../strings.ts';

interface RejectDialogProps {
  count: number;
  loading: boolean;
  onReject: (reason: string) => void;
  onClose: () => void;
}

export function RejectDialog({ count, loading, onReject, onClose }: RejectDialogProps): ReactNode {
  const t = useApprovalStrings();
  const [reason, setReason] = useState('');
  return (
    <Confirm
      opened
      danger
      title={t('rejectTitle', { count })}
      confirmLabel={t('reject', { count })}
      loading={loading}
      onConfirm={() => onReject(reason.trim())}
      onClose={onClose}
    >
      <TextInput
        data-autofocus
        dir={reason ? 'auto' : undefined}
        label={t('rejectReason')}
        description={t('rejectHint')}
        maxLength={2000}
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
    </Confirm>
  );
}
