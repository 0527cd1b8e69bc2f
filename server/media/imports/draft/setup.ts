import { realpath } from 'node:fs/promises';
import { Problem, SiteUnavailable } from '../../../common/problem.ts';
import type { RecordId } from '../../../sites/contract/panel.ts';
import { sameValue } from '../../../sites/contract/values.ts';
import type { Connection } from '../../../sites/registry/connection.ts';
import { checkedFields } from '../../../writes/plan/field-input.ts';
import type { Planner } from '../../../writes/plan/planner.ts';
import { withPath } from '../../prepare/faults.ts';
import type { Preparer } from '../../preparer.ts';
import type { Sheet } from '../../sheet/read-sheet.ts';
import { matchRows } from '../../sheet/match-rows.ts';
import type { ImportChoices } from '../journal/choices.ts';
import type { ImportFile } from '../journal/file-list.ts';
import { AWAITING_WORD, HELD_BACK } from '../journal/held-back.ts';
import type { Journal } from '../journal/journal.ts';
import type { MediaServices } from '../parts.ts';
import { presentValue, sheetPlacements } from '../placing/placing.ts';
import { findTarget, newGalleryValues, recordTitled, type Target } from '../placing/targets.ts';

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

/** Plans a change of the record and drops it, so that what would refuse the gallery does so before any upload. */
async function rehearse(planner: Planner, target: Target, id: RecordId): Promise<void> {
  const { panel, field } = target;
  const present = await presentValue(planner, target, id);
  if (typeof present !== 'string' || field.type !== 'html') return;
  try {
    await planner.update(panel.address, id, { [field.name]: `${present}\n` }, { origin: 'edited' });
  } catch (error) {
    if (!(error instanceof Problem) || error.code !== 'not_shown') throw error;
    const { title } = (await planner.view(panel, id)).record;
    throw new Problem(
      'gallery_not_shown',
      `A page builder draws "${title}", so visitors would not see a gallery in its text. Pick another article, or import without a gallery and add the pictures in the builder.`,
      { title },
    );
  }
}

async function checkGallery(
  { writes }: Pick<MediaServices, 'writes'>,
  connection: Connection,
  gallery: NonNullable<ImportChoices['gallery']>,
): Promise<void> {
  const target = await findTarget(connection, gallery, { galleryOnly: true });
  const id = gallery.id ?? (await recordTitled(connection, target.panel, gallery.title as string));
  const { schema } = target.panel;
  if (id === undefined) return void checkedFields(schema, newGalleryValues(target, gallery), false);
  await rehearse(writes.planner(connection), target, id);
  const asked = Object.entries(checkedFields(schema, gallery.values ?? {}, false));
  const record = asked.length > 0 ? (await connection.read(target.panel, [id])).get(String(id)) : undefined;
  // The same command may be repeated, and then finds the record that it made.
  const names = asked
    .filter(([name, value]) => record && name in record.values && !sameValue(record.values[name], value))
    .map(([name]) => name)
    .join(', ');
  if (!names) return;
  throw new Problem(
    'gallery_exists',
    `"${record?.title}" exists already, and an import changes only its gallery, not: ${names}. Leave those out, or give another title.`,
    { title: record?.title, names },
  );
}

/** A sheet of which nothing would be used, since it is not known what its columns hold. */
function sheetFault({ headings, columns, unusedColumns }: Sheet, isMatched: boolean): Problem | undefined {
  const named = headings.join(', ').slice(0, 300);
  if (columns.file === undefined) {
    return new Problem(
      'sheet_without_file_column',
      `No column of the sheet (${named}) is known to hold the files' names. Head that column "File name" or "שם קובץ".`,
      { headings: named },
    );
  }
  if (isMatched || Object.keys(columns).length > 1 || unusedColumns.length === 0) return undefined;
  const names = unusedColumns.join(', ').slice(0, 300);
  return new Problem(
    'sheet_columns_unknown',
    `It is not known what these columns of the sheet hold: ${names}. Give it a first row of headings such as "File name", "Caption", "Alt text" and "Credit".`,
    { names },
  );
}

/** Holds back the files of the kinds that are not asked for, and the sheet itself, and lets the others go. */
async function applyInclusion(journal: Journal, { include = [], sheet }: ImportChoices): Promise<ImportFile[]> {
  const sheetPath = sheet && (await realpath(sheet.path).catch(() => undefined));
  for (const { id, path, status, heldAs: own, isWanted, problem } of journal.files.each()) {
    const heldAs = path === sheetPath ? 'caption_sheet' : own;
    if (!heldAs || isWanted || problem?.code === 'left_out' || journal.read().state !== 'draft') continue;
    const isHeld = !include.some((kind) => kind === heldAs);
    if (isHeld === (status === 'skipped')) continue;
    const held = { status: 'skipped', problem: HELD_BACK[heldAs].toJSON(), heldAs, twin: undefined } as const;
    journal.files.change(id, isHeld ? held : { status: 'waiting', problem: undefined });
  }
  return [...journal.files.each()];
}

/** Reads the sheet and checks the places, so that the preview can say what will not work. */
export async function applyChoices(
  parts: Pick<MediaServices, 'sites' | 'store' | 'writes'> & { preparer: Preparer },
  journal: Journal,
  choices: ImportChoices,
): Promise<void> {
  const connection = parts.sites.get(journal.read().siteId);
  const all = await applyInclusion(journal, choices);
  // A picture that is held back keeps its row, since it may yet be included.
  const files = all.filter(
    ({ status, problem }) => status !== 'skipped' || AWAITING_WORD.includes(problem?.code ?? ''),
  );
  const names = files.map(({ name }) => name);
  const read =
    choices.sheet &&
    (await parts.preparer.workers.run('sheet', { ...choices.sheet, names }).catch((error: Problem) => error));
  const sheet = read instanceof Problem ? undefined : read;
  let obstacle = read instanceof Problem ? read : undefined;
  if (obstacle?.code.startsWith('file_')) obstacle = withPath(obstacle, choices.sheet?.path ?? '');
  obstacle ??= sheet && sheetFault(sheet, choices.sheet?.columns !== undefined);
  obstacle ??= choices.gallery && (await faultOf(checkGallery(parts, connection, choices.gallery)));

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
      sheetsFound: all.filter(({ heldAs }) => heldAs === 'caption_sheet').map(({ path, name }) => ({ path, name })),
      hasLiveClips: all.some(({ heldAs }) => heldAs === 'live_clips'),
      obstacle: obstacle?.toJSON(),
      sheet: sheet && { ...(summary as typeof sheet), rowCount: rows.length },
    });
  });
}
