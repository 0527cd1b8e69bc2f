import { toCsv } from '../../common/csv.ts';
import { captionOf, type ImportFile } from './file-list.ts';
import type { Journal } from './journal.ts';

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

function fileRow(file: ImportFile): unknown[] {
  const { title, description, alt, tags, copyright } = captionOf(file);
  const result = ['waiting', 'prepared', 'new'].includes(file.status) ? 'not sent' : file.status;
  const repeats = file.twin ? `The same as ${file.twin.name}.` : 'The site has it already.';
  return [
    file.name,
    result,
    file.status === 'duplicate' ? repeats : file.problem?.error,
    file.storageId,
    file.prepared?.file.name,
    file.prepared?.adjustments.join(', ').replaceAll('_', ' '),
    title,
    description,
    alt,
    tags?.join(', '),
    copyright,
    file.notStored?.join(', '),
    file.rows?.[0]?.row,
  ];
}

export function reportOf(journal: Journal): Promise<string> {
  const notes = (['unmatched_row', 'not_placed', 'suspected_twin'] as const).flatMap((kind) =>
    journal.notes.list(kind).map(({ file, place, problem, row, storageId }) => {
      const cells = [file ?? place, NOTE_RESULTS[kind], problem?.error, storageId];
      return [...cells, ...Array<undefined>(HEADINGS.length - cells.length - 1), row];
    }),
  );
  const rows = [HEADINGS, ...journal.files.each().map(fileRow), ...notes];
  return toCsv(rows);
}
