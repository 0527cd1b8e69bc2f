import type { FileView, ImportView } from '../media/imports/progress.ts';
import type { TwinRemoval } from '../media/imports/twins.ts';
import type { Outcome, Session } from './action.ts';
import { table } from './output.ts';

export function statusLine({ counts, bytes, secondsLeft, problem }: ImportView): string {
  if (problem) return `Waiting for the site: ${problem.error}`;
  const done = counts.total - counts.unexamined - counts.new - counts.sending;
  const [sent, total] = [bytes.sent, bytes.total].map((size) => (size / 2 ** 20).toFixed(1));
  const left =
    secondsLeft === null
      ? ''
      : `, about ${secondsLeft < 90 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`} left`;
  return `${done} of ${counts.total} files, ${sent} of ${total} MB${left}`;
}

async function allFiles({ api }: Session, id: number): Promise<FileView[]> {
  const files: FileView[] = [];
  let cursor: number | undefined;
  do {
    const page = await api.imports.files.query({ id, cursor, limit: 1000 });
    files.push(...page.files);
    cursor = page.nextCursor;
  } while (cursor);
  return files;
}

function twinAdvice(removal: TwinRemoval | undefined): string {
  if (!removal) return 'To queue the removal of the twins, run the same command with --remove-twins.';
  const { writeId, inUse } = removal;
  return [
    writeId && `The removal of the twins waits for you: paneldesk approvals show ${writeId}`,
    inUse.length > 0 && `In use, and so left on the site: ${inUse.join(', ')}.`,
  ]
    .filter(Boolean)
    .join('\n');
}

export async function outcomeOf(
  session: Session,
  view: ImportView,
  dryRun: boolean,
  removal?: TwinRemoval,
): Promise<Outcome> {
  const { counts, state, problem, captionPartsNotStored } = view;
  const files = await allFiles(session, view.id);
  const { unmatchedRows, notPlaced, suspectedTwins } = await session.api.imports.notes.query({ id: view.id });
  const withoutRow = view.sheet
    ? files.filter((file) => !file.sheetRow && file.status !== 'skipped').map(({ name }) => name)
    : [];
  const used = new Set(Object.values(view.sheet?.columns ?? {}));
  const unusedColumns = view.sheet?.headings.filter((heading, at) => heading && !used.has(at)) ?? [];
  const { duplicates, skipped, failed } = counts;
  const imported = dryRun ? counts.new : counts.imported;
  const isComplete = dryRun ? counts.unexamined === 0 : state === 'finished';
  const stopped = isComplete
    ? undefined
    : `${problem?.error ?? `The import was ${state}.`} Run the same command to go on.`;
  const lines = [
    table([
      ...files.flatMap((file) =>
        file.problem && file.problem.code !== 'system_file' ? [[file.status, file.name, file.problem.error]] : [],
      ),
      ...files
        .filter(({ adjustments }) => adjustments.includes('unclear_text_left_out'))
        .map(({ name }) => [
          'caption',
          name,
          'Some words inside it are in an unknown encoding, and were left out. Give them in a sheet.',
        ]),
      ...unmatchedRows.map((note) => ['sheet', note.file ?? '', note.problem?.error ?? '']),
      ...withoutRow.map((name) => ['sheet', name, 'No row of the sheet names it.']),
      ...notPlaced.map((note) => ['not attached', note.place ?? '', note.problem?.error ?? '']),
      ...suspectedTwins.map((note) => ['suspected twin', note.file ?? '', note.problem?.error ?? '']),
    ]),
    suspectedTwins.length > 0 && twinAdvice(removal),
    view.needWebSize > 0 &&
      'To shrink the pictures that are too large, run the same command with --web-size oversized.',
    unusedColumns.length > 0 && `Columns of the sheet that are not used: ${unusedColumns.join(', ')}.`,
    files.some((file) => file.status === 'duplicate' && !file.sameAs && file.sheetRow) &&
      'Files that the site already has keep the captions that they have there.',
    captionPartsNotStored.length > 0 &&
      `The site cannot store: ${captionPartsNotStored.join(', ')}. They stay searchable in Paneldesk.`,
    `${dryRun ? 'Would import' : 'Imported'} ${imported}; duplicates ${duplicates}, skipped ${skipped}, failed ${failed}.`,
    view.writeId && `To take it back: paneldesk history undo ${view.writeId}`,
    stopped,
  ];
  const details = {
    unmatchedRows,
    filesWithoutRow: withoutRow,
    unusedColumns,
    notPlaced,
    suspectedTwins,
    twinRemoval: removal,
    captionPartsNotStored,
    writeId: view.writeId,
  };
  const listed = files.map(({ id: _id, problem: fault, ...file }) => ({
    ...file,
    reason: fault?.error,
    code: fault?.code,
  }));
  return {
    json: { imported, duplicates, skipped, failed, dryRun, ...details, files: listed },
    text: lines.filter(Boolean).join('\n'),
    failed:
      stopped ??
      (!dryRun &&
        failed + notPlaced.length > 0 &&
        `${failed} files failed and ${notPlaced.length} attachments were not made; the rest is on the site.`),
  };
}
