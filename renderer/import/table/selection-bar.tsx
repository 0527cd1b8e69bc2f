import { Button, CloseButton, Group, Modal, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { MediaCaption } from '../../../server/sites/contract/media-store.ts';
import { client } from '../../api/client.ts';
import { CaptionForm } from '../../library/caption-form.tsx';
import { useLibraryStrings } from '../../library/strings.ts';
import { useLightTableStrings } from './strings.ts';
import classes from './table.module.css';
import type { Table } from './use-table.ts';

const BLANK = { title: '', description: '', alt: '', tags: [], copyright: '' };

interface SelectionBarProps {
  importId: number;
  table: Table;
  selected: number[];
  canOrder: boolean;
  onSelect: (ids: number[]) => void;
}

export function SelectionBar({ importId, table, selected, canOrder, onSelect }: SelectionBarProps): ReactNode {
  const t = useLightTableStrings();
  const library = useLibraryStrings();
  const [words, setWords] = useState<MediaCaption>();
  const count = selected.length;
  const opening = useMutation({
    async mutationFn() {
      const own = count === 1 ? await client.imports.files.query({ id: importId, ids: selected }) : undefined;
      setWords({ ...BLANK, ...own?.files[0]?.caption });
    },
  });
  const close = (): void => setWords(undefined);
  const button = (label: string, onClick: () => void): ReactNode => (
    <Button variant="default" size="compact-xs" onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <Group gap={6} className={classes.bar}>
      <Text
        component="output"
        fz={12}
        c={count > 0 ? undefined : 'dimmed'}
        fw={count > 0 ? 600 : undefined}
        flex={count > 0 ? undefined : 1}
      >
        {count > 0 ? t('selected', { count }) : t(canOrder ? 'orderHint' : 'selectHint')}
      </Text>
      {count < table.order.length && button(t('selectAll'), () => onSelect(table.order))}
      {count > 0 && (
        <>
          {button(library('edit'), () => opening.mutate())}
          {button(t('leaveOut'), () => table.include(selected, false))}
          {button(t('include'), () => table.include(selected, true))}
          {canOrder && button(t('toStart'), () => table.move(selected, table.order[0]))}
          {canOrder && button(t('toEnd'), () => table.move(selected, undefined))}
          <CloseButton size="sm" ms="auto" aria-label={t('clearSelection')} onClick={() => onSelect([])} />
        </>
      )}
      <Modal opened={words !== undefined} onClose={close} closeOnClickOutside={false} title={t('wordsFor', { count })}>
        {words && (
          <CaptionForm
            words={words}
            onSave={(changes) => void table.caption(selected, changes).then(close, () => undefined)}
            onCancel={close}
          >
            {count > 1 && (
              <Text size="xs" c="dimmed">
                {t('wordsForHint')}
              </Text>
            )}
          </CaptionForm>
        )}
      </Modal>
    </Group>
  );
}
