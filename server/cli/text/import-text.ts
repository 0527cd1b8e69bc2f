import { OPTIONAL_KINDS } from '../../media/imports/journal/held-back.ts';
import type { FileView, ImportView } from '../../media/imports/progress.ts';
import type { TwinRemoval } from '../../media/imports/run/twins.ts';
import type { Outcome, Session } from '../action.ts';
import { table } from '../output.ts';

const WAITS = {
  other_import: 'Waiting for another import to this site',
  answer: 'The site did not answer an upload; looking for the file there',
  comparing: 'Comparing with the files that the site has',
};

export function statusLine({ counts, bytes, secondsLeft, problem, waitsFor }: ImportView): string {
  if (waitsFor) return WAITS[waitsFor];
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
  const unusedColumns = view.sheet?.unusedColumns ?? [];
  const { article, link } = view.gallery ?? {};
  const { duplicates, skipped, failed } = counts;
  const imported = dryRun ? counts.new : counts.imported;
  const isComplete = dryRun ? counts.unexamined === 0 : state === 'finished';
  const stopped = isComplete
    ? undefined
    : `${problem?.error ?? `The import was ${state}.`} Run the same command to go on.`;
  const lines = [
    table([
      ...files.flatMap((file) =>
        file.problem && !['system_file', 'sidecar', 'live_clip'].includes(file.problem.code)
          ? [[file.status, file.name, file.problem.error]]
          : [],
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
    ...OPTIONAL_KINDS.filter((kind) => view.heldBack[kind] > 0).map(
      (kind) => `Held back: ${view.heldBack[kind]} (${kind}). To import those too, add --include ${kind}.`,
    ),
    !view.sheet && view.sheetsFound?.[0] && `To use its captions, add --sheet "${view.sheetsFound[0].path}".`,
    dryRun &&
      files.some((file) => file.status === 'duplicate' && !file.sameAs && file.hasGivenWords) &&
      'Where the site has a file under other words, the new ones would wait for your approval.',
    view.captionsToConfirm > 0 &&
      `New words for files that the site already has wait for you: paneldesk approvals show ${view.captionWriteId}`,
    article && `The gallery is in "${article.title}"${article.isDraft ? ', which is a draft' : ''}. ${link ?? ''}`,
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
    gallery: article && { ...article, link },
    captionWriteId: view.captionWriteId,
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
