import { Option, type Command } from 'commander';
import { STATUSES, type Change, type Status } from '../../writes/model/change.ts';
import { action, type Outcome, type Session } from '../action.ts';
import { fieldText, oneChange, parseId, selectionOf, wholeNumber } from '../arguments.ts';
import { oneLine, when } from '../output.ts';
import { addSettleCommand } from './settling.ts';
import { allWrites, decisionOutcome, sendingOutcome, statusOf, writeList } from '../text/write-text.ts';

type Run = { run?: number };
type Fields = { set?: Record<string, string> };

export function selecting(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .argument('[ids...]', 'writes such as 12, or their parts such as 12.3')
    .option('--run <number>', "all of one agent's run", wholeNumber);
}

async function show({ api }: Session, id: string): Promise<Outcome> {
  const { write: number, position } = parseId(id);
  const { write, ...first } = await api.approvals.get.query({ write: number, limit: 1 });
  const changes: Change[] = position ? [await oneChange(api, id)] : first.changes;
  for (let cursor = position ? undefined : first.next; cursor;) {
    const page = await api.approvals.get.query({ write: number, cursor });
    changes.push(...page.changes);
    cursor = page.next;
  }
  const { changeText } = await import('../text/change-text.ts');
  const heading = [
    `Write ${write.id}: ${statusOf(write)}`,
    `${write.tool} on ${write.site}${write.agent ? `, by ${write.agent} in run ${write.runId}` : ''}, ${when(write.createdAt)}`,
    ...(write.reason ? [`Why: ${write.reason}`] : []),
  ];
  return {
    json: { ...write, changes },
    text: [heading.map(oneLine).join('\n'), ...changes.map(changeText)].join('\n\n'),
  };
}

const SIDES = { agent: 'ours', site: 'theirs' } as const;

/** Two steps, because this meets someone's edit: the approval binds to the preview by its fingerprint. */
async function reapply(
  { api }: Session,
  id: string,
  { set, keep, confirm }: Fields & { keep?: keyof typeof SIDES; confirm?: string },
): Promise<Outcome> {
  const asked = { change: (await oneChange(api, id)).id, fields: set, keep: keep && SIDES[keep] };
  if (confirm !== undefined)
    return sendingOutcome(await api.approvals.applyOnPresent.mutate({ ...asked, fingerprint: confirm }));
  const preview = await api.approvals.previewOnPresent.query(asked);
  const { planLines } = await import('../text/change-text.ts');
  const clashes = Object.entries(preview.passages).flatMap(([name, passages]) =>
    passages
      .filter(({ choice }) => !choice)
      .flatMap(({ theirs, ours }) => [
        `Both changed ${name}:`,
        `  site:  ${oneLine(theirs)}`,
        `  agent: ${oneLine(ours)}`,
      ]),
  );
  const next =
    clashes.length > 0
      ? 'Nothing was sent. Repeat the command with --keep agent, --keep site or --set, or choose passage by passage in the app.'
      : `Nothing was sent. To apply this, repeat the command with --confirm ${preview.fingerprint}`;
  return { json: preview, text: [...planLines(preview.plan), ...clashes, '', next].join('\n') };
}

export function addApprovalCommands(program: Command): void {
  const approvals = program.command('approvals').description('review the writes that agents have asked for');

  approvals
    .command('list')
    .description('list the writes, newest first')
    .addOption(new Option('--status <status>', 'only those with this status').choices(STATUSES))
    .option('--limit <number>', 'only the newest', wholeNumber)
    .action(
      action({}, async ({ api }, { status, limit: most }: { status?: Status; limit?: number }) => {
        const writes = await allWrites<number>(
          (cursor, limit) => api.approvals.list.query({ status, cursor, limit }),
          most,
        );
        return { json: writes, text: writeList(writes, (write) => write.createdAt, 'There are no such writes.') };
      }),
    );

  approvals.command('show <id>').description("show a write's before and after").action(action({}, show));

  selecting(approvals, 'approve', 'send writes to the site, and wait for the outcome').action(
    action({ needsPerson: true }, async ({ api }, ids: string[], { run }: Run) =>
      sendingOutcome(await api.approvals.approve.mutate(await selectionOf(api, ids, run))),
    ),
  );

  selecting(approvals, 'reject', 'refuse writes')
    .option('--reason <text>', 'what the agent should learn from it')
    .action(
      action({}, async ({ api }, ids: string[], { run, reason }: Run & { reason?: string }) =>
        decisionOutcome(await api.approvals.reject.mutate({ ...(await selectionOf(api, ids, run)), reason })),
      ),
    );

  selecting(approvals, 'take-back', 'return approved writes that have not been sent to the queue').action(
    action({}, async ({ api }, ids: string[], { run }: Run) =>
      decisionOutcome(await api.approvals.takeBack.mutate(await selectionOf(api, ids, run))),
    ),
  );

  selecting(approvals, 'dismiss', 'take stale and failed writes out of the queue').action(
    action({}, async ({ api }, ids: string[], { run }: Run) =>
      decisionOutcome(await api.approvals.dismiss.mutate(await selectionOf(api, ids, run))),
    ),
  );

  approvals
    .command('correct <id>')
    .description('approve a write with your own values')
    .requiredOption('--set <field=value>', 'a field that it writes; may be repeated', fieldText)
    .action(
      action({ needsPerson: true }, async ({ api }, id: string, { set }: Fields) =>
        sendingOutcome(await api.approvals.correct.mutate({ change: (await oneChange(api, id)).id, fields: set })),
      ),
    );

  approvals
    .command('reapply <id>')
    .description('preview a stale or failed write on the record as it is now, then apply it')
    .option('--set <field=value>', 'your own value for a field; may be repeated', fieldText)
    .addOption(new Option('--keep <side>', 'whose words stay where both changed the same').choices(Object.keys(SIDES)))
    .option('--confirm <fingerprint>', 'apply what the preview with this fingerprint showed')
    .action(
      action(
        { needsPerson: (_id: string, { confirm }: Fields & { confirm?: string }) => confirm !== undefined },
        reapply,
      ),
    );

  addSettleCommand(approvals);
}
