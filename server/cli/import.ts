import { type Command, Option } from 'commander';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '../common/problem.ts';
import { unknownName } from '../common/suggest.ts';
import { MINUTE } from '../common/time.ts';
import type { ImportChoices } from '../media/imports/choices.ts';
import type { FileView, ImportView } from '../media/imports/progress.ts';
import { action, type Outcome, type Session } from './action.ts';
import { table } from './output.ts';

const POLL_MILLISECONDS = 150;
/** How long the command waits for a site that is out of reach. */
const PATIENCE = MINUTE;

interface Options {
  site: string;
  sheet?: string;
  encoding?: string;
  dryRun?: boolean;
  webSize?: ImportChoices['webSize'];
  keepLocation?: boolean;
  panel?: string;
  field?: string;
  gallery?: string;
  order?: 'sheet' | 'time' | 'name';
  set?: string[];
  report?: string;
}

function choicesOf({
  sheet,
  encoding,
  webSize,
  keepLocation,
  gallery,
  panel,
  field,
  order,
  set = [],
}: Options): Partial<ImportChoices> {
  if (gallery && !panel) throw new Problem('panel_not_named', 'Say with --panel which panel holds the gallery.');
  const values = Object.fromEntries(
    set.map((pair) => [pair.split('=')[0], pair.slice(pair.indexOf('=') + 1)]),
  ) as Record<string, string>;
  return {
    webSize,
    keepLocation,
    sheet: sheet ? { path: resolve(sheet), encoding, ...(gallery ? {} : { panel, field }) } : undefined,
    gallery: gallery && panel ? { title: gallery, panel, field, order, values } : undefined,
  };
}

function statusLine({ counts, bytes, secondsLeft, problem }: ImportView): string {
  if (problem) return `Waiting for the site: ${problem.error}`;
  const done = counts.total - counts.unexamined - counts.new - counts.sending;
  const [sent, total] = [bytes.sent, bytes.total].map((size) => (size / 2 ** 20).toFixed(1));
  const left =
    secondsLeft === null
      ? ''
      : `, about ${secondsLeft < 90 ? `${secondsLeft} s` : `${Math.round(secondsLeft / 60)} min`} left`;
  return `${done} of ${counts.total} files, ${sent} of ${total} MB${left}`;
}

/** Until it has finished or stopped, or its site has been out of reach for too long. */
async function follow({ api, progress }: Session, id: number): Promise<ImportView> {
  for (let fineAt = Date.now(); ; await sleep(POLL_MILLISECONDS)) {
    const view = await api.imports.get.query({ id });
    if (!view.problem) fineAt = Date.now();
    const isOver =
      view.state === 'draft'
        ? view.counts.unexamined === 0 || view.problem
        : view.state !== 'running' || Date.now() - fineAt > PATIENCE;
    if (isOver) return view;
    progress(statusLine(view));
  }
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

async function outcomeOf(session: Session, view: ImportView, dryRun: boolean): Promise<Outcome> {
  const { counts, state, problem, captionPartsNotStored } = view;
  const files = await allFiles(session, view.id);
  const { unmatchedRows, notPlaced } = await session.api.imports.notes.query({ id: view.id });
  const withoutRow = view.sheet
    ? files.filter((file) => !file.sheetRow && file.status !== 'skipped').map(({ name }) => name)
    : [];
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
      ...unmatchedRows.map((note) => ['sheet', note.file ?? '', note.problem?.error ?? '']),
      ...withoutRow.map((name) => ['sheet', name, 'No row of the sheet names it.']),
      ...notPlaced.map((note) => ['not attached', note.place ?? '', note.problem?.error ?? '']),
    ]),
    captionPartsNotStored.length > 0 &&
      `The site cannot store: ${captionPartsNotStored.join(', ')}. They stay searchable in Paneldesk.`,
    `${dryRun ? 'Would import' : 'Imported'} ${imported}; duplicates ${duplicates}, skipped ${skipped}, failed ${failed}.`,
    view.writeId && `To take it back: paneldesk history undo ${view.writeId}`,
    stopped,
  ];
  const details = {
    unmatchedRows,
    filesWithoutRow: withoutRow,
    notPlaced,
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

async function runImport(session: Session, folder: string, options: Options): Promise<Outcome> {
  const { api } = session;
  const dryRun = options.dryRun ?? false;
  const sites = await api.sites.list.query();
  const siteId = sites.find(({ name }) => name.toLowerCase() === options.site.toLowerCase())?.id;
  if (siteId === undefined)
    throw unknownName(
      'site',
      options.site,
      sites.map(({ name }) => name),
    );
  const { id, state, obstacle } = await api.imports.create.mutate({
    siteId,
    paths: [resolve(folder)],
    choices: choicesOf(options),
    resume: !dryRun,
  });
  if (obstacle) {
    if (state === 'draft') await api.imports.cancel.mutate({ id });
    throw Problem.from(obstacle);
  }
  if (!dryRun) await (state === 'draft' ? api.imports.start : api.imports.retry).mutate({ id });
  // Otherwise whichever Paneldesk ran next would go on with an import that the person meant to stop.
  const pause = (): void => void api.imports.pause.mutate({ id }).catch(() => process.exit(1));
  process.on('SIGINT', pause);
  const view = await follow(session, id).finally(() => process.off('SIGINT', pause));
  const outcome = await outcomeOf(session, view, dryRun);
  if (options.report) await writeFile(options.report, await api.imports.report.query({ id }));
  if (dryRun) await api.imports.cancel.mutate({ id });
  return outcome;
}

export function addImportCommand(program: Command): void {
  program
    .command('import <folder>')
    .description('upload the photos, videos and PDFs of a folder that the site does not have yet')
    .requiredOption('--site <name>', 'the site to upload to')
    .option('--sheet <file>', 'a CSV or XLSX file of captions')
    .option('--encoding <name>', 'of a CSV that is not in Unicode, such as windows-1255')
    .option('--dry-run', 'say what would happen, and upload nothing')
    .addOption(
      new Option('--web-size [which]', 'shrink all large pictures, or only those over the site’s limit')
        .choices(['all', 'oversized'])
        .preset('all'),
    )
    .option('--keep-location', 'leave GPS and place names in the files')
    .option('--gallery <title>', 'add the pictures to the record with this title, creating it if need be')
    .option('--panel <name>', 'the panel of the gallery, or of the records that the sheet names')
    .option('--field <name>', 'the field there, where more than one takes files')
    .addOption(new Option('--order <order>', 'of the gallery').choices(['sheet', 'time', 'name']))
    .option('--set <field=value...>', 'what else the panel requires of a new gallery')
    .option('--report <file>', 'save a CSV of what became of each file')
    .action(action({ needsPerson: (_folder: string, options: Options) => !options.dryRun }, runImport));
}
