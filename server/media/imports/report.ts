import { toCsv } from '../../common/csv.ts';
import type { Journal } from './journal/journal.ts';
import type { FileView, Progress } from './progress.ts';

const HEADINGS = [
  'File name',
  'Result',
  'Reason',
  'Storage id',
  'Uploaded as',
  'Changes',
  'Title',
  'Description',
  'Alt text',
  'Tags',
  'Copyright',
  'Not stored on the site',
  'Sheet row',
];
const NOTE_RESULTS = {
  unmatched_row: 'row not matched',
  not_placed: 'not attached',
  suspected_twin: 'suspected twin',
} as const;

function fileRow(file: FileView): unknown[] {
  const { title, description, alt, tags, copyright } = file.caption;
  const result = ['waiting', 'prepared', 'new'].includes(file.status) ? 'not sent' : file.status;
  const undone = file.undo && { undone: 'removed', restored: result }[file.undo as string];
  const repeats = file.sameAs ? `The same as ${file.sameAs}.` : 'The site has it already.';
  const confirming = file.awaitsConfirming ? ' Its new words wait among the approvals.' : '';
  return [
    file.name,
    file.undo ? (undone ?? 'still on the site') : result,
    file.status === 'duplicate' ? repeats + confirming : file.problem?.error,
    file.storageId,
    file.uploadName,
    file.adjustments.join(', ').replaceAll('_', ' '),
    title,
    description,
    alt,
    tags?.join(', '),
    copyright,
    file.notStored?.join(', '),
    file.sheetRow,
  ];
}

export function reportOf(journal: Journal, progress: Progress): Promise<string> {
  const notes = (['unmatched_row', 'not_placed', 'suspected_twin'] as const).flatMap((kind) =>
    journal.notes.list(kind).map(({ file, place, problem, row, storageId }) => {
      const cells = [file ?? place, NOTE_RESULTS[kind], problem?.error, storageId];
      return [...cells, ...Array<undefined>(HEADINGS.length - cells.length - 1), row];
    }),
  );
  const rows = [HEADINGS, ...journal.files.each().map((file) => fileRow(progress.file(journal, file))), ...notes];
  return toCsv(rows);
}
