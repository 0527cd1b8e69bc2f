import { Button, Group, Modal, NativeSelect, Stack, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ImportChoices } from '../../../server/media/imports/journal/choices.ts';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import { Name } from '../../components/name.tsx';
import { CAPTION_PARTS } from '../../library/caption.ts';
import { useLibraryStrings } from '../../library/strings.ts';
import { useFileStrings } from '../file-strings.ts';
import classes from '../import.module.css';
import { PlaceChoice } from './place.tsx';
import { useChoiceStrings } from './strings.ts';

export type Sheet = NonNullable<ImportChoices['sheet']>;

const CODE_PAGES = ['1255', '1256', '1251', '1252', '1250', '1253', '1254', '1257'] as const;
const ENCODINGS = ['utf-8', ...CODE_PAGES.map((page) => `windows-${page}` as const)] as const;
const SAMPLES_SHOWN = 2;

interface ColumnsDialogProps {
  opened: boolean;
  view: ImportView;
  sheet: Sheet;
  onChange: (sheet: Sheet) => void;
  onClose: () => void;
}

export function EncodingChoice({ sheet, onChange }: Pick<ColumnsDialogProps, 'sheet' | 'onChange'>): ReactNode {
  const t = useChoiceStrings();
  return (
    <NativeSelect
      label={t('encoding')}
      value={sheet.encoding ?? ''}
      onChange={({ target }) => onChange({ ...sheet, encoding: target.value || undefined })}
      data={[
        { value: '', label: t('automatic') },
        ...ENCODINGS.map((value) => ({ value, label: t(`encoding.${value}`) })),
      ]}
    />
  );
}

export function ColumnsDialog({ opened, view, sheet, onChange, onClose }: ColumnsDialogProps): ReactNode {
  const t = useChoiceStrings();
  const fileWords = useFileStrings();
  const words = useLibraryStrings();
  const { headings = [], sample = [] } = view.sheet ?? {};
  const columns = sheet.columns ?? view.sheet?.columns ?? {};
  const parts = [
    { value: '', label: t('unused') },
    { value: 'file', label: fileWords('part.file') },
    ...CAPTION_PARTS.map((value) => ({ value, label: words(`part.${value}`) })),
    ...(['record', 'panel', 'field'] as const).map((value) => ({ value, label: t(`part.${value}`) })),
  ];
  const assign = (column: number, part: string): void => {
    const others = Object.entries(columns).filter(([, at]) => at !== column);
    onChange({ ...sheet, columns: { ...Object.fromEntries(others), ...(part && { [part]: column }) } });
  };
  const row = (heading: string, column: number): ReactNode[] => {
    const name = heading.trim() || t('columnNumber', { number: column + 1 });
    return [
      <Text key="name" size="sm" fw={500}>
        <bdi className={classes.clipped}>{name}</bdi>
      </Text>,
      <Text key="sample" size="xs" c="dimmed">
        {sample.slice(0, SAMPLES_SHOWN).map((cells, at) => (
          <Name key={at} className={classes.clipped}>
            {cells[column] ?? ''}
          </Name>
        ))}
      </Text>,
      <NativeSelect
        key="part"
        aria-label={name}
        data={parts}
        value={Object.entries(columns).find(([, at]) => at === column)?.[0] ?? ''}
        onChange={({ target }) => assign(column, target.value)}
      />,
    ];
  };
  return (
    <Modal opened={opened} onClose={onClose} title={t('columns')} size={720}>
      <Stack gap="sm">
        <Text size="sm">{t('columnsHint')}</Text>
        <Table layout="fixed" data={{ head: [t('column'), t('sample'), t('usedAs')], body: headings.map(row) }} />
        {columns.record !== undefined && (
          <>
            <Text size="sm">{t('attachHint')}</Text>
            <Group grow align="flex-start">
              <PlaceChoice siteId={view.siteId} place={sheet} onChange={(place) => onChange({ ...sheet, ...place })} />
            </Group>
          </>
        )}
        <Group align="flex-end">
          {!/\.xlsx$/i.test(sheet.path) && <EncodingChoice sheet={sheet} onChange={onChange} />}
          <Button
            ms="auto"
            onClick={() => {
              // What was looked over is not asked about again.
              if (columns.file !== undefined) onChange({ ...sheet, columns });
              onClose();
            }}
          >
            {t('done')}
          </Button>
        </Group>
      </Stack>
    </Modal>
  );
}
