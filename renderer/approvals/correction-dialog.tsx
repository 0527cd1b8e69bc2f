import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Change } from '../../server/writes/model/change.ts';
import { mergeField } from '../../server/writes/model/merge-field.ts';
import type { Typing } from '../../server/writes/store/review/unsaved-edits.ts';
import { shownField } from '../changes/shown-field.ts';
import { EditDialog } from '../editor/edit-dialog.tsx';
import type { Corrections } from './corrections.ts';
import { useApprovalStrings } from './strings.ts';

interface CorrectionDialogProps {
  change: Change;
  name: string;
  corrections: Corrections;
  onClose: () => void;
}

export function CorrectionDialog({ change, name, corrections, onClose }: CorrectionDialogProps): ReactNode {
  const t = useApprovalStrings();
  const { plan } = change;
  const [field, asked] = [shownField(plan, name), plan.after[name] ?? null];

  function save({ initial, typed }: Typing): void {
    // The change may have been rebased since the typing began.
    const { value } = mergeField(plan.shown[name], { base: initial, ours: typed, theirs: asked }, { keep: 'ours' });
    corrections.save(change, { fields: { [name]: value } }, onClose);
  }
  return (
    <EditDialog
      place={{ change: change.id, name, passage: null }}
      field={field}
      title={t('correctField', { label: field.label })}
      base={plan.before[name]}
      initial={asked}
      saving={corrections.isSaving}
      onClose={onClose}
      onSave={save}
    >
      <Text size="xs" c="dimmed">
        {t('correctHint')}
      </Text>
    </EditDialog>
  );
}
