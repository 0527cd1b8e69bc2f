import { Alert, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ImportView } from '../../server/media/imports/progress.ts';
import { ProblemAlert, ProblemText } from '../components/states.tsx';
import { useFormats } from '../i18n/format.ts';
import { labelled } from '../i18n/labels.ts';
import { useLibraryStrings } from '../library/strings.ts';
import type { ListName } from './file-lists.tsx';
import { useNoticeStrings } from './notice-strings.ts';

export function Notice({
  color = 'yellow',
  text,
  children,
}: {
  color?: string;
  text: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <Alert color={color} py={8} px="sm" flex="none">
      <Group gap="xs">
        <Text fz={13} flex="1 1 200px">
          {text}
        </Text>
        {children}
      </Group>
    </Alert>
  );
}

interface NoticesProps {
  view: ImportView;
  onList: (list: ListName) => void;
  onWebSize: () => void;
  children?: ReactNode;
}

/** What a person should know about an import beyond its counts. */
export function Notices({ view, onList, onWebSize, children }: NoticesProps): ReactNode {
  const t = useNoticeStrings();
  const words = useLibraryStrings();
  const formats = useFormats();
  const { state, obstacle, problem, needWebSize, unmatchedRows, notPlaced, captionPartsNotStored } = view;
  const button = (label: string, onClick: () => void): ReactNode => (
    <Button variant="default" size="compact-xs" onClick={onClick}>
      {label}
    </Button>
  );
  // The server's advice is to edit the sheet, which this screen makes needless.
  const needsColumns = obstacle?.code === 'sheet_without_file_column' || obstacle?.code === 'sheet_columns_unknown';
  const needed = obstacle?.extra?.needed as { label: string }[] | undefined;
  // A gallery shows the credit in the caption.
  const unseen = captionPartsNotStored.filter((part) => part !== 'copyright' || !view.choices.gallery);
  const parts = formats.list(unseen.map((part) => words(`part.${part}`)));
  return (
    <>
      {children}
      {needed && (
        <Notice text={t('articleNeeds', { names: formats.list(needed.map(({ label }) => labelled(label))) })} />
      )}
      {obstacle && !needsColumns && !needed && (
        <div>
          <ProblemAlert error={obstacle} title={t('obstacle')} />
        </div>
      )}
      {problem && (
        <Alert color="yellow" flex="none" title={t(state === 'paused' ? 'halted' : 'waiting')}>
          <ProblemText error={problem} />
        </Alert>
      )}
      {needWebSize > 0 && (
        <Notice text={t('needWebSize', { count: needWebSize })}>
          {button(t('show'), () => onList('tooLarge'))}
          {button(t('useWebSize'), onWebSize)}
        </Notice>
      )}
      {(['damaged', 'svg', 'unread_sheets'] as const).map(
        (kind) =>
          view.heldBack[kind] > 0 && (
            <Notice key={kind} text={t(`held.${kind}`, { count: view.heldBack[kind] })}>
              {button(t('show'), () => onList(kind))}
            </Notice>
          ),
      )}
      {view.lackSizes > 0 && (
        <Notice text={t('lackSizes', { count: view.lackSizes })}>{button(t('show'), () => onList('lackSizes'))}</Notice>
      )}
      {unmatchedRows > 0 && (
        <Notice text={t('unmatched', { count: unmatchedRows })}>
          {button(t('show'), () => onList('unmatchedRows'))}
        </Notice>
      )}
      {notPlaced > 0 && (
        <Notice text={t('unplaced', { count: notPlaced })}>{button(t('show'), () => onList('notPlaced'))}</Notice>
      )}
      {parts && <Notice color="indigo" text={t('notStored', { parts })} />}
    </>
  );
}
