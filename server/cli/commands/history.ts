import type { Command } from 'commander';
import type { UndoPreview, UndoStep } from '../../writes/undo/undo-selection.ts';
import { action } from '../action.ts';
import { selecting } from './approvals.ts';
import { selectionOf, wholeNumber } from '../arguments.ts';
import { oneLine } from '../output.ts';
import { allWrites, sendingOutcome, writeList } from '../text/write-text.ts';

const DEEDS: Record<UndoStep['deed'], string> = {
  revert: 'Takes back the edit of',
  trash: 'Moves to the trash',
  delete: 'Deletes',
  remake: 'Makes again, under a new id',
  remove_file: 'Deletes the file, keeping a copy',
  upload: 'Uploads again, under a new id',
  ask: 'Asks a person before deleting',
};

function skippedLines({ skipped }: Pick<UndoPreview, 'skipped'>): string[] {
  return skipped.map(({ writeId, position, title }) => `${writeId}.${position} cannot be undone: ${oneLine(title)}`);
}

export function addHistoryCommands(program: Command): void {
  const history = program.command('history').description('see and undo what reached the sites');

  history
    .command('list')
    .description('list the applied writes, newest first')
    .option('--limit <number>', 'only the newest', wholeNumber)
    .action(
      action({}, async ({ api }, { limit: most }: { limit?: number }) => {
        const writes = await allWrites<[number, number]>(
          (cursor, limit) => api.history.list.query({ cursor, limit }),
          most,
        );
        return { json: writes, text: writeList(writes, (write) => write.appliedAt, 'Nothing has been applied yet.') };
      }),
    );

  type UndoOptions = { run?: number; dryRun?: boolean };
  selecting(history, 'undo', 'take applied writes back, keeping later edits')
    .option('--dry-run', 'only say what it would do')
    .action(
      action(
        { needsPerson: (...[, { dryRun }]) => !dryRun },
        async ({ api }, ids: string[], { run, dryRun }: UndoOptions) => {
          const chosen = await selectionOf(api, ids, run);
          if (dryRun) {
            const preview = await api.history.previewUndo.query(chosen);
            const steps = preview.steps.map(({ deed, title }) => `${DEEDS[deed]}: ${oneLine(title)}`);
            return { json: preview, text: [...steps, ...skippedLines(preview)].join('\n') };
          }
          const undone = await api.history.undo.mutate(chosen);
          const outcome = sendingOutcome(undone);
          const left = skippedLines(undone);
          return { ...outcome, text: [outcome.text, ...left].join('\n'), failed: outcome.failed ?? left[0] };
        },
      ),
    );
}
