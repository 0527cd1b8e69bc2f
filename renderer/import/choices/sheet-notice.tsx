import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ImportView } from '../../../server/media/imports/progress.ts';
import { useFormats } from '../../i18n/format.ts';
import { Notice } from '../notices.tsx';
import { useChoiceStrings } from './strings.ts';
import type { Sheet } from './columns-dialog.tsx';

const NAMED_AT_MOST = 5;

interface SheetNoticeProps {
  view: ImportView;
  sheet: Sheet | undefined;
  onChange: (sheet: Sheet) => void;
  onMatch: () => void;
}

/** Asks about words that would otherwise go unused: a sheet among the files, or columns that are not understood. */
export function SheetNotice({ view, sheet, onChange, onMatch }: SheetNoticeProps): ReactNode {
  const t = useChoiceStrings();
  const formats = useFormats();
  if (!sheet) {
    return view.sheetsFound?.slice(0, NAMED_AT_MOST).map(({ path, name }) => (
      <Notice key={path} color="indigo" text={t('sheetFound', { name })}>
        <Button size="compact-xs" onClick={() => onChange({ path })}>
          {t('useSheet')}
        </Button>
      </Notice>
    ));
  }
  const lacksNames = view.obstacle?.code === 'sheet_without_file_column';
  const unused = sheet.columns ? [] : (view.sheet?.unusedColumns ?? []);
  if (!lacksNames && unused.length === 0) return null;
  return (
    <Notice
      color={lacksNames || view.obstacle?.code === 'sheet_columns_unknown' ? 'red' : 'yellow'}
      text={
        lacksNames ? t('needsColumns') : t('unusedColumns', { names: formats.list(unused.slice(0, NAMED_AT_MOST)) })
      }
    >
      <Button variant="default" size="compact-xs" onClick={onMatch}>
        {t('chooseColumns')}
      </Button>
    </Notice>
  );
}
