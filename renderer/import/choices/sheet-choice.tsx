import { Box, Button, CloseButton, Group, Text } from '@mantine/core';
import IconTable from '@tabler/icons-react/icons/IconTable';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import { RowText } from '../../components/layout/two-panes.tsx';
import { ColumnsDialog, EncodingChoice, type Sheet } from './columns-dialog.tsx';
import { copyFile } from '../hand-over.ts';
import { useChoiceStrings } from './strings.ts';

interface SheetChoiceProps {
  view: ImportView;
  sheet: Sheet | undefined;
  isMatching: boolean;
  setMatching: (isMatching: boolean) => void;
  onChange: (sheet: Sheet | undefined) => void;
}

export function SheetChoice({ view, sheet, isMatching, setMatching, onChange }: SheetChoiceProps): ReactNode {
  const t = useChoiceStrings();
  const input = useRef<HTMLInputElement>(null);
  const copy = useMutation({
    mutationFn: (file: File) => copyFile(crypto.randomUUID(), file.name, file),
    onSuccess: ({ path }) => onChange({ path }),
  });
  async function choose(): Promise<void> {
    if (!window.paneldesk) return input.current?.click();
    const path = await window.paneldesk.chooseFile({ kind: 'sheet', title: t('addSheet') });
    if (path) onChange({ path });
  }
  return (
    <>
      {sheet ? (
        <Group gap="xs" wrap="nowrap">
          <IconTable size={22} stroke={1.5} aria-hidden />
          <Box flex={1} miw={0}>
            <RowText
              title={sheet.path.split(/[\\/]/).at(-1)!}
              detail={view.sheet && t('rows', { count: view.sheet.rowCount })}
            />
          </Box>
          <CloseButton aria-label={t('removeSheet')} onClick={() => onChange(undefined)} />
        </Group>
      ) : (
        <Text size="xs" c="dimmed">
          {t('captionsHint')}
        </Text>
      )}
      {sheet && (sheet.encoding || view.obstacle?.code === 'sheet_encoding_unclear') && !isMatching && (
        <EncodingChoice sheet={sheet} onChange={onChange} />
      )}
      <Group gap="xs">
        {sheet && view.sheet && (
          <Button variant="default" size="xs" onClick={() => setMatching(true)}>
            {t('columns')}
          </Button>
        )}
        <Button variant="default" size="xs" loading={copy.isPending} onClick={() => void choose()}>
          {t(sheet ? 'replaceSheet' : 'addSheet')}
        </Button>
      </Group>
      <input
        ref={input}
        hidden
        type="file"
        accept=".xlsx,.csv,.tsv,.txt"
        onChange={({ target }) => {
          if (target.files?.[0]) copy.mutate(target.files[0]);
          target.value = '';
        }}
      />
      {sheet && (
        <ColumnsDialog
          opened={isMatching}
          view={view}
          sheet={sheet}
          onChange={onChange}
          onClose={() => setMatching(false)}
        />
      )}
    </>
  );
}
