import { Problem, SiteUnavailable } from '../../common/problem.ts';
import type { Connection } from '../../sites/registry/connection.ts';
import { checkedFields } from '../../writes/plan/field-input.ts';
import { withPath } from '../prepare/faults.ts';
import { matchRows } from '../sheet/match-rows.ts';
import type { ImportChoices } from './choices.ts';
import type { Journal } from './journal.ts';
import type { ImportParts } from './parts.ts';
import { sheetPlacements } from './placing.ts';
import { findTarget, newGalleryValues, recordTitled } from './targets.ts';

/** What can be seen now to be wrong with a place. One that cannot be looked at yet is tried when its turn comes. */
function faultOf(check: Promise<unknown>): Promise<Problem | undefined> {
  return check.then(
    () => undefined,
    (error: unknown) => {
      if (!(error instanceof Problem)) throw error;
      return error instanceof SiteUnavailable || error.code === 'schema_not_cached' ? undefined : error;
    },
  );
}

async function checkGallery(connection: Connection, gallery: NonNullable<ImportChoices['gallery']>): Promise<void> {
  const target = await findTarget(connection, gallery, { galleryOnly: true });
  const id = gallery.id ?? (await recordTitled(connection, target.panel, gallery.title as string));
  if (id === undefined) checkedFields(target.panel.schema, newGalleryValues(target, gallery), false);
}

/** Reads the sheet and checks the places, so that the preview can say what will not work. */
export async function applyChoices(
  parts: Pick<ImportParts, 'sites' | 'preparer' | 'store'>,
  journal: Journal,
  choices: ImportChoices,
): Promise<void> {
  const connection = parts.sites.get(journal.read().siteId);
  const read =
    choices.sheet && (await parts.preparer.workers.run('sheet', choices.sheet).catch((error: Problem) => error));
  const sheet = read instanceof Problem ? undefined : read;
  let obstacle = read instanceof Problem ? read : undefined;
  if (obstacle?.code.startsWith('file_')) obstacle = withPath(obstacle, choices.sheet?.path ?? '');
  if (sheet && sheet.columns.file === undefined) {
    const headings = sheet.headings.join(', ').slice(0, 300);
    obstacle = new Problem(
      'sheet_without_file_column',
      `No column of the sheet (${headings}) is known to hold the files' names. Head that column "File name" or "שם קובץ".`,
      { headings },
    );
  }
  obstacle ??= choices.gallery && (await faultOf(checkGallery(connection, choices.gallery)));

  const files = [...journal.files.each()].filter((file) => file.status !== 'skipped');
  const { matched, unmatched } = matchRows(sheet?.rows ?? [], files);
  const placements = sheetPlacements(
    choices,
    [...matched].map(([file, rows]) => ({ ...file, rows })),
  );
  const faults = new Map<string, Problem | undefined>();
  for (const { panel, field } of placements) {
    const key = `${panel}\n${field}`;
    if (!faults.has(key)) faults.set(key, await faultOf(findTarget(connection, { panel, field })));
  }
  parts.store.transaction(() => {
    for (const file of files)
      if (file.rows || matched.has(file)) journal.files.change(file.id, { rows: matched.get(file) });
    journal.notes.clear('unmatched_row', 'not_placed');
    for (const note of unmatched) journal.notes.add('unmatched_row', note);
    for (const { panel, field, note } of placements) {
      const problem = faults.get(`${panel}\n${field}`)?.toJSON();
      if (problem) journal.notes.add('not_placed', { ...note, problem });
    }
    const { rows = [], ...summary } = sheet ?? {};
    journal.update({
      choices,
      obstacle: obstacle?.toJSON(),
      sheet: sheet && { ...(summary as typeof sheet), rowCount: rows.length },
    });
  });
}
