import { Button } from '@mantine/core';
import IconDownload from '@tabler/icons-react/icons/IconDownload';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { FileView, ImportView } from '../../server/media/imports/progress.ts';
import { client } from '../api/client.ts';
import { type CsvRows, ROWS_AT_ONCE, saveCsv } from '../components/saving/save-csv.ts';
import { withoutIsolates } from '../i18n/direction.ts';
import { useLanguage } from '../i18n/language.ts';
import { problemText } from '../i18n/problem-text.ts';
import { CAPTION_PARTS, wordsIn } from '../library/caption.ts';
import { useLibraryStrings } from '../library/strings.ts';
import { useFileWords } from './file-words.ts';
import { useFileStrings } from './file-strings.ts';
import { useImportStrings } from './strings.ts';

export function ReportButton({ view: { id, title, state } }: { view: ImportView }): ReactNode {
  const t = useFileStrings();
  const importWords = useImportStrings();
  const words = useLibraryStrings();
  const language = useLanguage();
  const wordsOf = useFileWords(state === 'undone');

  const headings = [
    ...(['part.file', 'result', 'reason', 'sheetRow'] as const).map((key) => t(key)),
    words('id'),
    t('uploadName'),
    t('adjustments'),
    ...CAPTION_PARTS.map((part) => words(`part.${part}`)),
    t('notStoredParts'),
  ];
  function rowOf(file: FileView): CsvRows[number] {
    const { status, reason, adjustments } = wordsOf(file);
    return [
      file.name,
      file.status === 'new' ? t('status.waiting') : status,
      withoutIsolates(reason),
      file.sheetRow,
      file.storageId,
      file.uploadName,
      adjustments,
      ...CAPTION_PARTS.map((part) => wordsIn(file.caption, part)),
      file.notStored?.map((part) => words(`part.${part}`)).join(', '),
    ];
  }
  async function* parts(): AsyncGenerator<CsvRows> {
    yield [headings];
    let cursor: number | undefined;
    do {
      const { files, nextCursor } = await client.imports.files.query({ id, cursor, limit: ROWS_AT_ONCE });
      yield files.map(rowOf);
      cursor = nextCursor;
    } while (cursor);
    const notes = await client.imports.notes.query({ id });
    for (const list of ['unmatchedRows', 'notPlaced', 'suspectedTwins'] as const) {
      yield notes[list].map(({ file, place, problem, row, storageId }) => {
        const reason = problem && withoutIsolates(problemText(problem, language).text);
        const cells = [file ?? place, t(`list.${list}`), reason, row, storageId];
        return headings.map((_, at) => cells[at]);
      });
    }
  }
  const saving = useMutation({ mutationFn: () => saveCsv(`${title} - ${importWords('title')}`, parts()) });
  return (
    <Button
      variant="default"
      leftSection={<IconDownload size={16} />}
      loading={saving.isPending}
      onClick={() => saving.mutate()}
    >
      {t('report')}
    </Button>
  );
}
