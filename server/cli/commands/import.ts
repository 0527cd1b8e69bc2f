import { type Command, Option } from 'commander';
import { writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Problem } from '../../common/problem.ts';
import { unknownName } from '../../common/input/suggest.ts';
import { MINUTE } from '../../common/time.ts';
import type { ImportChoices } from '../../media/imports/journal/choices.ts';
import { OPTIONAL_KINDS } from '../../media/imports/journal/held-back.ts';
import type { ImportView } from '../../media/imports/progress.ts';
import { action, type Outcome, type Session } from '../action.ts';
import { fieldText } from '../arguments.ts';
import { outcomeOf, statusLine } from '../text/import-text.ts';

const POLL_MILLISECONDS = 150;
/** How long the command waits for a site that is out of reach. */
const LONGEST_STALL = MINUTE;

interface Options {
  site: string;
  sheet?: string;
  encoding?: string;
  dryRun?: boolean;
  webSize?: ImportChoices['webSize'];
  keepLocation?: boolean;
  include?: ImportChoices['include'];
  panel?: string;
  field?: string;
  gallery?: string;
  order?: 'sheet' | 'time' | 'name';
  set?: Record<string, string>;
  report?: string;
  removeTwins?: boolean;
}

/** An option that means nothing without another is refused, not ignored. */
function requireCompanions({ sheet, gallery, encoding, panel, field, order, set }: Options): void {
  const needs: [given: unknown, option: string, has: unknown, companion: string][] = [
    [encoding, '--encoding', sheet, '--sheet'],
    [panel, '--panel', sheet ?? gallery, '--sheet or --gallery'],
    [field, '--field', sheet ?? gallery, '--sheet or --gallery'],
    [order, '--order', gallery, '--gallery'],
    [order === 'sheet', '--order sheet', sheet, '--sheet'],
    [set, '--set', gallery, '--gallery'],
  ];
  const [, option, , companion] = needs.find(([given, , has]) => given && !has) ?? [];
  if (option)
    throw new Problem('option_unused', `${option} does nothing without ${companion}. Add that, or leave it out.`);
}

function choicesOf({
  sheet,
  encoding,
  webSize,
  keepLocation,
  include,
  gallery,
  panel,
  field,
  order,
  set: values = {},
}: Options): Partial<ImportChoices> {
  if (gallery && !panel) throw new Problem('panel_not_named', 'Say with --panel which panel holds the gallery.');
  return {
    webSize,
    keepLocation,
    include,
    sheet: sheet ? { path: resolve(sheet), encoding, ...(gallery ? {} : { panel, field }) } : undefined,
    gallery: gallery && panel ? { title: gallery, panel, field, order, values } : undefined,
  };
}

/** Until it has finished or stopped, or its site has been out of reach for too long. */
async function follow({ api, progress }: Session, id: number): Promise<ImportView> {
  for (let fineAt = Date.now(); ; await sleep(POLL_MILLISECONDS)) {
    const view = await api.imports.get.query({ id });
    if (!view.problem) fineAt = Date.now();
    const isOver =
      view.state === 'draft'
        ? view.counts.unexamined === 0 || view.problem
        : view.state !== 'running' || Date.now() - fineAt > LONGEST_STALL;
    if (isOver) return view;
    progress(statusLine(view));
  }
}

/** Answers what went wrong. The import has happened by now, so its outcome must still be told. */
function saveReport(path: string, report: string): Promise<string | undefined> {
  return writeFile(path, report).then(
    () => undefined,
    (error: unknown) =>
      `The report could not be saved as ${path} (${codeOf(error)}). Check that its folder exists and that no other program has the file open.`,
  );
}

async function runImport(session: Session, folder: string, options: Options): Promise<Outcome> {
  const { api } = session;
  requireCompanions(options);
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
  const removal =
    options.removeTwins && view.state === 'finished' ? await api.imports.queueTwinRemoval.mutate({ id }) : undefined;
  const outcome = await outcomeOf(session, view, dryRun, removal);
  const unsaved = options.report && (await saveReport(options.report, await api.imports.report.query({ id })));
  if (dryRun) await api.imports.cancel.mutate({ id });
  return unsaved ? { ...outcome, text: `${outcome.text}\n${unsaved}`, failed: outcome.failed || unsaved } : outcome;
}

export function addImportCommand(program: Command): void {
  program
    .command('import <folder>')
    .description('upload the photos, videos and documents of a folder or zip file that the site does not have yet')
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
    .addOption(new Option('--include <kinds...>', 'files that are otherwise held back').choices(OPTIONAL_KINDS))
    .option('--gallery <title>', 'add the pictures to the record with this title, creating it if need be')
    .option('--panel <name>', 'the panel of the gallery, or of the records that the sheet names')
    .option('--field <name>', 'the field there, where more than one takes files')
    .addOption(new Option('--order <order>', 'of the gallery').choices(['sheet', 'time', 'name']))
    .option('--set <field=value...>', 'what else the panel requires of a new gallery', fieldText)
    .addOption(new Option('--remove-twins', 'queue the removal of files that arrived twice').conflicts('dryRun'))
    .option('--report <file>', 'save a CSV of what became of each file')
    .action(action({ needsPerson: (_folder: string, options: Options) => !options.dryRun }, runImport));
}
