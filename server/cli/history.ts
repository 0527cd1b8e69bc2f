import type { Command } from 'commander';
import { action } from './action.ts';
import { selecting } from './approvals.ts';
import { selectionOf, wholeNumber } from './arguments.ts';
import { oneLine } from './output.ts';
import { allWrites, sendingOutcome, writeList } from './write-text.ts';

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

  selecting(history, 'undo', 'take applied writes back, unless their fields have changed since').action(
    action({ needsPerson: true }, async ({ api }, ids: string[], { run }: { run?: number }) => {
      const undone = await api.history.undo.mutate(await selectionOf(api, ids, run));
      const outcome = sendingOutcome(undone);
      const left = undone.skipped.map(
        ({ writeId, position, title }) => `${writeId}.${position} cannot be undone: ${oneLine(title)}`,
      );
      return { ...outcome, text: [outcome.text, ...left].join('\n'), failed: outcome.failed ?? left[0] };
    }),
  );
}
