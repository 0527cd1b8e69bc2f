import type { Decided } from '../../api/writes/approvals.ts';
import type { Status } from '../../writes/model/change.ts';
import type { WriteSummary } from '../../writes/store/history/write-summaries.ts';
import type { Outcome } from '../action.ts';
import { listing, oneLine, table, when } from '../output.ts';

const WENT_WRONG: Status[] = ['stale', 'failed', 'uncertain'];

export function statusOf({ status, counts, size, notAsAsked }: WriteSummary): string {
  const parts = Object.entries(counts).map(([name, count]) => `${count} ${name}`);
  return `${size > 1 ? parts.join(', ') : status}${notAsAsked ? ' (not as asked)' : ''}`;
}

export function writeList(
  writes: WriteSummary[],
  timeOf: (write: WriteSummary) => number | null,
  whenEmpty: string,
): string {
  const rows = writes.map((write) => [
    String(write.id),
    statusOf(write),
    when(timeOf(write)),
    write.site,
    write.agent ?? '',
    String(write.runId ?? ''),
    write.tool,
    write.title,
  ]);
  return listing(['ID', 'STATUS', 'WHEN', 'SITE', 'AGENT', 'RUN', 'TOOL', 'TITLE'], rows, whenEmpty);
}

/** Every page of a list, or its first `limit` entries. */
export async function allWrites<Cursor>(
  page: (cursor: Cursor | undefined, limit: number) => Promise<{ writes: WriteSummary[]; next?: Cursor }>,
  limit = Infinity,
): Promise<WriteSummary[]> {
  const writes: WriteSummary[] = [];
  let cursor: Cursor | undefined;
  do {
    const found = await page(cursor, Math.min(limit - writes.length, 1000));
    writes.push(...found.writes);
    cursor = found.next;
  } while (cursor && writes.length < limit);
  return writes;
}

export function decisionOutcome(decided: Decided): Outcome {
  const { writes, obstacle } = decided;
  const rows = writes.flatMap((write) => [
    [String(write.id), statusOf(write), write.title],
    ...(write.problem ? [['', '', write.problem.error]] : []),
    ...(write.notAsAsked
      ? [['', '', `The site stored something else. See "paneldesk approvals show ${write.id}".`]]
      : []),
  ]);
  const waiting = obstacle
    ? `\nThe decision is saved, and is sent once the site is back. ${oneLine(obstacle.error)}`
    : '';
  return { json: decided, text: `${table(rows) || 'There was nothing to decide.'}${waiting}` };
}

/** For a decision that should change the site. Waiting for a site that is down is no failure. */
export function sendingOutcome(decided: Decided): Outcome {
  const missed = decided.writes.find(
    ({ status, counts }) => status === 'rejected' || WENT_WRONG.some((bad) => counts[bad]),
  );
  const reason = missed && `Write ${missed.id}: ${statusOf(missed)}. ${missed.problem?.error ?? ''}`.trim();
  return { ...decisionOutcome(decided), failed: reason };
}
