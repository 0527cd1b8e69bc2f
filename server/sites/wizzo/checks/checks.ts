import type { CheckResult } from '../../../common/checklist.ts';
import { Problem, toProblem } from '../../../common/problem.ts';
import type { MediaStore } from '../../contract/media-store.ts';
import type { Panel } from '../../contract/panel.ts';
import { WizzoChecklist } from './checklist.ts';
import type { Gateway } from '../gateway.ts';
import { ID_COLUMN, wrongGuess } from '../guesses.ts';
import { storageTable } from '../media/storage.ts';
import { ifOffered } from '../outcomes.ts';
import { agreement, findMainTable } from '../records/record-table.ts';
import { newestFirst, type Row } from '../records/rows.ts';
import { notesOf, readSchema, undescribed } from '../schema/schema.ts';
import { holdsText } from '../sql/site-sql.ts';

const MAX_TRIED_PANELS = 8;

/** Tests the guesses that both ways in share. `described` are panels that can be described without making a record. */
export async function checkSite(gateway: Gateway, media: MediaStore, described: Panel[]): Promise<CheckResult[]> {
  const checks = new WizzoChecklist();
  await gateway.check(checks);
  const panels = await checks.guess('panel_list', 'failed', () => gateway.listPanels());
  const candidates = [...described, ...(panels ?? []).map(({ name }) => undescribed(name))];
  const samples = await checks.guess('row_list', 'failed', () =>
    sampleRows(gateway, candidates.slice(0, MAX_TRIED_PANELS)),
  );
  const [sample] = samples ?? [];
  if (!samples || !sample) return checks.results;

  await checks.guess('id_filter', 'warning', async () => {
    const { rows, warning } = await gateway.listRows(sample.panel, newestFirst({ [ID_COLUMN]: String(sample.row.id) }));
    if (warning) throw wrongGuess('id_filter', 'the panel ignores that filter, so reading a record takes longer');
    if (!rows.some((row) => row.id === sample.row.id)) throw wrongGuess('id_filter', 'a listed row was not found');
  });
  const known = described[0];
  if (known) {
    await checks.guess('form_shape', 'failed', async () =>
      readSchema(known.address, await gateway.describe(known.address, true), []),
    );
  }
  await checks.guess('media_list', 'warning', () => media.search({ limit: 1 }));
  const readsSql = await checks.run('wizzo_exact_reads', 'Whole records can be read', 'warning', async () => {
    if (await ifOffered(gateway.sql.select('SELECT 1 AS one'))) return true;
    throw new Problem(
      'no_exact_reads',
      "This token may not use db_query, so Paneldesk sees only what the panels' tables show: it cannot edit part of a text, and cannot check or undo most changes. Ask for a token with db_query.",
    );
  });
  if (readsSql) {
    await checks.guess('record_table', 'warning', () => confirmSomeTable(gateway, samples));
    await checks.guess('storage_table', 'warning', async () => {
      if (!(await storageTable(gateway.sql)))
        throw wrongGuess('storage_table', 'it was not found, so the library shows only part of the files');
    });
  }
  return checks.results;
}

/** One row of each panel that this admin may open and that has any. */
async function sampleRows(gateway: Gateway, panels: Panel[]): Promise<{ panel: Panel; row: Row }[]> {
  const pages = await Promise.allSettled(panels.map((panel) => gateway.listRows(panel, newestFirst())));
  const failures = pages.flatMap((page) => (page.status === 'rejected' ? [toProblem(page.reason)] : []));
  const [failure] = failures;
  if (failure && failures.length === pages.length)
    throw failures.find(({ code }) => code === 'wizzo_guess_failed') ?? failure;
  return pages.flatMap((page, at) => {
    const [panel, row] = [panels[at], page.status === 'fulfilled' ? page.value.rows.at(-1) : undefined];
    return panel && row ? [{ panel, row }] : [];
  });
}

async function confirmSomeTable({ sql }: Gateway, samples: { panel: Panel; row: Row }[]): Promise<void> {
  for (const { panel, row } of samples) {
    const table = await findMainTable(sql, panel.address, notesOf(panel).statedTable);
    if (!table || typeof row.id !== 'number') continue;
    const columns = table.columns.filter((column) => holdsText(column) && column.name in row.cells);
    const stored = (await sql.readRows(table, columns, [row.id])).get(row.id);
    if (stored && agreement(row, stored, columns).same > 0) return;
  }
  const names = [...new Set(samples.map(({ panel }) => panel.address.panel))].join(', ');
  throw wrongGuess('record_table', `no table holds what ${names} list, so their records cannot be read whole`);
}
