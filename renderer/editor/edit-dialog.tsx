import { Button, Group, Modal, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { sameValue } from '../../server/sites/contract/values.ts';
import type { EditPlace, Typing } from '../../server/writes/store/review/unsaved-edits.ts';
import { focusOnArrival } from '../components/focus.ts';
import { useCommonStrings } from '../components/strings.ts';
import { useEditorStrings } from './strings.ts';
import { useKeptTyping, useUnsavedEdit } from './unsaved-edits.ts';
import { ValueEditor, type ValueEditorProps } from './value-editor.tsx';

interface EditDialogProps extends Omit<ValueEditorProps, 'onChange' | 'choices'> {
  place: EditPlace;
  title: string;
  saving?: boolean;
  onSave: (typing: Typing) => void;
  onClose: () => void;
  /** A hint below the editor. */
  children?: ReactNode;
}

/** Edits one value, going on from what was left unsaved in its place. Only Discard loses what was typed. */
export function EditDialog({ place, title, saving, onSave, onClose, children, ...editor }: EditDialogProps): ReactNode {
  const t = useEditorStrings();
  const common = useCommonStrings();
  const unsaved = useUnsavedEdit(place);
  const [{ initial, typed: opening, base }] = useState(() =>
    unsaved ? { ...unsaved, base: unsaved.initial } : { ...editor, typed: editor.initial },
  );
  const [value, setValue] = useState(opening);
  const [isAsking, setAsking] = useState(false);
  const { keep, stored } = useKeptTyping(place);
  const isChanged = !sameValue(value, initial, editor.field);
  function discard(): void {
    keep(null);
    onClose();
  }
  const close = (): void => (isChanged ? setAsking(!isAsking) : discard());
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
          // Saving ends the unsaved edit, which a late keystroke would bring back.
          if (isChanged) void stored().then(() => onSave({ initial, typed: value }));
        }}
      >
        <Stack gap="md" fz="sm">
          <ValueEditor
            field={editor.field}
            initial={opening}
            base={base}
            choices={{ change: place.change, name: place.name }}
            onChange={(typed) => {
              setValue(typed);
              setAsking(false);
              keep({ initial, typed });
            }}
          />
          {children}
          {isAsking ? (
            <Group key="asking" gap="xs" role="alert">
              <Text size="sm" fw={600} flex={1}>
                {t('discardQuestion')}
              </Text>
              <Button variant="default" c="var(--mantine-color-error)" onClick={discard}>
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
