import { Argument, type Command } from 'commander';
import { action } from '../action.ts';
import { oneChange, parseId } from '../arguments.ts';
import { Problem } from '../../common/problem.ts';
import { type Verdict, VERDICTS } from '../../writes/model/change.ts';
import { decisionOutcome, sendingOutcome } from '../text/write-text.ts';

type Naming = { record?: string; title?: string };

export function addSettleCommand(approvals: Command): void {
  approvals
    .command('settle <id>')
    .description('after looking at the site, say what became of a write, or of a part, whose outcome is unknown')
    .addArgument(new Argument('<verdict>').choices(VERDICTS))
    .option('--record <id>', 'the id of the record that an insert made')
    .option('--title <title>', "that record's title, where it has none of the texts that were sent")
    .action(
      action({ needsPerson: true }, async ({ api }, id: string, verdict: Verdict, { record, title }: Naming) => {
        if (record && verdict !== 'applied')
          throw new Problem('usage', '--record goes only with the verdict "applied".');
        const { write, position } = parseId(id);
        const subject = position ? { change: (await oneChange(api, id)).id } : { write };
        const settled = await api.approvals.settle.mutate({
          ...subject,
          verdict,
          recordId: record,
          recordTitle: title,
        });
        return verdict === 'send_again' ? sendingOutcome(settled) : decisionOutcome(settled);
      }),
    );
}
