import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Json } from '../../server/common/json.ts';
import { sameValue } from '../../server/sites/contract/values.ts';
import { focusOnArrival } from '../components/focus.ts';
import { useCommonStrings } from '../components/strings.ts';
import { useEditorStrings } from './strings.ts';
import { ValueEditor, type ValueEditorProps } from './value-editor.tsx';

interface EditDialogProps extends Omit<ValueEditorProps, 'onChange'> {
  title: string;
  saving?: boolean;
  onSave: (value: Json) => void;
  onClose: () => void;
  /** A hint below the editor. */
  children?: ReactNode;
}

/** Edits one value. Whichever way it is closed, it asks before what was typed is lost. */
export function EditDialog({ title, saving, onSave, onClose, children, ...editor }: EditDialogProps): ReactNode {
  const t = useEditorStrings();
  const common = useCommonStrings();
  const [value, setValue] = useState(editor.initial);
  const [isAsking, setAsking] = useState(false);
  const isChanged = !sameValue(value, editor.initial, editor.field);
  const close = (): void => (isChanged ? setAsking(!isAsking) : onClose());
  return (
    <Modal
      opened
      title={title}
      size={editor.field.type === 'html' ? 'xl' : 'lg'}
      closeOnClickOutside={false}
      onClose={close}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (isChanged) onSave(value);
        }}
      >
        <Stack gap="md" fz="sm">
          <ValueEditor
            {...editor}
            onChange={(typed) => {
              setValue(typed);
              setAsking(false);
            }}
          />
          {children}
          {isAsking ? (
            <Group key="asking" gap="xs" role="alert">
              <Text size="sm" fw={600} flex={1}>
                {t('discardQuestion')}
              </Text>
              <Button variant="default" c="var(--mantine-color-error)" onClick={onClose}>
                {t('discard')}
              </Button>
              <Button ref={focusOnArrival} onClick={() => setAsking(false)}>
                {t('keepEditing')}
              </Button>
            </Group>
          ) : (
            <Group key="editing" justify="flex-end" gap="xs">
              <Button variant="default" onClick={close}>
                {common('cancel')}
              </Button>
              <Button type="submit" loading={saving} disabled={!isChanged}>
                {common('save')}
              </Button>
            </Group>
          )}
        </Stack>
      </form>
    </Modal>
  );
}
